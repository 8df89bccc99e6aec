#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ral {

enum class Engine : std::uint8_t { Auto, Native, Bwrap, Landlock };
inline constexpr std::array<std::string_view, 4> engineNames{"auto", "native", "bwrap", "landlock"};

/// `ralrun`'s command line, the same on every system.
struct LaunchOptions {
  Engine engine = Engine::Auto;
  std::optional<std::string> cwd;
  std::optional<std::string> chdir;
  std::optional<std::string> state;
  std::optional<std::string> report;
  std::optional<std::string> name;
  std::optional<std::string> stop; ///< `--stop NAME`, which like `--list` needs no artifact.
  bool list = false;
  bool detach = false;
  bool masksOnly = false;
  bool draft = false;
  std::vector<int> keptFds;
  std::string artifact;
  std::optional<int> artifactFd; ///< `--artifact-fd N` in place of ARTIFACT, for `ralc run`.
  std::vector<std::string> command;
  bool commandIsLine = false; ///< `-c STRING` gave it, as `/bin/sh -c STRING`.
  /// Set by `--help` and `--version`: print this and exit 0.
  std::optional<std::string> notice;
};

} // namespace ral
