#include "tools/ralc/commands/commands.h"
#include "tools/ralc/compilation.h"
#include "tools/ralc/holdings.h"
#include "tools/ralc/launcher.h"
#include "tools/ralc/live_probe.h"
#include "tools/ralc/output/json.h"

#include "ir/base/text.h"
#include "lowering/binding/explanation.h"

#include <fmt/format.h>

namespace ral {
namespace {

struct Check {
  std::string subject; ///< What was compared with the policy.
  Verification result;
};

const char* nameOf(Fidelity fidelity) {
  constexpr std::array names{"exact", "stricter", "declared-limit"};
  return names[static_cast<std::size_t>(fidelity)];
}

std::string formatText(const Policy& policy, const std::vector<Holding>& holdings,
                       const std::vector<Check>& checks) {
  std::string text;
  for (const Holding& holding : holdings) {
    const std::string subject =
        holding.origin ? cite(policy, {holding.subject, *holding.origin}) : holding.subject;
    text += fmt::format("{:<15}{}\n", nameOf(holding.fidelity), printable(subject));
    for (const std::string& reason : holding.reasons)
      text += fmt::format("{:<17}{}\n", "", printable(reason));
  }
  for (const auto& [subject, result] : checks) {
    for (const Disagreement& each : result.disagreements)
      text += fmt::format("disagreement: {} is {} by {} but {} by the policy\n",
                          printable(each.request), each.rulesPermit ? "permitted" : "refused",
                          subject, each.rulesPermit ? "refused" : "permitted");
    text += fmt::format("{}: {} requests compared, {} differ as declared, {} disagree\n", subject,
                        result.requests, result.declared, result.disagreements.size());
  }
  return text;
}

json::Object checkToJson(const Check& check) {
  json::Array disagreements;
  for (const Disagreement& each : check.result.disagreements)
    disagreements.push_back(
        json::Object{{"request", toJson(each.request)}, {"permitted", each.rulesPermit}});
  return json::Object{{"subject", check.subject},
                      {"requests", check.result.requests},
                      {"declared", check.result.declared},
                      {"disagreements", std::move(disagreements)}};
}

std::string formatAsJson(const Policy& policy, const std::vector<Holding>& holdings,
                         const std::vector<Check>& checks, bool agrees) {
  return streamJsonObject([&](json::OStream& out) {
    out.attribute("agrees", agrees);
    streamList(out, "checks", checks, checkToJson);
    streamList(out, "rules", holdings, [&](const Holding& holding) {
      json::Object entry = holding.origin ? toJson(policy, *holding.origin) : json::Object();
      entry["rule"] = toJson(holding.subject);
      entry["fidelity"] = nameOf(holding.fidelity);
      entry["reasons"] = toJson(std::vector(holding.reasons.begin(), holding.reasons.end()));
      return entry;
    });
  });
}

std::vector<Observation> probe(const Compilation& compilation, const std::string& plan,
                               const BoundPolicy& bound) {
  const Descriptor artifact = inheritableFile(encodeArtifact({compilation.projection, plan}));
  std::vector<std::string> arguments{"--artifact-fd", std::to_string(artifact.get())};
  if (compilation.policy().relocatable)
    arguments.push_back("--cwd=" + compilation.host().cwd().text());
  return probeKernel(bound, std::move(arguments));
}

} // namespace

Status execute(const VerifyOptions& options, Console& console) {
  Compilation compilation = compileStack(chooseRecipe(options.policy, console), console);
  if (options.live && !compilation.machine.live)
    console.fail(Code::Usage, "--live probes this machine, but the policy is for another");
  const Lowering& lowering = compilation.lowering();
  const std::string& plan = planOf(compilation, console);
  // The probe is given its artifact in memory, so it has no artifact file to protect.
  if (options.live)
    compilation.ownFiles = {launcherPath()};
  const BoundPolicy bound = compilation.bind();
  const std::vector<FidelityNote> notes = lowering.fidelity(bound);
  console.flushDiagnostics();

  const Host& host = compilation.host();
  std::vector<Check> checks{
      {"the generated rules",
       verify(*lowering.readBack(emitAll(lowering, plan, bound), host), bound, notes)}};
  if (options.live)
    checks.push_back({"this kernel", verify(probe(compilation, plan, bound), bound, notes)});
  if (const std::optional<Fallback> fallback = lowering.fallback(plan, bound))
    checks.push_back({fallback->name, verify(lowering, *fallback, bound, host, notes)});

  const bool agrees = std::ranges::all_of(
      checks, [](const Check& check) { return check.result.disagreements.empty(); });
  const std::vector<Holding> holdings = holdingsOf(bound.policy(), notes);
  console.print(options.style == Style::Json
                    ? formatAsJson(bound.policy(), holdings, checks, agrees)
                    : formatText(bound.policy(), holdings, checks));
  return statusOf(agrees);
}

} // namespace ral
