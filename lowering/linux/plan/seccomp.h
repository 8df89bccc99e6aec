#pragma once

#include "ir/base/target.h"

#include <string>
#include <vector>

namespace ral::seccomp {

inline constexpr std::uint32_t allow = 0x7FFF0000;
inline constexpr std::uint32_t killProcess = 0x80000000;
inline constexpr std::uint32_t notify = 0x7FC00000;
constexpr std::uint32_t failWith(std::uint32_t error) {
  return 0x00050000U | error;
}

/// Linux's numbers, which the compiling machine's headers need not share.
inline constexpr std::uint32_t notPermitted = 1, accessDenied = 13, noSuchCall = 38,
                               noSuchFamily = 97;

/// `rseq_slice_yield`, of Linux 7.0. Before raising it, see whether each new call belongs in the
/// deny set or among the supervisor's traps. The next, `fchroot`, can change a root without
/// privilege.
inline constexpr std::uint32_t newestReviewedCall = 471;

/// A test of the low 32 bits of one argument: the kernel ignores the rest of an `int`.
struct Condition {
  /// For `NoneOf`, `value` is a set of numbers below 32, with a bit for each. `NotNull` is for
  /// an address, and tests all 64 bits.
  enum class Test : std::uint8_t { Always, Equals, AnyBit, NoBit, NoneOf, NotNull };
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
  bool operator==(const Instruction&) const = default;
};

/// Offsets into `seccomp_data`.
inline constexpr std::uint32_t callOffset = 0, archOffset = 4, argumentsOffset = 16;

constexpr std::uint32_t auditNumberOf(Arch arch) {
  return arch == Arch::X86_64 ? 0xC000003E : 0xC00000B7;
}

/// A program that gives each call the verdict of its first matching filter, and allows the rest
/// up to `newestReviewedCall`; later ones get `ENOSYS`. A 32-bit call kills with `SIGSYS`: given an
/// error, a program that cannot even exit would crash with no hint of the cause.
std::string assemble(Arch arch, std::vector<Filter> filters);

} // namespace ral::seccomp
