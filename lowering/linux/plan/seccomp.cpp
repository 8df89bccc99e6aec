#include "lowering/linux/plan/seccomp.h"

#include "ir/base/error.h"

#include <algorithm>
#include <bit>
#include <span>

namespace ral::seccomp {
namespace {

using Program = std::vector<Instruction>;
using Filters = std::span<const Filter>;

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

/// The calls from `first` up to the next stretch's, which all get one verdict.
struct Stretch {
  std::uint32_t first;
  Program verdict;
};

std::vector<Stretch> stretchesOf(std::vector<Filter> filters) {
  std::vector<Stretch> stretches;
  const auto add = [&](std::uint32_t first, Program verdict) {
    if (!stretches.empty() && stretches.back().first == first)
      stretches.pop_back();
    if (stretches.empty() || stretches.back().verdict != verdict)
      stretches.push_back({first, std::move(verdict)});
  };
  std::ranges::stable_sort(filters, {}, &Filter::call);
  add(0, judgeCall({}));
  for (auto first = filters.begin(); first != filters.end() && first->call <= newestReviewedCall;) {
    const auto last =
        std::ranges::upper_bound(first, filters.end(), first->call, {}, &Filter::call);
    add(first->call, judgeCall({first, last}));
    add(first->call + 1, judgeCall({}));
    first = last;
  }
  // And all of x32.
  add(newestReviewedCall + 1, {{Instruction::Return, 0, 0, failWith(noSuchCall)}});
  return stretches;
}

/// A binary search for a call's stretch. Each launch pays for the program's length, which the
/// kernel compiles, so stretches share their verdicts. Jumps go only forwards, so it is written
/// from its end, and a place in it is the number of instructions from there on.
class Search {
public:
  explicit Search(std::span<const Stretch> stretches) { placeOf(stretches); }
  Program program() const { return {reversed_.rbegin(), reversed_.rend()}; }

private:
  static constexpr std::size_t longestJump = 255;

  std::size_t placeOf(std::span<const Stretch> stretches) {
    if (stretches.size() == 1)
      return placeOf(stretches.front().verdict);
    const std::size_t half = stretches.size() / 2;
    const std::size_t upper = placeOf(stretches.subspan(half));
    const std::size_t lower = placeOf(stretches.first(half));
    reversed_.push_back(
        {Instruction::JumpIfAtLeast, jumpTo(upper), jumpTo(lower), stretches[half].first});
    return reversed_.size();
  }

  std::size_t placeOf(const Program& verdict) {
    for (const auto& [written, place] : verdicts_)
      if (reversed_.size() - place < longestJump * 3 / 4 && *written == verdict)
        return place;
    reversed_.insert(reversed_.end(), verdict.rbegin(), verdict.rend());
    return verdicts_.emplace_back(&verdict, reversed_.size()).second;
  }

  std::uint8_t jumpTo(std::size_t place) const {
    if (reversed_.size() - place > longestJump)
      throw Error("a seccomp program is too long for its jumps");
    return static_cast<std::uint8_t>(reversed_.size() - place);
  }

  Program reversed_;
  std::vector<std::pair<const Program*, std::size_t>> verdicts_;
};

} // namespace

std::string assemble(Arch arch, std::vector<Filter> filters) {
  Program program = Search(stretchesOf(std::move(filters))).program();
  program.insert(program.begin(), {{Instruction::Load, 0, 0, archOffset},
                                   {Instruction::JumpIfEqual, 1, 0, auditNumberOf(arch)},
                                   {Instruction::Return, 0, 0, killProcess},
                                   {Instruction::Load, 0, 0, callOffset}});
  return {reinterpret_cast<const char*>(program.data()), program.size() * sizeof(Instruction)};
}

} // namespace ral::seccomp
