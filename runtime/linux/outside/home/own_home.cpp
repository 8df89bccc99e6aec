#include "runtime/linux/outside/home/own_home.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "runtime/linux/supervisor/loose_spelling.h"
#include "runtime/posix/folder_tree.h"
#include "runtime/posix/home_furniture.h"

#include <set>
#include <unistd.h>

namespace ral {
namespace {

using Kind = OwnPoint::Kind;

/// The bytes of the file `points` that launches lock. `SharedMounts` has 0, and those from 2^32 on.
constexpr off_t runsWithMounts = 1, runsWithoutMounts = 2;
constexpr int mostAttempts = 100;

/// An overlay hides from the supervisor that its volume takes `.ENV` for `.env`.
bool wouldBlurExclusion(const Overlay& overlay, const Supervision& supervision) {
  const auto liesInside = [&](const SupervisedName& name) {
    return name.kind == SupervisedName::Kind::Hidden &&
           (overlay.lower.contains(name.path) ||
            (name.pattern && name.path.contains(overlay.lower)));
  };
  return std::ranges::any_of(supervision.names, liesInside) && foldsCase(overlay.lower / "entry");
}

std::optional<Path> homeInUserDatabase() {
  const std::string table = readFileAt(AT_FDCWD, "/etc/passwd");
  const std::string user = ':' + std::to_string(geteuid()) + ':';
  for (const std::string_view line : split(table, '\n')) {
    const std::size_t id = line.find(':', line.find(':') + 1);
    if (id == std::string_view::npos || !line.substr(id).starts_with(user))
      continue;
    const std::string_view before = line.substr(0, line.rfind(':'));
    return Path::parse(before.substr(before.rfind(':') + 1));
  }
  return std::nullopt;
}

/// A kind's letter and a place, then `=` and a link's text, each ended by a NUL.
std::string encoded(const std::vector<OwnPoint>& points) {
  std::string bytes;
  for (const OwnPoint& point : points)
    if (point.kind != Kind::Seed && point.kind != Kind::Vacant)
      bytes += static_cast<char>(point.kind) + point.place.text() + '\0' + '=' + point.text + '\0';
  return bytes;
}

std::vector<OwnPoint> decoded(std::string_view bytes) {
  std::vector<OwnPoint> points;
  const std::vector<std::string_view> fields = split(bytes, '\0');
  for (std::size_t at = 0; at + 1 < fields.size(); at += 2)
    if (const std::optional<Path> place = Path::fromNormal(fields[at].substr(1)))
      points.push_back(
          {static_cast<Kind>(fields[at].front()), *place, std::string(fields[at + 1].substr(1))});
  return points;
}

} // namespace

OwnHome::OwnHome(const BoundPolicy& bound, const std::optional<Path>& named, bool keeps,
                 LayoutRequest& request)
    : bound_(bound), isNamed_(named),
      state_(keeps ? openOwnHome(bound.policy(), bound.resolver(), named) : std::nullopt) {
  if (homeKindOf(bound.policy()) != HomeField::Kind::Host)
    request.listedHome = homeInUserDatabase();
  if (state_) {
    request.state = state_->path();
    registry_ = Descriptor(
        check(openat(state_->fd(), "points", O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600),
              "open the list of mount points in", state_->path().text()));
    awaitTurn(registry_);
  }
  shared_.emplace(state_ ? &*state_ : nullptr, registry_.get());
}

/// Returns whether no other launch is running.
bool OwnHome::enrol(bool mounts) {
  const bool alone = !lockOfAnother(registry_.get(), runsWithMounts, 2);
  // With no mounts, nothing keeps a command from removing the other's mount points.
  if (!alone && lockOfAnother(registry_.get(), mounts ? runsWithoutMounts : runsWithMounts, 1))
    throw Error("the landlock engine and another cannot use one own home at the same time\n  wait "
                "for the other launch to end, or give this one a folder with --state");
  tryLock(registry_, mounts ? runsWithMounts : runsWithoutMounts, F_RDLCK);
  if (alone)
    state_->pruneByAge("tmp", time(nullptr));
  return alone;
}

/// Lists `points` along with those of the running launches, and clears away those of earlier ones.
/// Returns the mount points that one of the running launches may lack.
std::vector<Path> OwnHome::record(const std::vector<OwnPoint>& points, bool alone) {
  const std::string mine = encoded(points);
  check(lseek(registry_.get(), 0, SEEK_SET), "read the list of mount points");
  const std::string listed = readAll(registry_.get(), "the list of mount points");
  if (listed.empty())
    furnish(state_->fd(), firstPoints());
  else if (listed == mine)
    return {};

  std::vector<OwnPoint> all = points;
  std::vector<Path> places;
  for (OwnPoint& earlier : decoded(listed)) {
    if (std::ranges::find(all, earlier) != all.end())
      continue;
    if (alone)
      clearAway(state_->fd(), earlier);
    else
      all.push_back(std::move(earlier));
  }
  const std::string bytes = encoded(all);
  if (pwrite(registry_.get(), bytes.data(), bytes.size(), 0) != std::ssize(bytes) ||
      ftruncate(registry_.get(), std::ssize(bytes)) != 0)
    failSystem("write the list of mount points in", state_->path().text());
  for (const OwnPoint& point : all)
    if (!alone &&
        (point.kind == Kind::Way || point.kind == Kind::Folder || point.kind == Kind::File))
      places.push_back(point.place);
  return places;
}

bool OwnHome::prepare(Layout& layout, LayoutRequest& request) {
  trees_.clear();
  std::vector<Overlay> overlays;
  for (const Mount& mount : layout.mounts)
    if (mount.copy == Mount::Copy::Top)
      overlays.push_back({mount.at, Path() / "copies" / storedName(mount.at, mount.at.text())});
  std::vector<OwnPoint>& points = layout.ownPoints;
  std::set<Path> pinned; // A launch's own mounts hold their points, but not the ways to them.
  if (state_) {
    const bool alone = enrol(true);
    if (!alone) // Another launch may have just made the allowance, and mounted it there.
      std::erase_if(points, [](const OwnPoint& point) { return point.kind == Kind::Vacant; });
    const std::vector<Path> disputed = record(points, alone);
    if (!request.stages && isNamed_ && !disputed.empty())
      throw Error("another stack is using --state " + printable(state_->path().text()) +
                  ", and here the two cannot be kept apart\n  wait for it to end");
    pinned.insert(disputed.begin(), disputed.end());
    for (const OwnPoint& point : points)
      if (point.kind == Kind::Way)
        pinned.insert(point.place);
    furnish(state_->fd(), points);
  }
  const bool stagesNoExec =
      request.engine == Engine::Bwrap && std::ranges::any_of(layout.mounts, &Mount::noExec);
  if (!request.stages || (!state_ && overlays.empty() && !stagesNoExec))
    return true;

  const std::size_t uncopied = request.uncopied.size();
  for (int attempt = 1; trees_.empty(); ++attempt) {
    bool held = true;
    request.stages = shared_->visit([&] {
      for (const Path& place : pinned)
        held = held &&
               (shared_->pin(place) || std::ranges::count(points, place, &OwnPoint::place) == 0);
      if (!held)
        return;
      for (const Overlay& overlay : overlays)
        if (!trees_.emplace_back(wouldBlurExclusion(overlay, layout.supervision)
                                     ? Descriptor()
                                     : shared_->mountOf(overlay)))
          request.uncopied.push_back(overlay.lower);
      if (state_)
        trees_.push_back(shared_->pins());
    });
    if (held)
      break;
    if (attempt == mostAttempts)
      throw Error("a running command keeps changing the mount points in " +
                  printable(state_->path().text()));
    furnish(state_->fd(), points);
  }
  for (const Overlay& overlay : overlays)
    layout.staged.push_back(overlay.lower);
  if (state_)
    layout.staged.push_back(layout.pins.emplace(state_->path() / "pins"));
  return request.stages && request.uncopied.size() == uncopied;
}

std::vector<int> OwnHome::descriptors() const {
  std::vector<int> all;
  all.reserve(trees_.size() + 3);
  for (const Descriptor& tree : trees_)
    all.push_back(tree.get());
  if (state_)
    all.insert(all.end(), {registry_.get(), state_->lock().get()});
  shared_->addHandles(all);
  return all;
}

Path OwnHome::prepareWithoutMounts(const Path& scratch) {
  const std::vector<OwnPoint> points = pointsWithoutMounts(bound_);
  if (state_) {
    record(points, enrol(false));
    furnish(state_->fd(), points);
    return state_->path();
  }
  const Descriptor folder = openFolder(AT_FDCWD, scratch.text());
  furnish(check(folder.get(), "open", scratch.text()), firstPoints());
  furnish(folder.get(), points);
  return scratch;
}

void OwnHome::leave() {
  if (state_)
    unlockAll(registry_);
  shared_.reset(); // Whoever is last to close the namespace waits for it to be taken apart.
}

void OwnHome::finishSetUp() {
  trees_.clear();
  shared_->letGo();
  if (state_)
    endTurn(registry_);
}

} // namespace ral
