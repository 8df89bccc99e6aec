#pragma once

#include "ir/base/path_tree.h"
#include "ir/host.h"
#include "lowering/linux/emit/listing.h"

namespace ral {

/// Throws an `Error` unless `word` is an absolute path.
Path pathOfWord(const std::string& word);

/// What a list of namespaces and mounts shows of the host, in either engine's words.
class MountModel {
public:
  enum class Shows : std::uint8_t { Nothing, ReadOnly, Writable };
  struct View {
    Shows shows = Shows::Nothing;
    bool noExec = false;
    bool devices = false;
    bool awaited = false; ///< Not mounted until the supervisor has made it.
    bool system = false;  ///< Such as `/proc`, where the host replaces nothing.
  };

  explicit MountModel(const Host& host) : host_(host) {}

  /// Each returns whether the line was one of its own, and throws an `Error` if that is malformed.
  bool readNative(const Line& line);
  bool readBwrap(const Line& line);

  /// The mount that shows `real`; then each writable one beneath, since a mount goes when the host
  /// replaces the name that it is on.
  std::vector<View> viewsOf(const Path& real) const;

  bool confines() const { return confines_; }
  bool unsharesNetwork() const { return unsharesNetwork_; }
  const std::vector<Path>& mountPoints() const { return mountPoints_; }

private:
  struct Point {
    std::size_t order = 0; ///< Of the mount here, if any: a later one covers all beneath it.
    View view;
  };

  void mount(const std::string& path, View view);
  void bind(const std::string& source, const std::string& path, View view);
  void unshare(bool network);

  const Host& host_;
  PathTree<Point> points_;
  std::vector<Path> mountPoints_;
  bool confines_ = false;
  bool unsharesNetwork_ = false;
};

} // namespace ral
