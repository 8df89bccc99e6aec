#include "tests/oracle/generator.h"

#include <cstdlib>
#include <numeric>

namespace ral::oracle {
namespace {

std::uint64_t setting(const char* variable, std::uint64_t usual) {
  const char* text = std::getenv(variable);
  return text != nullptr ? std::stoull(text) : usual;
}

} // namespace

std::vector<std::uint64_t> seeds(std::size_t usualCount) {
  std::vector<std::uint64_t> all(setting("RAL_STACKS", usualCount));
  std::iota(all.begin(), all.end(), setting("RAL_SEED", 1));
  return all;
}

std::string Generator::file() {
  return pick(percent(12) ? scene_.linkedFiles : scene_.files);
}

std::string Generator::folder() {
  return pick(percent(10) ? scene_.linkedFolders : scene_.folders);
}

/// Broad scopes are favoured, or the meet of a few layers would nearly always be empty.
std::string Generator::allowedFolder() {
  if (percent(60))
    return folder();
  return pick({scene_.top, scene_.top, scene_.world.cwd, scene_.world.cwd, scene_.world.cwd,
               parentOf(scene_.top), "/"});
}

Fs Generator::fs() {
  Fs drawn;
  if (percent(6))
    return drawn;
  for (Paths* allowances : {&drawn.read, &drawn.write}) {
    for (std::size_t count = below(4); count > 0; --count)
      allowances->push_back(percent(25) ? file() : allowedFolder());
  }
  for (Paths* exclusions : {&drawn.deny, &drawn.denyWrite}) {
    while (percent(35))
      exclusions->push_back(percent(55) ? file() : folder());
  }
  return drawn;
}

Match Generator::match() {
  const Paths wildcards{"plum", "p*", "*r", "b", "a*", "*i*", "fig*1", "l*m*e", "*", "absent", "c"};
  Match drawn{allowedFolder(), {pick(wildcards)}, {}};
  while (percent(30))
    drawn.names.push_back(pick(wildcards));
  while (percent(35))
    drawn.except.push_back(pick(wildcards));
  return drawn;
}

Program Generator::program(bool allowed) {
  if (percent(25))
    return {Program::Shape::Name, pick(scene_.names)};
  if (percent(allowed ? 25 : 50))
    return {Program::Shape::File, file()};
  return {Program::Shape::Dir, allowed ? allowedFolder() : folder()};
}

Exec Generator::exec() {
  Exec drawn;
  if (percent(6))
    return drawn;
  for (std::size_t count = below(6); count > 0; --count)
    drawn.allow.push_back(program(true));
  while (percent(40))
    drawn.deny.push_back(program(false));
  return drawn;
}

std::optional<Verbs> Generator::verbs(const Verbs& all) {
  if (percent(65))
    return std::nullopt;
  Verbs drawn;
  for (const std::string& verb : all) {
    if (percent(60))
      drawn.push_back(verb);
  }
  return drawn;
}

Profile Generator::profile() {
  Profile drawn;
  if (percent(70))
    drawn.fs = fs();
  if (percent(65))
    drawn.exec = exec();
  drawn.offline = percent(12);
  drawn.gpuWithheld = percent(12);
  drawn.editor = verbs(editorVerbs);
  drawn.shell = verbs(shellVerbs);
  return drawn;
}

Stack Generator::stack() {
  Stack drawn{.base = profile()};
  if (percent(45))
    drawn.extension = profile();
  while (drawn.restrictions.size() < 4 && percent(50))
    drawn.restrictions.push_back(profile());
  if (percent(15))
    drawn.credentials.push_back(file());
  if (percent(15))
    drawn.self = scene_.world.cwd + "/plum";
  return drawn;
}

Stack Generator::stackWithPatterns() {
  Stack drawn = stack();
  const auto add = [&](Profile& profile) {
    while (profile.fs && percent(30))
      (percent(50) ? profile.fs->denyMatches : profile.fs->denyWriteMatches).push_back(match());
  };
  drawn.base.guard = percent(20);
  add(drawn.base);
  if (drawn.extension)
    add(*drawn.extension);
  for (Profile& restriction : drawn.restrictions)
    add(restriction);

  const auto limit = [&](Profile& profile) {
    for (const std::string& resource : resources)
      if (percent(25))
        profile.limits.push_back({resource, 256 * static_cast<unsigned>(1 + below(4))});
  };
  limit(drawn.base);
  if (drawn.extension)
    limit(*drawn.extension);
  for (Profile& restriction : drawn.restrictions)
    limit(restriction);
  return drawn;
}

template <class Item>
void Generator::reorder(std::vector<Item>& items) {
  for (const Item& item : std::vector(items)) {
    if (percent(30))
      items.push_back(item);
  }
  for (std::size_t left = items.size(); left > 1; --left)
    std::swap(items[left - 1], items[below(left)]);
}

void Generator::reorder(Profile& profile) {
  if (auto& fs = profile.fs) {
    for (Paths* list : {&fs->read, &fs->write, &fs->deny, &fs->denyWrite})
      reorder(*list);
    for (std::vector<Match>* list : {&fs->denyMatches, &fs->denyWriteMatches}) {
      reorder(*list);
      for (Match& entry : *list)
        reorder(entry.names);
    }
  }
  if (auto& exec = profile.exec) {
    reorder(exec->allow);
    reorder(exec->deny);
  }
  if (profile.editor)
    reorder(*profile.editor);
  if (profile.shell)
    reorder(*profile.shell);
}

Stack Generator::reordered(Stack stack) {
  reorder(stack.base);
  if (stack.extension)
    reorder(*stack.extension);
  for (Profile& restriction : stack.restrictions)
    reorder(restriction);
  reorder(stack.credentials);
  return stack;
}

} // namespace ral::oracle
