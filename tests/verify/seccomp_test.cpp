// The assembled program, run as the kernel would, against the filters read one by one.
#include "lowering/linux/plan/deny_set.h"
#include "lowering/linux/plan/traps.h"
#include "tests/support/catch.h"

#include <cstring>
#include <set>

namespace ral::seccomp {
namespace {

/// Laid out as the kernel's `seccomp_data`.
struct SystemCall {
  std::uint32_t number;
  std::uint32_t arch;
  std::uint64_t instructionPointer;
  std::array<std::uint64_t, 6> arguments;
};

std::uint32_t run(std::span<const Instruction> program, const SystemCall& call) {
  std::uint32_t value = 0;
  for (std::size_t at = 0; at < program.size(); ++at) {
    const auto [code, ifTrue, ifFalse, operand] = program[at];
    if (code == Instruction::Return)
      return operand;
    if (code == Instruction::Load)
      std::memcpy(&value, reinterpret_cast<const char*>(&call) + operand, sizeof value);
    else if (code == Instruction::JumpIfEqual)
      at += value == operand ? ifTrue : ifFalse;
    else
      at += (code == Instruction::JumpIfAtLeast ? value >= operand : (value & operand) != 0)
                ? ifTrue
                : ifFalse;
  }
  FAIL("the program runs off its end");
  return 0;
}

bool holds(Condition when, const SystemCall& call) {
  const std::uint64_t whole = call.arguments.at(when.argument);
  const auto low = static_cast<std::uint32_t>(whole);
  switch (when.test) {
  case Condition::Test::Equals:
    return low == when.value;
  case Condition::Test::AnyBit:
    return (low & when.value) != 0;
  case Condition::Test::NoBit:
    return (low & when.value) == 0;
  case Condition::Test::NoneOf:
    return low >= 32 || (when.value >> low & 1U) == 0;
  case Condition::Test::NotNull:
    return whole != 0;
  default:
    return true;
  }
}

std::uint32_t firstMatch(const std::vector<Filter>& filters, const SystemCall& call) {
  if (call.number > newestReviewedCall)
    return failWith(noSuchCall);
  const auto match = std::ranges::find_if(filters, [&](const Filter& filter) {
    return filter.call == call.number && holds(filter.when, call);
  });
  return match == filters.end() ? allow : match->verdict;
}

void compare(Arch arch, const std::vector<Filter>& filters) {
  const std::string bytes = assemble(arch, filters);
  std::vector<Instruction> program(bytes.size() / sizeof(Instruction));
  std::memcpy(program.data(), bytes.data(), bytes.size());
  std::set<std::uint64_t> values{0, 2, 38, ~std::uint64_t{0}, std::uint64_t{1} << 32U};
  for (const Filter& filter : filters)
    values.insert(filter.when.value);
  std::vector<std::uint32_t> numbers{0x40000001, ~0U};
  for (std::uint32_t number = 0; number < newestReviewedCall + 3; ++number)
    numbers.push_back(number);

  for (const std::uint32_t number : numbers) {
    for (const std::uint64_t value : values) {
      SystemCall call{number, auditNumberOf(arch), 0, {}};
      call.arguments.fill(value);
      if (run(program, call) != firstMatch(filters, call))
        FAIL("call " << number << " gets the wrong verdict for " << value);
    }
  }
  CHECK(run(program, {}) == killProcess);
}

TEST_CASE("each call gets the verdict of its first filter, at every level of supervision") {
  using Level = Supervision::Level;
  const Arch arch = GENERATE(Arch::X86_64, Arch::Aarch64);
  Supervision supervision;
  supervision.level = GENERATE(Level{}, Level::Writes, Level::Opens);
  supervision.trapsRuns = GENERATE(false, true);
  const std::vector<Filter> traps = trapsOf(supervision, GENERATE(false, true), arch);
  std::vector<Filter> filters;
  for (const DeniedCall& denied : denySet(arch))
    filters.push_back(denied.filter);
  filters.insert(filters.end(), traps.begin(), traps.end());
  compare(arch, filters);
}

TEST_CASE("the first and the last call can be filtered") {
  compare(Arch::X86_64, {{0, notify}, {1, notify}, {newestReviewedCall, failWith(accessDenied)}});
}

} // namespace
} // namespace ral::seccomp
