#include "lowering/linux/lowering.h"

#include "ir/base/wire.h"
#include "lowering/linux/check/fidelity.h"
#include "lowering/linux/check/model.h"
#include "lowering/linux/emit/listing.h"
#include "lowering/linux/emit/native_listing.h"
#include "lowering/linux/emit/seccomp_listing.h"
#include "lowering/linux/plan/deny_set.h"

namespace ral {
namespace {

bool excludesOneProcess(const Rule& rule) {
  const std::vector<std::string_view> names = rule.path.components();
  return isExclusion(rule.kind) && names.size() > 1 && names[0] == "proc" &&
         (names[1].ends_with("self") ||
          names[1].find_first_not_of("0123456789") == std::string_view::npos);
}

Layout layoutFor(Engine engine, const BoundPolicy& bound, const LinuxPlan& plan) {
  if (!bound.policy().confines())
    return {};
  return layOut(bound, plan, {engine, bound.policy().anchors[Anchor::Cwd]});
}

std::vector<BwrapOption> optionsFor(const Layout& layout, const Policy& policy) {
  if (!policy.confines())
    return {{"--dev-bind", "/", "/"}};
  return bwrapOptions(layout, {policy.offline()});
}

std::string afterMounts(const Layout& layout, Arch arch) {
  return formatLines(restrictionLines(layout)) + formatLines(supervisorLines(layout, arch));
}

std::string rawArguments(const std::vector<BwrapOption>& options) {
  std::string bytes;
  for (const BwrapOption& option : options)
    for (const std::string& word : option)
      (bytes += word) += '\0';
  return bytes;
}

class LinuxLowering final : public Lowering {
public:
  std::optional<std::string> lower(const Projection& projection, const Host& /*host*/,
                                   Diagnostics& diagnostics) const override {
    const Policy& policy = projection.policy;
    if (const auto rule = std::ranges::find_if(policy.rules, excludesOneProcess);
        rule != policy.rules.end()) {
      diagnostics.report(Code::UnusablePath, {},
                         policy.cite(rule->origin) + ": " + rule->spelling +
                             " is another file for each process, so no mask can cover it",
                         "remove it, or exclude `absolute /proc as a whole");
      return std::nullopt;
    }
    return toWire(LinuxPlan{});
  }

  std::vector<FidelityNote> fidelity(const BoundPolicy& bound) const override {
    if (!bound.policy().confines())
      return {};
    return linuxFidelity(bound, layoutFor(Engine::Native, bound, {}),
                         layoutFor(Engine::Bwrap, bound, {}));
  }

  std::vector<std::string> formats() const override {
    return {"bwrap", "landlock", "native", "seccomp"};
  }

  Emitted emit(const std::string& wire, const BoundPolicy& bound, std::string_view format,
               bool raw) const override {
    const auto plan = fromWire<LinuxPlan>(wire);
    const Policy& policy = bound.policy();
    if (format == "bwrap") {
      const Layout layout = layoutFor(Engine::Bwrap, bound, plan);
      const std::vector<BwrapOption> options = optionsFor(layout, policy);
      return raw ? Emitted{rawArguments(options), rawCaveats(bound, layout)}
                 : Emitted{formatLines(options)};
    }
    if (format == "seccomp" && raw)
      return {policy.confines() ? assembleDenySet(policy.arch) : seccomp::assemble(policy.arch, {}),
              {"this filter holds no `fs` or `exec` rule"}};
    if (!policy.confines())
      return {"# The policy restricts nothing, so there is no sandbox.\n"};
    if (format == "seccomp")
      return {seccompListing(policy.arch)};
    const Layout layout = layoutFor(Engine::Native, bound, plan);
    if (format == "landlock")
      return {formatLines(landlockLines(layout))};
    return {formatLines(nativeMountLines(layout, policy.offline())) +
            afterMounts(layout, policy.arch)};
  }

  std::unique_ptr<Enforcement> readBack(const std::vector<std::string>& texts,
                                        const Host& host) const override {
    return readLinuxRules(texts.at(2), texts.at(3), host);
  }

  std::optional<Fallback> fallback(const std::string& wire,
                                   const BoundPolicy& bound) const override {
    const Policy& policy = bound.policy();
    if (!policy.confines())
      return std::nullopt;
    const Layout layout = layoutFor(Engine::Bwrap, bound, fromWire<LinuxPlan>(wire));
    std::string plan = formatLines(optionsFor(layout, policy)) + afterMounts(layout, policy.arch);
    for (const Mount& mount : layout.mounts)
      if (mount.noExec) // Bubblewrap keeps this from the source, as the launcher has mounted it.
        plan += formatLines({Line{"noexec-source", mount.at.text()}});
    return Fallback{"the bwrap engine's rules",
                    {"", "", std::move(plan), seccompListing(policy.arch)},
                    bwrapFidelity(bound, layout)};
  }
};

} // namespace

const Lowering& linuxLowering() {
  static const LinuxLowering lowering;
  return lowering;
}

} // namespace ral
