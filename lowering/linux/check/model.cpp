#include "lowering/linux/check/model.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "lowering/linux/check/mount_model.h"
#include "lowering/linux/check/supervisor_model.h"
#include "lowering/linux/plan/deny_set.h"

#include <set>

namespace ral {
namespace {

using Shows = MountModel::Shows;

class LinuxModel final : public Enforcement {
public:
  LinuxModel(std::string_view plan, std::string_view seccomp, const Host& host)
      : host_(host), mounts_(host) {
    for (const Line& line : parseLines(plan))
      if (!mounts_.readNative(line) && !mounts_.readBwrap(line) && !readLandlock(line) &&
          !supervisor_.read(line))
        throw Error("unknown line " + printable(line.front()));
    supervisor_.settle(host.arch());
    if (mounts_.confines())
      readFilter(parseLines(seccomp));
  }

  bool permits(Operation operation, const Path& real) const override {
    if (!mounts_.confines() && mounts_.mountPoints().empty())
      return true;
    if (supervisor_.refuses(operation, real))
      return false;
    const auto allows = [&](const MountModel::View& view) {
      if (view.shows == Shows::Nothing || (view.awaited && !supervisor_.sees(Operation::Write)))
        return false;
      if (operation == Operation::Write)
        return view.shows == Shows::Writable;
      return operation == Operation::Read || (!view.noExec && landlockRuns(real));
    };
    return std::ranges::any_of(mounts_.viewsOf(real), allows);
  }

  HeldFields fields() const override {
    const bool open = !mounts_.confines();
    return {Held<NetField>::byRules(!mounts_.unsharesNetwork() || !refusesVsock_),
            Held<GpuField>::byRules(open || mounts_.viewsOf(Path() / "dev/dri").front().devices),
            Held<HomeField>::byLauncher(),
            Held<EditorField>::byEmbedder(),
            Held<ShellField>::byEmbedder(),
            Held<EnvField>::byLauncher(),
            Held<LimitsField>::byLauncher()};
  }

  std::vector<Path> mentionedPaths() const override {
    std::vector<Path> paths = mounts_.mountPoints();
    paths.insert(paths.end(), ruled_.begin(), ruled_.end());
    paths.insert(paths.end(), supervisor_.names().begin(), supervisor_.names().end());
    return paths;
  }

private:
  bool landlockRuns(const Path& real) const {
    bool runs = !limitsRunning_;
    runnable_.walk(real, [&](bool here, bool) { runs |= here; });
    return runs;
  }

  bool readLandlock(const Line& line) {
    const bool executes = line.size() > 1 && line[1].starts_with("execute");
    if (line.front() == "handle") {
      limitsRunning_ = executes;
    } else if (line.front() == "allow") {
      runnable_[ruled_.emplace_back(pathOfWord(line.back()))] |= executes;
    } else {
      return line.front() == "scope";
    }
    return true;
  }

  void readFilter(const std::vector<Line>& lines) {
    std::multiset<std::string> refused;
    for (const Line& line : lines)
      if (line.size() > 2 && line[2] != "allow")
        refused.insert(line.front());
    refusesVsock_ = refused.contains("socket");
    for (const DeniedCall& call : denySet(host_.arch()))
      if (!refused.extract(std::string(call.name)))
        throw Error("the seccomp filter lets " + std::string(call.name) + " through");
  }

  const Host& host_;
  MountModel mounts_;
  SupervisorModel supervisor_;
  PathTree<bool> runnable_;
  std::vector<Path> ruled_;
  bool refusesVsock_ = false;
  bool limitsRunning_ = false;
};

} // namespace

std::unique_ptr<Enforcement> readLinuxRules(std::string_view plan, std::string_view seccomp,
                                            const Host& host) {
  return std::make_unique<LinuxModel>(plan, seccomp, host);
}

} // namespace ral
