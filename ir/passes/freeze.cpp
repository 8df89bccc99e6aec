#include "ir/passes/freeze.h"

#include "ir/policy/spelling.h"

namespace ral {
namespace {

FrozenEntries freezeLists(const Profile& profile, Slot slot, EntryFreezer& entries) {
  FrozenEntries frozen{slot.layer, slot.source, profile.file && !profile.file->path};
  const auto places = [&](const std::vector<Place>& list, RuleKind kind) {
    for (const Place& place : list)
      entries.freeze(place, kind, frozen);
  };
  if (profile.fs) {
    places(profile.fs->read, RuleKind::Read);
    places(profile.fs->copy, RuleKind::Read);
    places(profile.fs->write, RuleKind::Write);
    places(profile.fs->deny, RuleKind::Deny);
    places(profile.fs->denyWrite, RuleKind::DenyWrite);
  }
  if (profile.exec) {
    for (const ExecTarget& target : profile.exec->allow)
      entries.freeze(target, false, frozen);
    for (const ExecTarget& target : profile.exec->deny)
      entries.freeze(target, true, frozen);
  }
  return frozen;
}

Fields freezeFields(Fields fields, Slot slot) {
  forEachOrigin(fields, [&](Origin& origin) { origin.source = slot.source; });
  return fields;
}

/// The first `word` from the start of a line on.
Span spanOf(const Profile& profile, std::uint32_t line, std::string_view word) {
  const std::string& text = profile.file->text;
  std::size_t begin = 0;
  for (std::uint32_t passed = 1; passed < line; ++passed)
    begin = text.find('\n', begin) + 1;
  begin = std::min(text.find(word, begin), text.size());
  return {profile.file, static_cast<std::uint32_t>(begin),
          static_cast<std::uint32_t>(std::min(begin + word.size(), text.size())), line};
}

/// Its author most likely meant "everything else stays as it is".
void warnOfOnlyExclusions(const Profile& profile, Diagnostics& diagnostics) {
  const std::optional<FsField>& fs = profile.fs;
  if (fs && fs->read.empty() && fs->copy.empty() && fs->write.empty() &&
      !(fs->deny.empty() && fs->denyWrite.empty()))
    diagnostics.report(Code::OnlyExclusions, fs->span,
                       "this fs has only exclusions, so it permits no writing, and no reading "
                       "beyond the system and the programs that may run",
                       "to exclude and change nothing else, pass the file as --extend, or add "
                       "write: [`absolute /]");
  const std::optional<ExecField>& exec = profile.exec;
  if (exec && exec->allow.empty() && !exec->deny.empty())
    diagnostics.report(Code::OnlyExclusions, exec->span,
                       "this exec has only exclusions, so it lets no program run",
                       "to exclude and change nothing else, pass the file as --extend");
  for (const EnvLayer& env : profile.fields.get<EnvField>().layers)
    if (env.limitsAt && !env.entries.empty() &&
        std::ranges::all_of(
            env.entries, [](const EnvEntry& entry) { return entry.kind >= EnvEntry::Kind::Deny; }))
      diagnostics.report(Code::OnlyExclusions, spanOf(profile, env.limitsAt->line, EnvField::key),
                         "this env allows nothing, so the command gets none of its caller's "
                         "variables, not even PATH",
                         "to change nothing else, pass the file as --extend, or add allow: ['*']");
}

} // namespace

Capabilities freezeCapabilities(const Profile& profile, Slot slot, EntryFreezer& entries,
                                Diagnostics& diagnostics) {
  FrozenEntries frozen = freezeLists(profile, slot, entries);
  warnOfOnlyExclusions(profile, diagnostics);
  return {.layer = {.role = slot.layer == 0 ? LayerRole::Base : LayerRole::Restriction,
                    .source = slot.source,
                    .limitsFs = profile.fs.has_value(),
                    .limitsExec = profile.exec.has_value(),
                    .privateScratch = frozen.privateScratch,
                    .excludesScratchPrograms = frozen.excludesScratchPrograms,
                    .fields = freezeFields(profile.fields, slot)},
          .rules = std::move(frozen.rules)};
}

Fragment freezeFragment(const Profile& profile, Slot slot, EntryFreezer& entries) {
  FrozenEntries frozen = freezeLists(profile, slot, entries);
  Fields fields = profile.fields;
  // The socket is of no use without the variable that names it.
  if (profile.fs && std::ranges::count(profile.fs->write, sshAgentPlace, &Place::path) > 0)
    fields.get<EnvField>().extend(EnvField::ofOption(sshAgentVariable).value_or(EnvField{}));
  return {.rules = std::move(frozen.rules),
          .privateScratch = frozen.privateScratch,
          .excludesScratchPrograms = frozen.excludesScratchPrograms,
          .fields = freezeFields(std::move(fields), slot)};
}

} // namespace ral
