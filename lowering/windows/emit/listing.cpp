#include "lowering/windows/emit/listing.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "ir/host.h"
#include "lowering/windows/emit/sha256.h"

#include <fmt/core.h>
#include <llvm/Support/JSON.h>

namespace ral::windows {
namespace {

/// As it is, unless it holds a character that would break the line: then as a JSON string.
std::string spell(const Path& path) {
  const std::string text = verbatim(path);
  return printable(text) == text ? text : jsonString(text);
}

std::string capabilityLine(const std::string& name) {
  return fmt::format("capability {} {}\n", capabilitySid(name, llvmSha256), name);
}

std::string stampLines(const Stamp& stamp) {
  const Ace ace = stamp.ace(llvmSha256);
  return capabilityLine(stamp.capability(llvmSha256)) +
         fmt::format("allow 0x{:08X} 0x{:02X} {} {}\n", ace.mask, ace.flags, ace.sid,
                     spell(stamp.path));
}

std::string jobLines(const JobLimits& limits) {
  std::string lines;
  for (const auto& [resource, amount] : {std::pair(Resource::Time, limits.milliseconds),
                                         {Resource::Memory, limits.bytes},
                                         {Resource::Processes, limits.processes}})
    if (amount != 0)
      lines += fmt::format("job {} {}\n", nameOf(resource), amount);
  return lines + (limits.closesDesktop ? "job no-desktop\n" : "");
}

} // namespace

std::string listingOf(const Plan& plan, const BoundPolicy& bound) {
  const std::string job = jobLines(jobLimitsOf(plan, bound.policy()));
  if (!needsContainer(bound.policy()))
    return "uncontained\n" + job;
  const Container container = containerOf(plan, bound, foldOf(Target::Windows), llvmSha256);
  std::string text =
      fmt::format("container {} {}\n", packageSid(container.name, llvmSha256), container.name) +
      job + capabilityLine(std::string(deviceCapability));
  for (const std::string& name : plan.networkCapabilities)
    text += capabilityLine(name);
  for (const Grant& grant : bound.grants())
    if (grant.basis == Grant::Basis::Floor)
      text += fmt::format("ambient {}\n", spell(grant.path));
  for (const Path& path : pinsOf(container.carving))
    text += fmt::format("pin {}\n", spell(path));
  for (const Path& path : container.carving.seals)
    text += fmt::format("seal {}\n", spell(path));
  for (const Stamp& stamp : container.ways)
    text += stampLines(stamp);
  for (const Stamp& stamp : container.carving.stamps)
    text += stampLines(stamp);
  for (const PartialAllowance& absent : container.carving.absent)
    text += fmt::format("absent {} {}\n", nameOf(absent.kind), spell(absent.path));
  for (const Check& check : container.checks)
    text += fmt::format("check 0x{:08X} {}\n", check.forbidden, spell(check.path));
  return text;
}

Path listedPath(std::string_view text) {
  std::string native(text);
  if (text.starts_with('"')) {
    llvm::Expected<llvm::json::Value> value = llvm::json::parse(text);
    if (!value)
      throw Error("the plan has a malformed path: " + llvm::toString(value.takeError()));
    native = value->getAsString().value_or("").str();
  }
  const std::optional<Path> path = Path::parse(native, Target::Windows);
  if (!path)
    throw Error("the plan has a path that is not absolute: " + printable(text));
  return *path;
}

} // namespace ral::windows
