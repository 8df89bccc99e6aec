#pragma once

#include "ir/policy/judge.h"

namespace ral {

/// Requests that no rule over the mentioned paths and names can tell apart.
struct RequestClass {
  enum class Extent : std::uint8_t {
    Itself,  ///< `region` alone.
    Beneath, ///< All beneath `region` that is in no deeper class.
    Named    ///< Those of `Beneath` that have one vetoed file name.
  };
  Extent extent = Extent::Itself;
  Path region;
  Path example; ///< One request of the class.
};

/// The path of every rule that has one.
std::vector<Path> mentionedPaths(const Policy& policy);
std::vector<std::string> vetoedNames(const Policy& policy);

/// An `Itself` and then a `Beneath` class for the root and for each mentioned path, sorted by
/// region. With a `fold`, each path also counts as the other paths spell the folders above it.
std::vector<RequestClass> pathClasses(std::vector<Path> mentioned,
                                      const std::vector<std::string>& vetoed, Fold fold = nullptr);

/// `pathClasses`, then the `Named` class of each region and vetoed name. Past 200,000 such pairs it
/// holds a sample in which every region and every name appears.
std::vector<RequestClass> requestClasses(std::vector<Path> mentioned,
                                         const std::vector<std::string>& vetoed,
                                         Fold fold = nullptr);

} // namespace ral
