#include "lowering/linux/emit/listing.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "lowering/linux/plan/landlock_planner.h"

#include <fmt/format.h>
#include <llvm/Support/JSON.h>
#include <set>

namespace ral {
namespace {

std::string formatWord(const std::string& word) {
  std::string quoted = jsonString(word);
  const bool plain = !word.empty() && quoted.size() == word.size() + 2 && word.front() != '#' &&
                     word.find(' ') == std::string::npos;
  return plain ? word : quoted;
}

std::string takeWord(std::string_view& line) {
  std::size_t end = line.find(' ');
  const bool quoted = line.front() == '"';
  if (quoted) {
    for (end = 1; end < line.size() && line[end] != '"';)
      end += line[end] == '\\' ? 2 : 1;
    ++end;
  }
  const std::string_view word = line.substr(0, end);
  line.remove_prefix(word.size());
  if (!quoted)
    return std::string(word);
  llvm::Expected<std::string> text = llvm::json::parse<std::string>(word);
  if (!text)
    throw Error("malformed word " + printable(word) + ": " + llvm::toString(text.takeError()));
  return std::move(*text);
}

std::string namesOfRights(std::uint64_t rights) {
  constexpr std::pair<std::uint64_t, std::string_view> names[] = {
      {landlock::execute, "execute"},
      {landlock::writeFile, "write-file"},
      {landlock::truncate, "truncate"},
      {landlock::make, "make"},
      {landlock::removeFile, "remove-file"},
      {landlock::removeFolder, "remove-folder"},
      {landlock::refer, "refer"},
      {landlock::resolveUnix, "resolve-unix"}};
  std::vector<std::string_view> present;
  for (const auto& [right, name] : names)
    if ((rights & right) != 0)
      present.push_back(name);
  return fmt::to_string(fmt::join(present, ","));
}

std::set<Line> ruleLines(const Layout& layout) {
  std::set<Line> rules;
  for (const auto& [path, rights] : layout.landlockRules)
    rules.insert({"allow", namesOfRights(rights), path.text()});
  const Supervision& supervision = layout.supervision;
  for (const SupervisedName& name : supervision.names) {
    constexpr const char* kinds[] = {"hidden", "read-only", "noexec", "link"};
    Line line{name.pattern ? "match" : "keep", kinds[static_cast<std::size_t>(name.kind)],
              name.path.text()};
    if (name.pattern) {
      line.insert(line.end(), name.pattern->names.begin(), name.pattern->names.end());
      for (const std::string& wildcard : name.pattern->except)
        line.push_back('/' + wildcard); // No name holds a slash.
    }
    rules.insert(std::move(line));
  }
  for (const GitRoot& root : supervision.gitRoots)
    rules.insert({"git", root.isGitdir ? "gitdir" : "tree", root.path.text()});
  for (const std::string& name : supervision.vetoes)
    rules.insert({"veto", name});
  return rules;
}

std::vector<Line> withHeading(const Layout& layout, const std::set<Line>& rules) {
  std::vector<Line> lines{{"scope", "abstract-sockets,signals"}};
  if (layout.handledRights != 0)
    lines.push_back({"handle", namesOfRights(layout.handledRights)});
  lines.insert(lines.end(), rules.begin(), rules.end());
  return lines;
}

} // namespace

std::string formatLines(const std::vector<Line>& lines) {
  std::string text;
  for (const Line& line : lines)
    for (const std::string& word : line)
      text += formatWord(word) + (&word == &line.back() ? '\n' : ' ');
  return text;
}

std::vector<Line> parseLines(std::string_view text) {
  std::vector<Line> lines;
  for (std::string_view rest : split(text, '\n')) {
    Line line;
    while (!rest.empty() && rest.front() != '#') {
      if (rest.front() == ' ')
        rest.remove_prefix(1);
      else
        line.push_back(takeWord(rest));
    }
    if (!line.empty())
      lines.push_back(std::move(line));
  }
  return lines;
}

std::vector<Line> restrictionLines(const Layout& layout) {
  std::vector<Line> lines = withHeading(layout, ruleLines(layout));
  if (!layout.supervision.actsForCommand())
    return lines;
  const Layout backstop = backstopOf(layout.supervision, true);
  lines.push_back({"backstop", "handle", namesOfRights(backstop.handledRights)});
  for (const auto& [path, rights] : backstop.landlockRules)
    lines.push_back({"backstop", "allow", namesOfRights(rights), path.text()});
  return lines;
}

std::vector<Line> landlockLines(const Layout& layout) {
  std::set<Line> rules = ruleLines(layout);
  PathTree<bool> barred;
  const auto noteMount = [&](const Mount& mount) {
    bool inherited = false;
    barred.walk(mount.at, [&](bool here, bool) { inherited |= here; });
    if (mount.noExec || inherited)
      rules.insert({mount.noExec ? "noexec" : "exec", mount.at.text()});
    barred[mount.at] = mount.noExec;
  };
  for (const Mount& mount : layout.mounts)
    if (mount.kind == Mount::Kind::Bind || mount.noExec)
      noteMount(mount);
  for (const Mount& allowance : layout.creatable) {
    noteMount(allowance);
    rules.insert({"create", allowance.at.text()});
  }
  const Supervision& supervision = layout.supervision;
  if (supervision.actsForCommand())
    rules.insert({"trap", supervision.level == Supervision::Level::Opens ? "opens" : "writes"});
  if (supervision.trapsRuns)
    rules.insert({"trap", "runs"});
  return withHeading(layout, rules);
}

} // namespace ral
