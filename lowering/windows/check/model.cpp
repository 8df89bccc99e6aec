#include "lowering/windows/check/model.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "lowering/windows/check/access_check.h"
#include "lowering/windows/emit/listing.h"

#include <llvm/ADT/StringRef.h>

#include <map>

namespace ral::windows {
namespace {

constexpr std::string_view everyone = "S-1-1-0";
constexpr std::string_view internetClient = "S-1-15-3-1";
constexpr std::string_view privateNetwork = "S-1-15-3-3";

/// The words of one line, taken from the left.
class Words {
public:
  explicit Words(std::string_view line) : rest_(line) {}

  std::string word() {
    const auto [first, rest] = rest_.split(' ');
    rest_ = rest;
    return first.str();
  }
  template <class Number>
  Number number() {
    Number value = 0;
    if (const std::string text = word(); llvm::StringRef(text).getAsInteger(0, value))
      throw Error("the plan has '" + printable(text) + "' where a number belongs");
    return value;
  }
  Ace ace(bool allows) {
    const auto mask = number<Mask>();
    const auto flags = number<std::uint8_t>();
    return {allows, flags, mask, word()};
  }
  Path path() const { return listedPath(rest_); }

private:
  llvm::StringRef rest_;
};

struct Descriptor {
  Dacl dacl;
  bool sealed = false;

  void inherit(const Descriptor& parent, bool folder) {
    for (Ace& ace : inheritedFrom(parent.dacl, folder))
      if (!sealed || !ace.sid.starts_with(namedCapabilities))
        dacl.push_back(std::move(ace));
  }
};

class Model : public Enforcement {
public:
  Model(std::string_view listing, const FileSystem& files) : files_(files) {
    for (const std::string_view line : split(listing, '\n'))
      read(Words(line));
    if (contained_ == uncontained_)
      throw Error("the plan does not say whether it has a container");
    if (token_.contains(internetClient) != token_.contains(privateNetwork))
      throw Error("the plan opens only a part of the network");
    for (const auto& [path, descriptor] : explicit_)
      if (descriptor.sealed)
        requirePinned(path);
  }

  bool permits(Operation operation, const Path& real) const override {
    if (uncontained_)
      return true;
    const auto [nearest, exists, folder] = descend(real);
    // A file that the host lacks stands for any that could be there, with only what it inherits.
    const Dacl dacl = exists || !folder ? nearest.dacl : inheritedFrom(nearest.dacl, false);
    constexpr std::array<Mask, 3> wanted{right::readData, right::writeData, right::execute};
    return (granted(dacl) & wanted[static_cast<std::size_t>(operation)]) != 0;
  }

  HeldFields fields() const override {
    return {Held<NetField>::byRules(uncontained_ || token_.contains(internetClient)),
            Held<GpuField>::never(),
            Held<HomeField>::byLauncher(),
            Held<EditorField>::byEmbedder(),
            Held<ShellField>::byEmbedder(),
            Held<EnvField>::byLauncher(),
            Held<LimitsField>::byRules(
                [this](std::string_view amount) { return limits_.permits(amount); })};
  }

  std::vector<Path> mentionedPaths() const override {
    std::vector<Path> paths;
    paths.reserve(explicit_.size());
    for (const auto& entry : explicit_)
      paths.push_back(entry.first);
    return paths;
  }

private:
  void read(Words line) {
    const std::string keyword = line.word();
    if (keyword == "uncontained") {
      uncontained_ = true;
    } else if (keyword == "container" || keyword == "capability") {
      contained_ = contained_ || keyword == "container";
      token_.insert(line.word());
    } else if (keyword == "ambient") {
      explicit_[line.path()].dacl.push_back(
          {true, wholeTree, right::readAndRun, std::string(allApplicationPackages)});
    } else if (keyword == "allow" || keyword == "deny") {
      Ace ace = line.ace(keyword == "allow");
      explicit_[line.path()].dacl.push_back(std::move(ace));
    } else if (keyword == "seal") {
      explicit_[line.path()].sealed = true;
    } else if (keyword == "pin") {
      pins_.insert(line.path());
    } else if (keyword == "job") {
      const std::string limit = line.word();
      for (const Resource resource : allResources)
        if (limit == nameOf(resource))
          limits_[resource] = Limit{line.number<std::uint64_t>()};
    } else if (keyword != "absent" && keyword != "check") {
      throw Error("the plan has an unknown line '" + printable(keyword) + "'");
    }
  }

  /// Whoever may move a folder above a seal may put another file at the sealed name.
  void requirePinned(const Path& sealed) const {
    for (Path above = sealed.parent(); !above.isRoot(); above = above.parent())
      if ((granted(descend(above).descriptor.dacl) & right::remove) != 0 && !pins_.contains(above))
        throw Error("the plan lets " + printable(above.native(Target::Windows)) +
                    " be moved, with a seal beneath it");
  }

  /// The last object that exists on the way to a path.
  struct Nearest {
    Descriptor descriptor;
    bool isPathItself = true;
    bool folder = true;
  };

  Nearest descend(const Path& real) const {
    Nearest nearest{{.dacl = {{true, wholeTree, right::all, std::string(everyone)}}}};
    Path path;
    for (const std::string_view name : real.components()) {
      path = path / name;
      const FileKind kind = nearest.folder ? files_.status(path).kind : FileKind::Absent;
      if (kind == FileKind::Absent) {
        nearest.isPathItself = false;
        break;
      }
      const auto found = explicit_.find(path);
      Descriptor descriptor = found == explicit_.end() ? Descriptor{} : found->second;
      nearest.folder = kind == FileKind::Folder;
      descriptor.inherit(nearest.descriptor, nearest.folder);
      nearest.descriptor = std::move(descriptor);
    }
    return nearest;
  }

  Mask granted(const Dacl& dacl) const {
    return grantedTo(user_, dacl) & grantedToContainer(token_, dacl);
  }

  const FileSystem& files_;
  const Sids user_{std::string(everyone)};
  Sids token_{std::string(allApplicationPackages), std::string(allRestrictedPackages)};
  bool contained_ = false;
  bool uncontained_ = false;
  std::map<Path, Descriptor> explicit_;
  std::set<Path> pins_;
  LimitsField limits_;
};

} // namespace

std::unique_ptr<Enforcement> modelOf(std::string_view listing, const FileSystem& files) {
  return std::make_unique<Model>(listing, files);
}

} // namespace ral::windows
