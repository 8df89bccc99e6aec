#include "ir/base/wire.h"
#include "lowering/windows/check/access_check.h"
#include "lowering/windows/emit/sha256.h"
#include "lowering/windows/plan/ledger.h"
#include "lowering/windows/plan/stamping.h"
#include "tests/ports/compiled.h"
#include "tests/support/catch.h"

namespace ral::test {
namespace {

using namespace windows;
using Catch::Matchers::StartsWith;

Path at(std::string_view relative) {
  return Path() / "C:/w/p" / relative;
}

/// Keeps explicit ACEs in memory, over the tree of a described host.
struct FakeMachine : Machine {
  explicit FakeMachine(const FileSystem& tree) : files(tree) {}

  std::optional<Security> security(const Path& path) override {
    const FileKind kind = files.status(path).kind;
    if (kind == FileKind::Absent)
      return std::nullopt;
    Dacl dacl = aces.contains(path) ? aces[path] : Dacl{};
    if (!path.isRoot())
      for (const Ace& ace : inheritedFrom(security(path.parent())->dacl, kind == FileKind::Folder))
        dacl.push_back(ace);
    return Security{dacl, labels.contains(path), junctions.contains(path)};
  }
  void addAce(const Path& path, const Ace& ace) override {
    stamped.push_back(path);
    if (keepsAces && std::ranges::count(aces[path], ace) == 0)
      aces[path].push_back(ace);
    if (path == interruptAt)
      throw Error("interrupted");
  }
  void removeAces(const Path& path, const std::string& sid) override {
    if (path == interruptAt)
      throw Error("interrupted");
    std::erase_if(aces[path], [&](const Ace& ace) { return ace.sid == sid; });
    if (aces[path].empty())
      aces.erase(path);
  }
  bool setLowLabel(const Path& folder, bool present) override {
    if (present)
      labels.insert(folder);
    else
      labels.erase(folder);
    return true;
  }
  std::string registerContainer(const std::string& name) override {
    containers.insert(name);
    return packageSid(name, llvmSha256);
  }
  void removeContainer(const std::string& name) override { containers.erase(name); }
  std::string loadLedger() override { return ledger; }
  void saveLedger(const std::string& bytes) override { ledger = bytes; }

  const FileSystem& files;
  std::map<Path, Dacl> aces;
  std::set<Path> labels, junctions;
  std::set<std::string> containers;
  std::string ledger;
  std::vector<Path> stamped;
  std::optional<Path> interruptAt;
  bool keepsAces = true;
};

HostDescription workspace() {
  HostDescription host = smallHost(Target::Windows);
  host.files = {at("keys/deep/id"), at("src/a.c"), at("config"), at("../docs/guide")};
  return host;
}

struct Launches {
  /// Returns the paths that this launch stamped.
  std::vector<Path> launch(const Compiled& policy) {
    machine.stamped.clear();
    identity = prepare(containerOf(fromWire<Plan>(policy.plan.value()), *policy.bound,
                                   foldOf(Target::Windows), llvmSha256),
                       *policy.bound, machine, llvmSha256);
    return machine.stamped;
  }
  std::vector<Path> launch() { return launch(compiled); }

  Mask rightsAt(const Path& path) {
    return grantedToContainer({identity.capabilities.begin(), identity.capabilities.end()},
                              machine.security(path)->dacl);
  }

