#include "tools/ralc/commands/commands.h"
#include "tools/ralc/draft/actions.h"

#include <algorithm>

namespace ral {

Status execute(const DraftOptions& options, Console& console) {
  const std::vector<std::string_view> names{"status", "diff", "apply", "discard"};
  if (options.words.empty())
    console.fail(Code::Usage, "say what to do with the draft",
                 "ralc draft status|diff|apply|discard [PATH...]");
  const std::string& word = options.words.front();
  const auto found = std::ranges::find(names, word);
  if (found == names.end())
    console.fail(Code::Usage, "ralc draft has no command '" + word + "'",
                 offerChoices(word, names));
  const auto action = static_cast<DraftAction>(found - names.begin());
  if (options.force && action != DraftAction::Apply)
    console.fail(Code::Usage, "--force goes only with apply");
  if (options.style != Style::Text && action != DraftAction::Status)
    console.fail(Code::Usage, "--json goes only with status");
#ifdef __linux__
  return drafts::act(action, {options.words.begin() + 1, options.words.end()}, options, console);
#else
  console.fail(Code::Usage, "drafts work only on Linux");
#endif
}

} // namespace ral
