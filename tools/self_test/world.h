#pragma once

#include "tools/self_test/system.h"

namespace ral::self_test {

struct Outcome {
  int status = 0;
  std::string output;

  bool says(std::string_view words) const { return output.find(words) != std::string::npos; }
};

/// A temporary project and home, with two servers. Nothing that runs in it is given the user's own.
class World {
public:
  static constexpr std::uint16_t listedPort = 28417; ///< In policies/ports.ral.

  World();

  const fs::path& root() const { return root_.path; }
  fs::path project() const { return root() / "project"; }
  fs::path home() const { return root() / "home"; }
  const Listener& server(bool listed) const { return listed ? listed_ : unlisted_; }

  /// Puts back every file that a check may change.
  void reset() const;
  /// In the project. A program that cannot start has the status 127.
  Outcome run(const Words& command) const;
  /// On the `PATH` that commands get.
  std::optional<fs::path> findProgram(const std::string& name) const;

private:
  struct Folder {
    Folder();
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder();
    fs::path path;
  };

  Folder root_;
  std::string searchPath_;
  Setting setting_;
  Listener listed_{listedPort};
  Listener unlisted_{0};
};

void writeFile(const fs::path& path, std::string_view contents);
/// Empty if it cannot be read.
std::string contentsOf(const fs::path& path);

} // namespace ral::self_test
