#pragma once

#include "ir/analysis/wildcards.h"

#include <span>

namespace ral {

/// Requests that no rule over the mentioned paths and names can tell apart.
struct RequestClass {
  enum class Extent : std::uint8_t {
    Itself,  ///< `region` alone.
    Beneath, ///< All beneath `region` that is in no deeper class.
    Named,   ///< Those of `Beneath` that have one vetoed file name.
    Matched  ///< Those of `Beneath` that have a name like `wildcard` on their way.
  };
  Extent extent = Extent::Itself;
  Path region;
  Path example;                          ///< One request of the class.
  const std::string* wildcard = nullptr; ///< One of the `NameSamples`.
};

/// The path of every rule that has one.
std::vector<Path> mentionedPaths(const Policy& policy);
std::vector<std::string> vetoedNames(const Policy& policy);

/// An `Itself` and then a `Beneath` class for the root and for each mentioned path, sorted by
/// region. With a `fold`, each path also counts as the other paths spell the folders above it.
std::vector<RequestClass> pathClasses(std::vector<Path> mentioned,
                                      const std::vector<std::string>& vetoed, Fold fold = nullptr,
                                      const NameSamples& samples = {});

/// The `Matched` classes beneath the regions of `paths`, in their order.
std::vector<RequestClass> matchedClasses(std::span<const RequestClass> paths,
                                         const NameSamples& samples);

/// `pathClasses`, their `matchedClasses`, and the `Named` class of each region and vetoed name.
/// Past 200,000 such pairs it holds a sample in which every region and every name appears.
std::vector<RequestClass> requestClasses(std::vector<Path> mentioned,
                                         const std::vector<std::string>& vetoed,
                                         Fold fold = nullptr, const NameSamples& samples = {});

} // namespace ral
