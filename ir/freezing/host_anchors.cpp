#include "ir/freezing/host_anchors.h"

namespace ral {

HostAnchors::HostAnchors(const Host& host, Resolver& resolver, const std::optional<Path>& scratch,
                         bool relocatable)
    : host_(host) {
  const std::optional<Path> home = host.home();
  set(Anchor::Cwd, resolver.resolve(host.cwd()));
  set(Anchor::Home, resolver.resolve(home.value_or(Path())));
  set(Anchor::Tempdir, resolver.resolve(host.tempdir()));
  git_ = findGitDirectory(paths_[Anchor::Cwd], resolver);

  if (relocatable) {
    paths_ = defaultAnchors(paths_[Anchor::Cwd], paths_[Anchor::Home], paths_[Anchor::Tempdir]);
    links_ = {};
  } else {
    set(Anchor::Gitdir, git_.folder);
    if (home)
      for (const XdgFolder& folder : xdgFolders)
        findXdg(folder, *home, resolver);
  }
  findScratch(scratch, resolver, relocatable);

  if (home)
    return;
  const Objection noHome{Code::NoHome, "this place is in the home folder, but the host has none",
                         "set " + homeVariable(host.target()) +
                             " to an absolute path, or pass --home DIR"};
  objections_[index(Anchor::Home)] = noHome;
  for (const XdgFolder& folder : xdgFolders)
    objections_[index(folder.anchor)] = noHome;
}

void HostAnchors::set(Anchor anchor, Resolution resolution) {
  paths_[anchor] = std::move(resolution.real);
  links_[index(anchor)] = std::move(resolution.links);
}

void HostAnchors::findXdg(const XdgFolder& folder, const Path& writtenHome, Resolver& resolver) {
  const Target target = resolver.files().target();
  const std::optional<Path> variable = pathVariable(resolver.files(), folder.variable);
  const Path written = variable.value_or(writtenHome / folder.underHome);
  Resolution found = resolver.resolve(written);
  // A dotfile manager may link the folder to another disk; its name still lies under home.
  const Path& home = paths_[Anchor::Home];
  const bool under =
      writtenHome.contains(written) || home.contains(written) || home.contains(found.real);
  if (under && !found.real.contains(home)) {
    set(folder.anchor, std::move(found));
    return;
  }
  const std::string name = variable ? folder.variable : "'" + written.native(target) + "'";
  objections_[index(folder.anchor)] =
      Objection{Code::XdgOutsideHome,
                name + " leads to '" + found.real.native(target) +
                    "', which does not lie under the home folder '" + home.native(target) + "'",
                "point " + std::string(folder.variable) + " at a folder under home" +
                    (variable ? ", or unset it" : "")};
}

void HostAnchors::findScratch(std::optional<Path> scratch, Resolver& resolver, bool relocatable) {
  if (!scratch && !relocatable)
    scratch = pathVariable(resolver.files(), "EXARCH_SCRATCH");
  if (scratch)
    set(Anchor::Scratch, resolver.resolve(*scratch));
  else if (resolver.files().target() != Target::MacOS)
    scratchIsPrivate_ = true;
  else
    set(Anchor::Scratch, {.real = paths_[Anchor::Tempdir], .links = links(Anchor::Tempdir)});
}

} // namespace ral
