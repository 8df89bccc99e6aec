#include "tools/ralc/commands/commands.h"
#include "tools/ralc/output/files.h"
#include "tools/ralc/output/json.h"
#include "tools/ralc/suggest/suggestion.h"

#include "frontend/load_profile.h"
#include "runtime/posix/live_file_system.h"

namespace ral {

Status execute(const SuggestOptions& options, Console& console) {
  if (options.reports.size() != 1)
    console.fail(Code::Usage, "suggest takes one report", "ralc run --report FILE writes one");
  const RunReport report = readReport(options.reports.front(), console);
  Profile fragment;
  if (options.extend)
    fragment = console.require(loadProfileFile(*options.extend, {}, console.diagnostics()));

  const Suggestion suggestion = suggest(report, std::move(fragment), LiveFileSystem());
  std::string text = formatSuggestion(suggestion);
  if (options.style == Style::Json) {
    json::Array unmended;
    for (const auto& [request, reason] : suggestion.unmended)
      unmended.push_back(json::Object{{"request", toJson(request)}, {"reason", toJson(reason)}});
    text = formatJson(json::Object{{"fragment", toJson(text)}, {"unmended", std::move(unmended)}});
  }
  writeFile(options.output.value_or("-"), text, console);
  return Status::Yes;
}

} // namespace ral
