#include "tests/oracle/stack.h"

#include <array>
#include <functional>

namespace ral::oracle {
namespace {

std::string spellPlace(const std::string& path, const World& world) {
  for (const auto& [tag, anchor] : {std::pair{"`cwd ", world.cwd}, {"`home ", world.home}}) {
    if (covers(anchor, path))
      return tag + (path == anchor ? "." : "'" + path.substr(anchor.size() + 1) + "'");
  }
  return "`absolute '" + path + "'";
}

std::string spellProgram(const Program& program, const World& world) {
  if (program.shape == Program::Shape::Name)
    return "`name " + program.text;
  return (program.shape == Program::Shape::Dir ? "`dir " : "") + spellPlace(program.text, world);
}

template <class Item, class Spell>
std::string field(const std::string& key, const std::vector<Item>& items, Spell spell) {
  std::string list;
  for (const Item& item : items)
    list += (list.empty() ? "" : ", ") + spell(item);
  return key + ": [" + list + "], ";
}

std::vector<std::string> spellExclusions(const Paths& places, const std::vector<Match>& matches,
                                         const World& world) {
  const auto quote = [](const std::string& name) { return "'" + name + "'"; };
  std::vector<std::string> entries;
  for (const std::string& path : places)
    entries.push_back(spellPlace(path, world));
  for (const auto& [under, names, except] : matches)
    entries.push_back("`match [" + field("names", names, quote) + field("except", except, quote) +
                      "under: " + spellPlace(under, world) + "]");
  return entries;
}

} // namespace

std::string sourceOf(const Profile& profile, const World& world) {
  const auto place = [&](const std::string& path) { return spellPlace(path, world); };
  const auto program = [&](const Program& target) { return spellProgram(target, world); };
  const auto verb = [](const std::string& name) { return "`" + name; };

  std::string fields;
  if (const auto& fs = profile.fs) {
    fields += "\n  fs: [" + field(fs->copies ? "copy" : "read", fs->read, place) +
              field("write", fs->write, place) +
              field("deny", spellExclusions(fs->deny, fs->denyMatches, world), std::identity()) +
              field("deny-write", spellExclusions(fs->denyWrite, fs->denyWriteMatches, world),
                    std::identity()) +
              "],";
  }
  if (const auto& exec = profile.exec) {
    fields += "\n  exec: [" + field("allow", exec->allow, program) +
              field("deny", exec->deny, program) + "],";
  }
  if (profile.guard)
    fields += "\n  guard: `project,";
  if (profile.offline)
    fields += "\n  net: `offline,";
  if (profile.gpuWithheld)
    fields += "\n  gpu: `withheld,";
  if (profile.editor)
    fields += field("\n  editor", *profile.editor, verb);
  if (profile.shell)
    fields += field("\n  shell", *profile.shell, verb);
  if (!profile.limits.empty())
    fields += field("\n  limits", profile.limits,
                    [](const Limit& limit) { return limit.resource + ": " + limit.spelling(); });
  return fields.empty() ? "return ()\n" : "return [" + fields + "\n]\n";
}

std::string pathOf(ProfileFile::Role role, std::size_t index, const World& world) {
  static constexpr std::array stems{"/base", "/extend", "/restrict"};
  return world.profileFolder + stems[static_cast<std::size_t>(role)] + std::to_string(index) +
         ".ral";
}

std::vector<ProfileFile> filesOf(const Stack& stack, const World& world) {
  std::vector<ProfileFile> files;
  const auto add = [&](ProfileFile::Role role, std::size_t index, const Profile& profile) {
    files.push_back({role, pathOf(role, index, world), sourceOf(profile, world)});
  };
  add(ProfileFile::Role::Base, 0, stack.base);
  if (stack.extension)
    add(ProfileFile::Role::Extend, 0, *stack.extension);
  for (std::size_t index = 0; index < stack.restrictions.size(); ++index)
    add(ProfileFile::Role::Restrict, index, stack.restrictions[index]);
  return files;
}

std::string describe(const Stack& stack, const World& world) {
  std::string text = "# --cwd " + world.cwd + "\n";
  for (const std::string& credential : stack.credentials)
    text += "# --credential " + credential + "\n";
  if (stack.self)
    text += "# --self " + *stack.self + "\n";
  for (const ProfileFile& file : filesOf(stack, world))
    text += "# " + file.path + "\n" + file.text;
  return text;
}

} // namespace ral::oracle
