#include "lowering/windows/check/fidelity.h"

#include "lowering/windows/plan/container.h"

#include <set>

namespace ral::windows {
namespace {

using Notes = std::vector<FidelityNote>;
using enum Fidelity;
using enum Operation;

bool isAboutRunning(RuleKind kind) {
  return isName(kind) || kind == RuleKind::RunFile || kind == RuleKind::RunDir ||
         kind == RuleKind::DenyRunFile || kind == RuleKind::DenyRunDir;
}

void noteRunning(Notes& notes, const Policy& policy) {
  const std::string id = "first-command-only";
  notes.push_back(
      {DeclaredLimit,
       id,
       "Windows enforces no `exec` rule: the command's descendants can run whatever they can read",
       std::nullopt,
       {Run},
       Path()});
  std::set<Origin> origins;
  for (const Rule& rule : policy.rules)
    if (isAboutRunning(rule.kind) && origins.insert(rule.origin).second)
      notes.push_back({DeclaredLimit, id, "judged only for the first command", rule.origin});
}

std::vector<Operation> operationsOf(const PartialAllowance& allowance) {
  return allowance.kind == StampKind::ReadWrite ? std::vector{Write} : std::vector{Read, Run};
}

void noteSeals(Notes& notes, const Carving& carving, const Policy& policy) {
  if (!carving.seals.empty())
    notes.push_back({Stricter, "sealed",
                     "while the command runs, no program can remove, rename or replace a protected "
                     "file or a writable folder above it"});
  // The guard's own note covers its names.
  const auto isGuards = [&](Origin origin) {
    return std::ranges::any_of(policy.layers, [&](const Layer& layer) {
      return layer.role == LayerRole::Guard && layer.source == origin.source;
    });
  };
  for (const Exclusion& name : carving.unheld)
    if (!isGuards(name.origin))
      notes.push_back({DeclaredLimit,
                       "absent-protection",
                       name.path.native(Target::Windows) +
                           " does not exist, so nothing keeps the command from making it",
                       name.origin,
                       {Write},
                       name.path});
}

void noteCarving(Notes& notes, const Carving& carving) {
  for (const PartialAllowance& carved : carving.carved)
    notes.push_back({Stricter, "carved",
                     carved.path.native(Target::Windows) + " is granted entry by entry around an " +
                         (carved.kind == StampKind::ReadWrite
                              ? "exclusion: nothing can be created in the folders above it"
                              : "exclusion: what is added beside it waits for the next launch"),
                     carved.origin, operationsOf(carved), carved.path});
  for (const PartialAllowance& absent : carving.absent)
    notes.push_back({Stricter, "absent",
                     absent.path.native(Target::Windows) + " does not exist, and cannot be " +
                         (absent.kind == StampKind::ReadWrite ? "written" : "read") +
                         " until a launch finds it",
                     absent.origin, operationsOf(absent), absent.path});
}

void noteContainer(Notes& notes, const Policy& policy) {
  notes.push_back({DeclaredLimit, "ambient-grants",
                   "whatever Windows grants to all application packages stays open, as does the "
                   "container's own storage folder"});
  if (policy.field<EnvField>().confines())
    notes.push_back({DeclaredLimit, "container-variables",
                     "a container always has SystemRoot, and Windows points LOCALAPPDATA, TEMP and "
                     "TMP at its storage folder"});
  if (!policy.field<LimitsField>()[Resource::Processes])
    notes.push_back({Stricter, std::string(LimitsField::key),
                     "without a limit of the policy's, a container has at most " +
                         std::to_string(usualProcessLimit) + " processes"});
  notes.push_back({Stricter, "desktop",
                   "the clipboard, other programs' windows and the system's settings are closed"});
  notes.push_back(
      {DeclaredLimit, "aces-follow-files",
       "a file keeps its grant when it is moved or hard-linked out of an allowed folder"});
  notes.push_back({Stricter, "inheritance",
                   "files that were moved into an allowed folder, or that inherit no permissions, "
                   "stay closed"});
  if (!policy.offline())
    notes.push_back(
        {Stricter, "loopback",
         "other programs' loopback servers, and listening on the Internet, are closed"});
}

} // namespace

std::vector<FidelityNote> fidelityOf(const BoundPolicy& bound) {
  const Policy& policy = bound.policy();
  Notes notes;
  if (policy.restrictsExec)
    noteRunning(notes, policy);
  for (const Layer& layer : policy.layers)
    if (const std::optional<Origin>& withheld = layer.fields.get<GpuField>().withheld)
      notes.push_back({DeclaredLimit, "gpu", "Windows cannot withhold the GPU", withheld});
  if (const auto guard = std::ranges::find(policy.layers, LayerRole::Guard, &Layer::role);
      guard != policy.layers.end())
    notes.push_back(
        {DeclaredLimit, "guard",
         "grants go on files, never on names: only the settings that exist at the launch "
         "are guarded, and not Git's own files or policies at any depth",
         Origin{guard->source}});
  if (policy.field<EnvField>().confines() && !needsContainer(policy))
    notes.push_back({DeclaredLimit, "process-arguments",
                     "outside an AppContainer, the command can read the environment of the user's "
                     "other processes"});
  if (policy.field<LimitsField>().confines() && !needsContainer(policy))
    notes.push_back({DeclaredLimit, "job-escape",
                     "outside an AppContainer, the command can have a service of Windows start "
                     "processes that no limit counts"});
  if (needsContainer(policy)) {
    noteContainer(notes, policy);
    const Carving carving = carve(bound, foldOf(Target::Windows));
    noteCarving(notes, carving);
    noteSeals(notes, carving, policy);
  }
  return notes;
}

} // namespace ral::windows
