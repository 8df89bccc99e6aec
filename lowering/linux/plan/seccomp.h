#pragma once

#include "ir/base/target.h"

#include <string>
#include <vector>

namespace ral::seccomp {

inline constexpr std::uint32_t allow = 0x7FFF0000;
inline constexpr std::uint32_t notify = 0x7FC00000;
constexpr std::uint32_t failWith(std::uint32_t error) {
  return 0x00050000U | error;
}

/// Linux's numbers, which the compiling machine's headers need not share.
inline constexpr std::uint32_t notPermitted = 1, accessDenied = 13, noSuchCall = 38,
                               noSuchFamily = 97;

/// A test of the low 32 bits of one argument: the kernel ignores the rest of an `int`.
struct Condition {
  enum class Test : std::uint8_t { Always, Equals, AnyBit, NoBit };
  Test test = Test::Always;
  std::uint8_t argument = 0;
  std::uint32_t value = 0;
};

struct Filter {
  std::uint32_t call = 0;
  std::uint32_t verdict = allow;
  Condition when;
};

struct Instruction {
  enum Code : std::uint16_t {
    Load = 0x20,
    JumpIfEqual = 0x15,
    JumpIfAtLeast = 0x35,
    JumpIfAnyBit = 0x45,
    Return = 0x06
  };
  Code code;
  std::uint8_t ifTrue;
  std::uint8_t ifFalse;
  std::uint32_t operand;
};

/// Offsets into `seccomp_data`.
inline constexpr std::uint32_t callOffset = 0, archOffset = 4, argumentsOffset = 16;

constexpr std::uint32_t auditNumberOf(Arch arch) {
  return arch == Arch::X86_64 ? 0xC000003E : 0xC00000B7;
}

/// A program that gives each call the verdict of its first matching filter, allows the rest, and
/// answers every call of another ABI with `ENOSYS`.
std::string assemble(Arch arch, std::vector<Filter> filters);

} // namespace ral::seccomp
