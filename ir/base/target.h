#pragma once

#include <cstdint>
#include <string_view>

namespace ral {

enum class Target : std::uint8_t { Linux, MacOS, Windows };
enum class Arch : std::uint8_t { X86_64, Aarch64 };

constexpr std::string_view nameOf(Target target) {
  if (target == Target::Linux)
    return "linux";
  return target == Target::MacOS ? "macos" : "windows";
}

constexpr std::string_view nameOf(Arch arch) {
  return arch == Arch::X86_64 ? "x86_64" : "aarch64";
}

} // namespace ral
