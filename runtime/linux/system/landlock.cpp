#include "runtime/linux/system/landlock.h"

#include "ir/base/error.h"
#include "lowering/linux/plan/traps.h"
#include "runtime/linux/system/calls.h"

#include <cerrno>
#include <set>
#include <sys/syscall.h>
#include <unistd.h>

namespace ral {
namespace {

// The system's own header may be older than the kernel.
struct RulesetAttributes {
  std::uint64_t handledFs, handledNet, scoped;
};
struct [[gnu::packed]] PathBeneath {
  std::uint64_t allowed;
  std::int32_t fd;
};
constexpr unsigned askVersion = 1, pathBeneathRule = 1;
constexpr std::uint64_t scopeAbstractSocketsAndSignals = 3;

std::uint64_t rightsUnknownTo(int abi) {
  return (abi < 2 ? landlock::refer : 0) | (abi < 3 ? landlock::truncate : 0) |
         (abi < 9 ? landlock::resolveUnix : 0);
}

} // namespace

int landlockAbi() {
  const long abi = syscall(SYS_landlock_create_ruleset, nullptr, 0, askVersion, ownRuleset);
  // Not built, switched off, or filtered by a container. Any other failure says nothing of that.
  if (abi < 0 && (errno == ENOSYS || errno == EOPNOTSUPP || errno == EPERM))
    return 0;
  return static_cast<int>(check(abi, "ask for Landlock's version"));
}

Ruleset::Ruleset(const Layout& layout, Scope scope) {
  const int abi = landlockAbi();
  const std::uint64_t hardening = landlock::resolveUnix | landlock::refer;
  // Under ABI 1, any rule on files makes every move or link from one folder to another fail.
  if (abi < 2 && (layout.handledRights & ~hardening) != 0)
    throw LandlockTooOld(
        std::string("this policy needs Landlock to ") +
        ((layout.handledRights & landlock::execute) != 0 ? "limit what runs" : "guard files") +
        (abi == 0 ? ", and this kernel offers none"
                  : ", and this kernel's (ABI 1) would stop every move between folders") +
        "\n  use Linux 5.19 or later" +
        (abi == 0 ? ", with `landlock` in the lsm= boot option"
                  : "; on Ubuntu 22.04, install linux-generic-hwe-22.04"));
  if (abi < 3 && (layout.handledRights & landlock::truncate) != 0)
    throw LandlockTooOld(
        "the landlock engine cannot stop truncation before Linux 6.2\n  use another "
        "engine, or a newer kernel");

  handled_ = layout.handledRights & ~rightsUnknownTo(abi);
  if ((handled_ & ~landlock::refer) == 0)
    handled_ = 0;
  const RulesetAttributes attributes{
      handled_, 0, abi >= 6 && scope == Scope::Own ? scopeAbstractSocketsAndSignals : 0};
  if (attributes.handledFs != 0 || attributes.scoped != 0)
    ruleset_ = Descriptor(
        check(syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0, ownRuleset),
              "make a Landlock ruleset"));
}

void Ruleset::addRules(const Layout& layout) const {
  std::set<FileIdentity> unruled;
  for (const Path& path : layout.unruled)
    unruled.insert(identityAt(AT_FDCWD, path.c_str()));

  for (const auto& [path, rights] : layout.landlockRules) {
    if ((rights & handled_) == 0)
      continue;
    const Descriptor file = openExactly(AT_FDCWD, path);
    if (!file && (errno == ENOENT || errno == ENOTDIR || errno == EACCES || errno == ELOOP))
      continue;
    check(file.get(), "open for Landlock", path.text());
    if (!unruled.empty() && unruled.contains(identityAt(file.get())))
      continue;
    if (!allow(file.get(), rights))
      failSystem("add a Landlock rule for", path.text());
  }
}

bool Ruleset::allow(int file, std::uint64_t rights) const {
  const PathBeneath rule{rights & handled_, file};
  return rule.allowed == 0 ||
         syscall(SYS_landlock_add_rule, ruleset_.get(), pathBeneathRule, &rule, 0) == 0;
}

bool tryToEnforce(const Descriptor& ruleset) {
  return !ruleset || syscall(SYS_landlock_restrict_self, ruleset.get(), 0) == 0;
}

void enforceRuleset(const Descriptor& ruleset) {
  if (!tryToEnforce(ruleset))
    failSystem("enforce Landlock");
}

} // namespace ral
