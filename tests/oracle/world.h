#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ral::oracle {

using Paths = std::vector<std::string>;

/// True for `scope` itself and everything beneath it.
bool covers(const std::string& scope, const std::string& path);
std::string parentOf(const std::string& path);
std::string lastNameOf(const std::string& path);

struct Node {
  enum class Kind : unsigned char { Folder, Program, Document, Link };
  Kind kind = Kind::Folder;
  std::string text; ///< What a link says, or what a file holds.
};

struct Walk {
  std::string real;
  Paths links; ///< Where each link that was crossed is.
};

/// A machine, as far as the meaning of a stack depends on one.
struct World {
  std::map<std::string, Node> nodes;
  std::string cwd = "/work";
  std::string home = "/home/user";
  std::string profileFolder = "/profiles";
  Paths searchPath;
  Paths floor;
  Paths written; ///< What earlier launches were allowed to write.

  /// Makes the folders above `path` too.
  void add(const std::string& path, Node::Kind kind, std::string text = {});
  bool holds(const std::string& path, Node::Kind kind) const;
  Walk walk(const std::string& path) const;
  std::optional<Walk> lookUp(const std::string& name) const;
};

/// A small world whose names collide often, and the spellings that rules and requests draw on.
struct Scene {
  World world;
  std::string top;      ///< Holds every spelling below.
  Paths folders, files; ///< Real paths; some are absent.
  Paths linkedFolders, linkedFiles;
  std::vector<std::string> names; ///< Bare names; one is not on the search path.

  Paths everyFile() const;
  Paths everyPath() const;
};

/// The scene, laid out beneath `root`.
Scene sceneUnder(const std::string& root);

} // namespace ral::oracle
