#include "ir/policy/spelling.h"

#include "ir/base/text.h"

#include <algorithm>

namespace ral {
namespace {

/// The deepest anchor that holds `path`. `scratch` is left out: it may name no host path.
Anchor nearestAnchor(const Anchors& anchors, const Path& path) {
  Anchor nearest = Anchor::Root;
  for (const Anchor anchor :
       {Anchor::Home, Anchor::Cwd, Anchor::Tempdir, Anchor::XdgConfig, Anchor::XdgData,
        Anchor::XdgCache, Anchor::XdgState, Anchor::XdgBin, Anchor::Gitdir}) {
    // `gitdir` helps only in a linked worktree: elsewhere `cwd` names it, or it names nothing.
    if (anchor == Anchor::Gitdir && anchors[anchor].parent().contains(anchors[Anchor::Cwd]))
      continue;
    if (anchors[anchor].contains(path) && !anchors[anchor].contains(anchors[nearest]))
      nearest = anchor;
  }
  return nearest;
}

} // namespace

std::pair<Anchor, std::string> tidiestPlace(const Anchors& anchors, Target target,
                                            const Path& path) {
  const Anchor anchor = nearestAnchor(anchors, path);
  std::string text =
      anchor == Anchor::Root ? path.native(target) : path.relativeTo(anchors[anchor]);
  if (text.empty())
    text = ".";
  // A subpath that begins like a home folder, a drive or an older sigil would be refused.
  else if (anchor != Anchor::Root &&
           (text.starts_with('~') || text.starts_with('\\') || text.find(':') < text.find('/')))
    text.insert(0, "./");
  return {anchor, std::move(text)};
}

std::string spellPlace(Anchor anchor, std::string_view text) {
  if (anchor == Anchor::Root && text == sshAgentPlace)
    return "`ssh-agent";
  return "`" + std::string(tagOf(anchor)) + " " + spellWord(text);
}

std::string spellMatch(std::string_view under, const NamePattern& pattern) {
  const auto list = [](std::string_view key, const std::vector<std::string>& words) {
    std::string text;
    for (const std::string& word : words)
      text += (text.empty() ? ", " + std::string(key) + ": [" : ", ") + spellWord(word);
    return text.empty() ? text : text + "]";
  };
  return "`match [under: " + std::string(under) + list("names", pattern.names) +
         list("except", pattern.except) + "]";
}

} // namespace ral
