#include "lowering/linux/check/model.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "lowering/linux/emit/listing.h"
#include "lowering/linux/plan/deny_set.h"
#include "lowering/linux/plan/system_mounts.h"

#include <set>

namespace ral {
namespace {

class LinuxModel final : public Enforcement {
public:
  LinuxModel(std::string_view bwrap, std::string_view landlock, std::string_view seccomp,
             const Host& host)
      : host_(host) {
    for (const Line& line : parseLines(bwrap))
      readOption(line);
    for (const Line& line : parseLines(landlock))
      readRule(line);
    if (confined_)
      readFilter(parseLines(seccomp));
  }

  bool permits(Operation operation, const Path& real) const override {
    const Point sum = at(real);
    if (sum.shows == Shows::Nothing || sum.hidden)
      return false;
    if (operation == Operation::Write)
      return sum.shows == Shows::Writable && !sum.readOnly;
    return operation == Operation::Read ||
           ((sum.executes || !limitsRunning_) && !sum.noExec.value_or(false) &&
            !vetoes_.contains(std::string(real.name())));
  }
  HeldFields fields() const override {
    return {Held<NetField>::byRules(!unsharesNetwork_ || !refusesVsock_),
            Held<GpuField>::byRules(at(Path() / "dev/dri").devices),
            Held<EditorField>::byEmbedder(), Held<ShellField>::byEmbedder()};
  }
  std::vector<Path> mentionedPaths() const override { return mentioned_; }

private:
  enum class Shows : std::uint8_t { Nothing, ReadOnly, Writable };

  struct Point {
    std::size_t order = 0; ///< Of the mount here, if any: a later one covers all beneath it.
    Shows shows = Shows::Nothing;
    bool devices = false;
    bool executes = false;
    bool hidden = false;
    bool readOnly = false;
    std::optional<bool> noExec;
  };

  Point at(const Path& real) const {
    Point sum;
    points_.walk(real, [&](const Point& here, bool) {
      if (here.order > sum.order)
        std::tie(sum.order, sum.shows, sum.devices) =
            std::tie(here.order, here.shows, here.devices);
      sum.executes |= here.executes;
      sum.hidden |= here.hidden;
      sum.readOnly |= here.readOnly;
      sum.noExec = here.noExec ? here.noExec : sum.noExec;
    });
    return sum;
  }

  Point& point(const std::string& text) {
    const std::optional<Path> path = Path::parse(text);
    if (!path)
      throw Error("'" + printable(text) + "' is not an absolute path");
    return points_[mentioned_.emplace_back(*path)];
  }

  void mount(const std::string& path, Shows shows, bool devices = false) {
    Point& here = point(path);
    here.order = ++mounts_;
    here.shows = shows;
    here.devices = devices;
  }

  void readOption(const Line& line) {
    const std::string& option = line.front();
    const bool mirrors = line.size() == 3 && line[1] == line[2];
    if (option == "--bind" || option == "--ro-bind") {
      // Anything else is a mask or a pin. Both come from where nothing is to be seen.
      if (!mirrors &&
          !(line.size() == 3 && (line[1] == "/dev/null" || line[2].starts_with("/proc/"))))
        throw Error("a bind moves " + printable(line.back()));
      const Shows access = option == "--bind" ? Shows::Writable : Shows::ReadOnly;
      mount(line.back(), mirrors ? access : Shows::Nothing);
    } else if (mirrors && option.starts_with("--dev-bind")) {
      // A device that the sandbox adds of its own accord is no file of the policy's.
      const bool isGpu = option == "--dev-bind-try" && line[1] != "/dev" && isGpuNode(line[1]);
      mount(line.back(), isGpu ? Shows::Nothing : Shows::Writable, true);
    } else if (option == "--tmpfs" || option == "--dev" || option == "--proc" ||
               option == "--perms") {
      mount(line.back(), Shows::Nothing);
    } else if (option == "--ro-bind-try" && line.back().starts_with("/proc/")) {
      return; // The same knobs as before, now read-only.
    } else if (option == "--remount-ro") {
      Shows& shows = point(line.back()).shows;
      shows = std::min(shows, Shows::ReadOnly);
    } else if (option.starts_with("--unshare-")) {
      confined_ = true;
      unsharesNetwork_ |= option == "--unshare-net";
    } else if (option != "--dir" && option != "--symlink" && option != "--cap-drop") {
      throw Error("unknown bubblewrap option " + printable(option));
    }
  }

  bool isGpuNode(const std::string& path) const {
    return std::ranges::count(gpuDevices(host_), path, &Path::text) > 0;
  }

  void readRule(const Line& line) {
    const std::string& word = line.front();
    const bool executes = line.size() > 1 && line[1].starts_with("execute");
    if (word == "handle") {
      limitsRunning_ = executes;
    } else if (word == "allow") {
      point(line.back()).executes |= executes;
    } else if (word == "noexec" || word == "exec") {
      point(line.back()).noExec = word == "noexec";
    } else if (word == "create") {
      mount(line.back(), Shows::Writable);
    } else if (word == "keep" && line.size() == 3) {
      readHold(line[1], line[2]);
    } else if (word == "veto") {
      vetoes_.insert(line.back());
    } else if (word != "scope" && word != "trap" && word != "match") {
      throw Error("unknown Landlock line " + printable(word));
    }
  }

  /// A name that exists is held by its mount, so a `keep` speaks only for one that does not.
  void readHold(const std::string& kind, const std::string& path) {
    Point& here = point(path);
    if (host_.status(mentioned_.back()).kind != FileKind::Absent)
      return;
    if (kind == "noexec")
      here.noExec = true;
    else
      (kind == "hidden" ? here.hidden : here.readOnly) = true;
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
  PathTree<Point> points_;
  std::vector<Path> mentioned_;
  std::set<std::string> vetoes_;
  std::size_t mounts_ = 0;
  bool confined_ = false;
  bool unsharesNetwork_ = false;
  bool refusesVsock_ = false;
  bool limitsRunning_ = false;
};

} // namespace

std::unique_ptr<Enforcement> readLinuxRules(std::string_view bwrap, std::string_view landlock,
                                            std::string_view seccomp, const Host& host) {
  return std::make_unique<LinuxModel>(bwrap, landlock, seccomp, host);
}

} // namespace ral
