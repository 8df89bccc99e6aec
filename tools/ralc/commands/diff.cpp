#include "tools/ralc/commands/commands.h"
#include "tools/ralc/input/artifact_file.h"
#include "tools/ralc/output/changes.h"
#include "tools/ralc/output/json.h"

namespace ral {

Status execute(const DiffOptions& options, Console& console) {
  if (options.artifacts.size() != 2)
    console.fail(Code::Usage, "diff takes two artifacts", "ralc diff OLD.ralx NEW.ralx");
  const Projection before = readArtifact(options.artifacts[0], console).projection;
  const Projection after = readArtifact(options.artifacts[1], console).projection;
  const Target target = after.policy.target;
  if (before.policy.target != target)
    console.fail(Code::Usage, "one artifact is for " + std::string(nameOf(before.policy.target)) +
                                  " and the other for " + std::string(nameOf(target)));

  const Diff changes = diff(before, after);
  if (options.style == Style::Json)
    console.print(
        streamJsonObject([&](json::OStream& out) { streamChanges(out, changes, target); }));
  else if (options.style == Style::Markdown)
    console.print(formatChangesAsMarkdown(changes, target));
  else
    console.print(formatChanges(changes, target));
  return statusOf(options.failOnlyOnWider ? !changes.wider() : changes.changes.empty());
}

} // namespace ral
