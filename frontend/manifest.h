#pragma once

#include "frontend/source_file.h"
#include "ir/policy/project_files.h"
#include "ir/policy/questions.h"

#include <map>

namespace ral {

/// A string of the manifest, as written. Relative paths are relative to the manifest's folder.
struct ManifestText {
  std::string text;
  Span span;
};

/// One entry of `expect.allowed` or `expect.refused`: a question as `ralc explain` takes it.
struct Expectation {
  bool allowed = false;
  std::optional<Question> question; ///< For a field; otherwise it is about `path`.
  Operation operation = Operation::Read;
  std::string path; ///< May be relative, a bare name or `~/…`.
  ManifestText written;
};

/// A `[profile.NAME]` table.
struct ManifestProfile {
  std::string name; ///< Safe as part of a file name.
  Span span;
  std::optional<ManifestText> base; ///< A base's name or a file.
  std::optional<std::string> agent; ///< One of `agentNames`.
  std::vector<ManifestText> extensions;
  std::vector<ManifestText> restrictions; ///< Bases' names or files.
  std::vector<ManifestText> credentials;
  std::optional<ManifestText> self;
  std::optional<ManifestText> scratch;
  std::vector<Target> targets; ///< Without repeats; empty if the key is absent.
  std::optional<Arch> arch;
  bool relocatable = false;
  bool allowHome = false;
  bool unguarded = false;
  /// Host description files: the profile's own `hosts`, then the manifest's for the other targets.
  std::map<Target, ManifestText> hosts;
  std::vector<Expectation> expectations; ///< In the order of the file.
};

struct Manifest {
  std::shared_ptr<const SourceFile> file;
  std::optional<ManifestText> golden;
  std::vector<ManifestProfile> profiles; ///< Sorted by name, and never empty.
  /// The profile that `default` names, or else the only one; empty if there is neither.
  std::string defaultProfile;
};

/// Nothing if it reported an error.
std::optional<Manifest> parseManifest(const std::shared_ptr<const SourceFile>& file,
                                      Diagnostics& diagnostics);

} // namespace ral
