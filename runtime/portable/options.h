#pragma once

#include "runtime/portable/artifact.h"

namespace ral {

enum class Engine : std::uint8_t { Auto, Native, Bwrap, Landlock };
inline constexpr std::array<std::string_view, 4> engineNames{"auto", "native", "bwrap", "landlock"};

/// `ralrun`'s command line, the same on every system.
struct LaunchOptions {
  Engine engine = Engine::Auto;
  std::optional<std::string> cwd;
  std::optional<std::string> chdir;
  std::optional<std::string> report;
  bool detach = false;
  std::string artifact;
  std::optional<int> artifactFd; ///< `--artifact-fd N` in place of ARTIFACT, for `ralc run`.
  std::vector<std::string> command;
  /// Set by `--help` and `--version`: print this and exit 0.
  std::optional<std::string> notice;
};

/// Throws an `Error` for an unknown name.
Engine engineNamed(const std::string& name);

/// Throws an `Error` on bad usage. `arguments` omits the program's name.
LaunchOptions parseLaunchOptions(const std::vector<std::string>& arguments,
                                 bool needsCommand = true);

/// Decodes an artifact, refuses one for another target or one that forbids `options`, and
/// relocates it to `options.cwd` if it is relocatable.
Artifact openArtifact(std::string_view bytes, const LaunchOptions& options, const Path& directory,
                      const FileSystem& files, std::string (*fold)(std::string_view) = nullptr);

} // namespace ral
