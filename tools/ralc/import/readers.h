#pragma once

#include "tools/ralc/import/foreign_policy.h"
#include "tools/ralc/import/host_list.h"
#include "tools/ralc/import/paths.h"
#include "tools/ralc/import/settings.h"

namespace ral {

/// Each is in the file of its tool's name.
ForeignPolicy readSandboxRuntime(const Setting& top, const Surroundings& here);
/// `folder` is what the file's own paths start from: the project, or the user's `~/.claude`.
ForeignPolicy readClaudeCode(const Setting& top, const Place& folder, const Surroundings& here);
ForeignPolicy readCodex(const Setting& top);

/// Reads what sandbox-runtime's settings share with the `sandbox` table of Claude Code, which runs
/// its commands through it.
class RuntimeReader {
public:
  /// What hiding `x/**` means: the folder, which can be reopened, or each thing in it.
  enum class Subtree : std::uint8_t { Folder, Pattern };

  RuntimeReader(ForeignPolicy& policy, HostList& hosts, const Surroundings& here, Subtree subtree)
      : policy_(policy), hosts_(hosts), here_(here), subtree_(subtree) {}

  bool isFolder(const Place& place) const {
    return !hasWildcards((subtree_ == Subtree::Folder ? withoutSubtreeSuffix(place) : place).path);
  }

  /// Relative paths start from `folder`. Call it last, with all that may be written known.
  void read(const Setting& table, const Place& folder);
  void allowWriting(const Place& place, std::string setting);

private:
  void readFiles(const Setting& filesystem, const Place& folder);
  void readCredentials(const Setting& credentials, const Place& folder);
  void readNetwork(const Setting& network);
  void protectSettings();
  void protectRepositories(const Place& folder, int depth);

  ForeignPolicy& policy_;
  HostList& hosts_;
  const Surroundings& here_;
  Subtree subtree_;
};

/// All three tools refuse local sockets, which a profile that reads their folders may not.
void hideServiceSockets(ForeignPolicy& policy);

/// Whether `place` is the host's whole temporary folder, for which the sandbox's own stands in.
bool takesScratch(ForeignPolicy& policy, const Place& place, const std::string& setting);

} // namespace ral