  Compiled compiled{workspace(),
                    {"[fs: [read: [`cwd ../docs], write: [`cwd .], deny-write: [`cwd config],"
                     " deny: [`cwd keys, `home absent]]]"}};
  FakeMachine machine{compiled.host};
  Identity identity;
  const std::vector<Path> allStamps{at("../docs"), at(""), at("config"), at("src")};
  const Ace ambient{true, 0x03, right::readAndRun, std::string(allApplicationPackages)};
};

} // namespace

TEST_CASE_METHOD(Launches, "first_launch_stamps_and_the_second_changes_nothing") {
  CHECK(launch() == allStamps);
  CHECK(rightsAt(at("src/a.c")) == right::modify);
  CHECK(rightsAt(at("config")) == right::readAndRun);
  CHECK(rightsAt(at("keys/deep/id")) == 0);
  CHECK(machine.labels == std::set{at("src")});
  CHECK(launch().empty());
}

TEST_CASE_METHOD(Launches, "stamp_is_skipped_only_if_recorded_and_present") {
  SECTION("its ACE was lost") {
    launch();
    machine.aces.erase(at("config"));
    CHECK(launch() == std::vector{at("config")});
  }
  SECTION("its propagation was cut short") {
    machine.interruptAt = at("src");
    CHECK_THROWS_WITH(launch(), "interrupted");
    machine.interruptAt.reset();
    CHECK_THAT(launch(), Catch::Matchers::VectorContains(at("src")));
  }
  SECTION("the ledger is damaged") {
    launch();
    machine.ledger.resize(machine.ledger.size() / 2);
    CHECK(launch() == allStamps);
  }
  CHECK(launch().empty());
}

TEST_CASE_METHOD(Launches, "folder_open_to_every_container_is_not_stamped") {
  machine.aces[at("../docs")] = {ambient};
  CHECK(launch() == std::vector(allStamps.begin() + 1, allStamps.end()));
}

TEST_CASE_METHOD(Launches, "stamps_of_a_wider_policy_give_a_narrower_one_nothing") {
  launch(Compiled(workspace(), {"[fs: [write: [`cwd .]]]"}));
  CHECK(rightsAt(at("keys/deep/id")) == right::modify);
  const std::string widerPackage = identity.package;
  launch();
  CHECK(rightsAt(at("keys/deep/id")) == 0);
  CHECK(identity.package != widerPackage);
}

TEST_CASE_METHOD(Launches, "exclusion_that_would_not_hold_stops_the_launch") {
  launch();
  const Ace carried = machine.aces[at("src")].front();
  std::string culprit;
  SECTION("a file moved there with its stamp") {
    machine.aces[at("keys/deep/id")] = {carried};
    culprit = R"(C:\w\p\keys\deep\id)";
  }
  SECTION("an ambient grant") {
    machine.aces[at("keys")] = {ambient};
    culprit = R"(C:\w\p\keys)";
  }
  SECTION("an ambient grant that an absent name would inherit") {
    machine.aces[Path() / "C:/Users"] = {ambient};
    culprit = R"(C:\Users\me\absent)";
  }
  SECTION("writing, where only writing is excluded") {
    machine.aces[at("config")].push_back(ambient);
    CHECK_NOTHROW(launch());
    machine.aces[at("config")].push_back(carried);
    culprit = R"(C:\w\p\config)";
  }
  CHECK_THROWS_WITH(launch(), StartsWith(culprit + " is excluded"));
}

TEST_CASE_METHOD(Launches, "junction_at_an_allowance_stops_the_launch_before_any_stamp") {
  machine.junctions.insert(at(""));
  CHECK_THROWS_WITH(launch(), StartsWith(R"(C:\w\p is a link now)"));
  CHECK(machine.stamped.empty());
}

TEST_CASE_METHOD(Launches, "volume_that_drops_aces_stops_the_launch") {
  machine.keepsAces = false;
  CHECK_THROWS_WITH(launch(), Catch::Matchers::EndsWith("does not keep permissions"));
}

TEST_CASE_METHOD(Launches, "removing_stamps_restores_the_machine") {
  machine.aces[at("src")] = {{true, 0x03, right::all, "S-1-5-18"}};
  SECTION("without a label of its own") {}
  SECTION("with a label of its own") {
    machine.labels.insert(at("src"));
  }
  const auto aces = machine.aces;
  const auto labels = machine.labels;
  launch();
  machine.interruptAt = at("config");
  CHECK(removeStamps(machine, llvmSha256) == std::vector<std::string>{"interrupted"});
  machine.interruptAt.reset();
  CHECK(removeStamps(machine, llvmSha256).empty());
  CHECK((machine.aces == aces && machine.labels == labels && machine.containers.empty()));
  CHECK(decodeLedger(machine.ledger) == Ledger{});
}

} // namespace ral::test
