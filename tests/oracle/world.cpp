#include "tests/oracle/world.h"

namespace ral::oracle {

bool covers(const std::string& scope, const std::string& path) {
  return scope == "/" || path == scope || (path.starts_with(scope) && path[scope.size()] == '/');
}

std::string parentOf(const std::string& path) {
  const std::size_t slash = path.rfind('/');
  return slash == 0 ? "/" : path.substr(0, slash);
}

std::string lastNameOf(const std::string& path) {
  return path.substr(path.rfind('/') + 1);
}

void World::add(const std::string& path, Node::Kind kind, std::string text) {
  nodes[path] = {kind, std::move(text)};
  for (std::string above = path; above != "/";) {
    above = parentOf(above);
    nodes.try_emplace(above);
  }
}

bool World::holds(const std::string& path, Node::Kind kind) const {
  const auto node = nodes.find(path);
  return node != nodes.end() && node->second.kind == kind;
}

Walk World::walk(const std::string& path) const {
  if (path == "/")
    return {"/", {}};
  Walk result = walk(parentOf(path));
  const std::string folder = result.real == "/" ? "" : result.real;
  const std::string name = lastNameOf(path);
  result.real = name == ".." ? parentOf(result.real) : folder + "/" + name;
  if (!holds(result.real, Node::Kind::Link))
    return result;

  const std::string& text = nodes.at(result.real).text;
  const Walk target = walk(text.starts_with('/') ? text : folder + "/" + text);
  result.links.push_back(result.real);
  result.links.insert(result.links.end(), target.links.begin(), target.links.end());
  result.real = target.real;
  return result;
}

std::optional<Walk> World::lookUp(const std::string& name) const {
  for (std::string candidate : searchPath) {
    Walk found = walk(candidate.append("/").append(name));
    if (holds(found.real, Node::Kind::Program))
      return found;
  }
  return std::nullopt;
}

Paths Scene::everyFile() const {
  Paths all = files;
  all.insert(all.end(), linkedFiles.begin(), linkedFiles.end());
  return all;
}

Paths Scene::everyPath() const {
  Paths all = everyFile();
  all.insert(all.end(), folders.begin(), folders.end());
  all.insert(all.end(), linkedFolders.begin(), linkedFolders.end());
  return all;
}

Scene sceneUnder(const std::string& root) {
  Scene scene;
  World& world = scene.world;
  scene.top = root + "/tree";
  const auto at = [&](const char* relative) { return scene.top + "/" + relative; };

  // `ab` starts like `a` without being inside it, and `A` differs from it only in case.
  scene.folders = {scene.top, at("a"), at("a/b"), at("a/b/c"), at("a/d"),
                   at("ab"),  at("A"), at("bin"), at("opt")};
  scene.files = {at("plum"),       at("a/plum"),    at("a/pear"),   at("a/b/plum"),
                 at("a/b/c/pear"), at("a/b/c/fig"), at("a/d/plum"), at("a/d/lime"),
                 at("ab/pear"),    at("A/plum"),    at("bin/plum"), at("opt/fig-1")};
  for (const std::string& folder : scene.folders)
    world.add(folder, Node::Kind::Folder);
  for (const std::string& file : scene.files)
    world.add(file, Node::Kind::Program);

  scene.folders.insert(scene.folders.end(), {at("a/unmade"), at("a/unmade/deeper")});
  scene.files.insert(scene.files.end(), {at("absent"), at("a/b/absent")});

  world.add(at("short"), Node::Kind::Link, "a/b");
  world.add(at("a/d/out"), Node::Kind::Link, "../../opt");
  world.add(at("ab/alias"), Node::Kind::Link, at("a/pear"));
  world.add(at("ab/dangling"), Node::Kind::Link, "../a/b/absent");
  world.add(at("bin/fig"), Node::Kind::Link, "../opt/fig-1");
  scene.linkedFolders = {at("short"), at("short/c"), at("a/d/out")};
  scene.linkedFiles = {at("short/plum"), at("a/d/out/fig-1"), at("ab/alias"), at("ab/dangling"),
                       at("bin/fig")};

  // `plum` is in both entries, `lime` in the second, `fig` behind a link, `pear` in neither.
  world.searchPath = {at("bin"), at("a/d")};
  scene.names = {"plum", "lime", "fig", "pear"};

  world.cwd = at("a");
  world.home = root + "/home";
  world.profileFolder = root + "/profiles";
  world.add(world.home, Node::Kind::Folder);
  world.add(world.profileFolder, Node::Kind::Folder);
  return scene;
}

} // namespace ral::oracle
