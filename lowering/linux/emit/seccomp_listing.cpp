#include "lowering/linux/emit/seccomp_listing.h"

#include "ir/base/error.h"
#include "lowering/linux/plan/deny_set.h"

#include <cstring>
#include <fmt/format.h>

namespace ral {
namespace {

using namespace seccomp;

std::string_view wordsFor(DeniedCall::Reason reason) {
  using enum DeniedCall::Reason;
  switch (reason) {
  case Mounting:
    return "a mount could uncover an exclusion";
  case Namespaces:
    return "another namespace has other rules";
  case Machine:
    return "acts on the whole machine";
  case Surface:
    return "a common way into the kernel";
  case Keyrings:
    return "the user's keys are outside every namespace";
  case Rings:
    return "its operations bypass this filter";
  case Typing:
    return "types into the caller's terminal";
  case UnreadableFlags:
    return "its flags cannot be read, so libc is sent back to clone";
  case NoPath:
    return "opens a file by no path";
  case Starving:
    return "would starve the process that keeps the exclusions";
  case KernelLog:
    return "reads the host's kernel log";
  case RareFamily:
    return "rare families are ways into the kernel, or past a network namespace";
  }
  return {};
}

std::string nameOfVerdict(std::uint32_t verdict) {
  switch (verdict) {
  case allow:
    return "allow";
  case killProcess:
    return "SIGSYS";
  case failWith(notPermitted):
    return "EPERM";
  case failWith(noSuchCall):
    return "ENOSYS";
  case failWith(noSuchFamily):
    return "EAFNOSUPPORT";
  default:
    return fmt::format("{:#x}", verdict);
  }
}

std::string nameOfCondition(Condition when) {
  using enum Condition::Test;
  if (when.test == Always)
    return "";
  if (when.test != NoneOf)
    return fmt::format(" if arg{} {} {:#x}", when.argument, when.test == Equals ? "==" : "&",
                       when.value);
  std::vector<unsigned> members;
  for (unsigned number = 0; number < 32; ++number)
    if ((when.value & (1U << number)) != 0)
      members.push_back(number);
  return fmt::format(" if arg{} not in {}", when.argument, fmt::join(members, ","));
}

/// What `program` answers to the call that `filter` describes.
std::uint32_t interpret(std::string_view program, std::uint32_t auditArch, const Filter& filter) {
  const auto load = [&](std::uint32_t offset) {
    if (offset == callOffset || offset == archOffset)
      return offset == callOffset ? filter.call : auditArch;
    return offset == argumentsOffset + (8U * filter.when.argument) ? filter.when.value : 0;
  };
  std::uint32_t value = 0;
  for (std::size_t at = 0; at + sizeof(Instruction) <= program.size();) {
    Instruction step{};
    std::memcpy(&step, program.data() + at, sizeof step);
    at += sizeof step;
    if (step.code == Instruction::Return)
      return step.operand;
    if (step.code == Instruction::Load) {
      value = load(step.operand);
      continue;
    }
    const bool holds = (step.code == Instruction::JumpIfEqual && value == step.operand) ||
                       (step.code == Instruction::JumpIfAtLeast && value >= step.operand) ||
                       (step.code == Instruction::JumpIfAnyBit && (value & step.operand) != 0);
    at += sizeof step * (holds ? step.ifTrue : step.ifFalse);
  }
  throw Error("the seccomp program ends without a verdict");
}

} // namespace

std::string seccompListing(Arch arch) {
  const std::string program = assembleDenySet(arch);
  const auto answerTo = [&](const Filter& filter) {
    return nameOfVerdict(interpret(program, auditNumberOf(arch), filter));
  };
  std::string text = fmt::format("arch {}\ndefault allow\nother-abi {}\nabove {} {}\n",
                                 nameOf(arch), nameOfVerdict(interpret(program, 0, {})),
                                 newestReviewedCall, answerTo({.call = newestReviewedCall + 1}));
  for (const auto& [name, filter, reason] : denySet(arch))
    text += fmt::format("{} {} {}{}  # {}\n", name, filter.call, answerTo(filter),
                        nameOfCondition(filter.when), wordsFor(reason));
  return text;
}

} // namespace ral
