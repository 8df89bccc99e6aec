#include "lowering/linux/plan/seccomp.h"

#include "ir/base/error.h"

#include <algorithm>
#include <bit>
#include <span>

namespace ral::seccomp {
namespace {

using Program = std::vector<Instruction>;
using Filters = std::span<const Filter>;

std::uint8_t jumpOver(const Program& block) {
  if (block.size() > 255)
    throw Error("a seccomp program is too long for its jumps");
  return static_cast<std::uint8_t>(block.size());
}

void append(Program& program, const Program& block) {
  program.insert(program.end(), block.begin(), block.end());
}

/// The verdict for one call. It always returns, so it may clobber the call's number.
Program judgeCall(Filters filters) {
  using Test = Condition::Test;
  Program block;
  for (const auto& [call, verdict, when] : filters) {
    if (when.test == Test::Always) {
      block.push_back({Instruction::Return, 0, 0, verdict});
      return block;
    }
    block.push_back({Instruction::Load, 0, 0, argumentsOffset + (8U * when.argument)});
    if (when.test == Test::NoneOf) {
      for (std::uint32_t rest = when.value; rest != 0; rest &= rest - 1)
        block.push_back({Instruction::JumpIfEqual, static_cast<std::uint8_t>(std::popcount(rest)),
                         0, static_cast<std::uint32_t>(std::countr_zero(rest))});
    } else if (when.test == Test::NotNull) {
      block.push_back({Instruction::JumpIfEqual, 0, 2, 0});
      block.push_back({Instruction::Load, 0, 0, argumentsOffset + (8U * when.argument) + 4});
      block.push_back({Instruction::JumpIfEqual, 1, 0, 0});
    } else {
      const bool inverted = when.test == Test::NoBit;
      block.push_back(
          {when.test == Test::Equals ? Instruction::JumpIfEqual : Instruction::JumpIfAnyBit,
           inverted, !inverted, when.value});
    }
    block.push_back({Instruction::Return, 0, 0, verdict});
  }
  block.push_back({Instruction::Return, 0, 0, allow});
  return block;
}

/// A binary search. Loading a filter runs it once for every call that the kernel knows, so its
/// depth is paid for at each launch.
Program dispatch(std::span<const Filters> calls) {
  Program program;
  if (calls.size() > 4) {
    const std::size_t half = calls.size() / 2;
    const Program lower = dispatch(calls.first(half));
    program.push_back({Instruction::JumpIfAtLeast, jumpOver(lower), 0, calls[half].front().call});
    append(program, lower);
    append(program, dispatch(calls.subspan(half)));
    return program;
  }
  for (const Filters filters : calls) {
    const Program block = judgeCall(filters);
    program.push_back({Instruction::JumpIfEqual, 0, jumpOver(block), filters.front().call});
    append(program, block);
  }
  program.push_back({Instruction::Return, 0, 0, allow});
  return program;
}

} // namespace

std::string assemble(Arch arch, std::vector<Filter> filters) {
  std::ranges::stable_sort(filters, {}, &Filter::call);
  std::vector<Filters> calls;
  for (auto first = filters.begin(); first != filters.end();) {
    const auto last =
        std::ranges::upper_bound(first, filters.end(), first->call, {}, &Filter::call);
    calls.emplace_back(first, last);
    first = last;
  }

  Program program{{Instruction::Load, 0, 0, archOffset},
                  {Instruction::JumpIfEqual, 1, 0, auditNumberOf(arch)},
                  {Instruction::Return, 0, 0, killProcess},
                  {Instruction::Load, 0, 0, callOffset},
                  {Instruction::JumpIfAtLeast, 0, 1, newestReviewedCall + 1}, // And all of x32.
                  {Instruction::Return, 0, 0, failWith(noSuchCall)}};
  append(program, dispatch(calls));
  return {reinterpret_cast<const char*>(program.data()), program.size() * sizeof(Instruction)};
}

} // namespace ral::seccomp
