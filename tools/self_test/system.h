#pragma once

// All that the self-test needs beyond the standard library. Text is UTF-8, and failures throw.

#include "ir/base/target.h"

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace ral::self_test {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

#if defined(_WIN32)
inline constexpr Target thisSystem = Target::Windows;
#elif defined(__APPLE__)
inline constexpr Target thisSystem = Target::MacOS;
#else
inline constexpr Target thisSystem = Target::Linux;
#endif
inline constexpr const char* programSuffix = thisSystem == Target::Windows ? ".exe" : "";

inline fs::path pathOf(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}
inline std::string textOf(const fs::path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

/// What each system's `main` calls, with the arguments after the program's name.
int run(const Words& arguments);

fs::path ownFile();
std::string describeMachine();
std::optional<std::string> variable(const std::string& name);

/// Where a program runs. It reads nothing.
struct Setting {
  fs::path directory;
  Words environment; ///< Each `NAME=VALUE`.
  fs::path output;   ///< Takes both of its output streams.
};

/// A program that takes longer is killed.
inline constexpr std::chrono::seconds patience{120};

/// Runs the program at the path `command[0]`, by default in this process's own setting. Returns its
/// exit status, as a shell gives it.
int execute(const Words& command, const Setting* setting = nullptr);

/// A server on the loopback address, which only counts its callers.
class Listener {
public:
  /// Port 0 is any that is free. One that is taken leaves it closed, with a `port` of 0.
  explicit Listener(std::uint16_t port);
  Listener(const Listener&) = delete;
  Listener& operator=(const Listener&) = delete;
  ~Listener();

  std::uint16_t port() const { return port_; }
  /// Whether anyone has connected since the last call.
  bool wasReached() const;

private:
  std::intptr_t socket_;
  std::uint16_t port_ = 0;
};

/// What to say to a server, and what it must answer.
struct Exchange {
  std::string request;
  std::string answer = {};
};

void talkToLoopback(std::uint16_t port, const std::vector<Exchange>& exchanges);

} // namespace ral::self_test
