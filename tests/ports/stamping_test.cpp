#include "ir/base/wire.h"
#include "lowering/windows/check/access_check.h"
#include "lowering/windows/emit/listing.h"
#include "lowering/windows/emit/sha256.h"
#include "lowering/windows/plan/ledger.h"
#include "lowering/windows/plan/stamping.h"
#include "tests/ports/compiled.h"
#include "tests/ports/random_stack.h"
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
        if (!unrelated.contains(path) &&
            !(sealed.contains(path) && ace.sid.starts_with(namedCapabilities)))
          dacl.push_back(ace);
    return Security{dacl, !sealed.contains(path) && !unrelated.contains(path),
                    labels.contains(path), junctions.contains(path)};
  }
  bool mayChange(const Path& path) override { return !foreign.contains(path); }
  void addAce(const Path& path, const Ace& ace) override {
    REQUIRE(mayChange(path));
    (ace.mask == right::examine ? examined : stamped).push_back(path);
    if (keepsAces && std::ranges::count(aces[path], ace) == 0)
      aces[path].push_back(ace);
    if (path == interruptAt)
      throw Error("interrupted");
  }
  void removeAces(const Path& path, const Ace& like) override {
    if (path == interruptAt)
      throw Error("interrupted");
    std::erase_if(aces[path], [&](const Ace& ace) { return ace.sid == like.sid; });
    if (aces[path].empty())
      aces.erase(path);
  }
  void seal(const Path& path) override { sealed.insert(path); }
  void unseal(const Path& path) override { sealed.erase(path); }
  bool removeLabel(const Path& folder) override { return labels.erase(folder) > 0; }
  std::string registerContainer(const std::string& name) override {
    containers.insert(name);
    return packageSid(name, llvmSha256);
  }
  void removeContainer(const std::string& name) override { containers.erase(name); }
  std::string loadLedger() override { return ledger; }
  void saveLedger(const std::string& bytes) override { ledger = bytes; }

  const FileSystem& files;
  std::map<Path, Dacl> aces;
  std::set<Path> labels, junctions, sealed;
  std::set<Path> unrelated; ///< These inherit nothing.
  std::set<Path> foreign;   ///< Only an administrator may change these.
  std::set<std::string> containers;
  std::string ledger;
  std::vector<Path> stamped, examined;
  std::optional<Path> interruptAt;
  bool keepsAces = true;
};

HostDescription workspace() {
  HostDescription host = smallHost(Target::Windows);
  host.files = {at("keys/deep/id"),
                at("src/a.c"),
                at("config"),
                at("../docs/guide"),
                at("out/deep/agent.ralx"),
                Path() / "C:/Program Files/nodejs/node.exe"};
  return host;
}

struct Launches {
  /// Returns the paths that this launch stamped for reading or writing.
  std::vector<Path> launch(const Compiled& policy, const std::vector<Path>& ownFiles = {}) {
    machine.stamped.clear();
    const Fold fold = foldOf(Target::Windows);
    const BoundPolicy bound(*policy.projection, policy.host, fold, ownFiles);
    container = containerOf(fromWire<Plan>(policy.plan.value()), bound, fold, llvmSha256);
    identity = prepare(container, bound, program, machine, llvmSha256);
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
  const Compiled project{workspace(), {"[fs: [write: [`cwd .]]]"}};
  Path program = Path() / "C:/Windows/System32/cmd.exe";
  Container container;
  Identity identity;
  const std::vector<Path> allStamps{at("../docs"), at(""), at("config"), at("out"), at("src")};
  const Ace ambient{true, 0x03, right::readAndRun, std::string(allApplicationPackages)};
};

} // namespace

TEST_CASE_METHOD(Launches, "first_launch_stamps_and_the_second_changes_nothing") {
  CHECK(launch() == allStamps);
  CHECK(rightsAt(at("src/a.c")) == right::modify);
  CHECK(rightsAt(at("config")) == right::readAndRun);
  CHECK(rightsAt(at("keys/deep/id")) == 0);
  CHECK(machine.labels.empty());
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
  launch(project);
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

TEST_CASE_METHOD(Launches, "folders_above_an_allowance_show_only_their_attributes") {
  const Path root = Path() / "C:";
  machine.foreign = {root};
  launch(project);
  CHECK(machine.examined == std::vector{at("..")});
  CHECK(rightsAt(at("..")) == right::examine);
  CHECK((rightsAt(root) | rightsAt(at("../docs"))) == 0);
  // An administrator makes the other, and keeps the record of it.
  machine.aces[root] = {container.ways.front().ace(llvmSha256)};
  launch(project);
  CHECK(rightsAt(root) == right::examine);
  CHECK(machine.examined.size() == 1);
}

TEST_CASE_METHOD(Launches, "program_that_its_installer_closed_is_opened_or_refused") {
  const Path folder = Path() / "C:/Program Files/nodejs";
  machine.aces[folder.parent()] = {ambient};
  machine.unrelated = machine.foreign = {folder};
  CHECK_NOTHROW(launch());
  program = folder / "node.exe";
  CHECK_THROWS_WITH(launch(), Catch::Matchers::EndsWith("`ralrun --prepare` as an administrator"));
  machine.foreign.clear();
  CHECK(launch() == std::vector{folder});
  machine.foreign = {folder};
  machine.ledger.clear();
  launch();
  CHECK(rightsAt(program) == right::readAndRun);
}

TEST_CASE_METHOD(Launches, "artifact_in_the_project_is_sealed_and_its_folder_stays_writable") {
  const Path artifact = at("out/deep/agent.ralx");
  launch(project);
  launch(project, {artifact});
  CHECK(rightsAt(artifact) == right::readAndRun);
  CHECK(rightsAt(artifact.parent()) == right::modify);
  CHECK(pinsOf(container.carving) == std::vector{at(""), at("out"), at("out/deep"), artifact});
  CHECK(launch(project, {artifact}).empty());

  SECTION("a policy that does not protect it still writes it, and gives the first nothing") {
    launch(project);
    CHECK(rightsAt(artifact) == right::modify);
  }
  SECTION("the host replaces it") {
    machine.sealed.clear();
    machine.aces.erase(artifact);
  }
  launch(project, {artifact});
  CHECK(rightsAt(artifact) == right::readAndRun);
  CHECK(removeStamps(machine, llvmSha256).empty());
  CHECK((machine.sealed.empty() && machine.aces.empty()));
}

TEST_CASE_METHOD(Launches, "nothing_can_be_put_beside_a_launcher_in_the_project") {
  launch(project, {at("src/ralrun.exe")});
  CHECK((rightsAt(at("src")) & right::anyChange) == 0);
  CHECK(rightsAt(at("src/a.c")) == right::modify);
}

TEST_CASE_METHOD(Launches, "faults_in_a_seal_are_caught") {
  Compiled sealing(workspace(), {"[fs: [write: [`cwd .]]]"});
  sealing.bound.emplace(*sealing.projection, sealing.host, foldOf(Target::Windows),
                        std::vector{at("out/deep/agent.ralx")});
  sealing.text = listingOf(fromWire<Plan>(*sealing.plan), *sealing.bound);
  CHECK(sealing.disagreements(sealing.text).empty());
  CHECK_THAT(
      sealing.disagreements(sealing.without({"seal "})),
      Catch::Matchers::VectorContains<std::string>(R"(leak: write C:\w\p\out\deep\agent.ralx)"));
  CHECK_THROWS_AS(sealing.disagreements(sealing.without({"pin ", "deep"})), Error);
}

TEST_CASE_METHOD(Launches, "labels_in_the_ledger_of_release_0_1_are_taken_back") {
  machine.labels = {at("src"), at("out")};
  machine.ledger = encodeLedger({.labels = {{at("src"), true}}});
  machine.ledger.resize(machine.ledger.size() - toWire(std::vector<Path>{}).size());
  launch();
  CHECK(machine.labels == std::set{at("out")});
}

TEST_CASE_METHOD(Launches, "container_of_a_fresh_home_is_forgotten") {
  launch();
  retire(container.name, at("src"), machine);
  const Ledger ledger = decodeLedger(machine.ledger);
  CHECK((machine.containers.empty() && ledger.containers.empty()));
  CHECK(!ledger.stamps.contains({at("src"), StampKind::ReadWrite, true}));
  CHECK(ledger.stamps.contains({at("out"), StampKind::ReadWrite, true}));
}

// Launches that protect different files follow one another on one machine.
TEST_CASE("random_stacks_with_every_field_hold_on_a_simulated_machine") {
  const Fold fold = foldOf(Target::Windows);
  unsigned seals = 0;
  unsigned writes = 0;
  for (unsigned seed = 0; seed < 150; ++seed) {
    RandomStack stack(Target::Windows, seed);
    const std::vector<Path> files = stack.host.programs;
    stack.host.files.push_back(stack.host.cwd / (seed % 2 == 0 ? ".envrc" : ".idea/a"));
    std::string fields = seed % 3 == 0 ? "fs: [write: [`cwd ., `scratch .]], " : "";
    unsigned bits = seed / 3;
    for (const char* field : {"guard: `project, ", "home: `own, ", "env: [deny: [A*]], ",
                              "limits: [time: 1m, memory: 1GB, processes: 9], "}) {
      fields += bits % 2 == 1 ? field : "";
      bits /= 2;
    }
    if (seed % 3 == 0)
      stack.profiles.clear();
    stack.profiles.push_back("[" + fields + "gpu: `withheld]");
    const Compiled compiled(stack.host, stack.profiles);
    if (!compiled.plan || !needsContainer(compiled.bound->policy()))
      continue;
    const auto plan = fromWire<Plan>(*compiled.plan);
    FakeMachine machine(compiled.host);
    for (unsigned round = 0; round < 3; ++round) {
      const Path& own = files[(seed + round) % files.size()];
      const BoundPolicy bound(*compiled.projection, compiled.host, fold,
                              {round == 1 ? own.parent() : own});
      const std::string text = listingOf(plan, bound);
      CAPTURE(seed, round, stack.profiles, text);
      const auto model = compiled.lowering.readBack({text}, compiled.host);
      for (const Disagreement& each :
           verify(*model, bound, compiled.lowering.fidelity(bound)).disagreements)
        FAIL(each.request);

      const Container container = containerOf(plan, bound, fold, llvmSha256);
      const Identity identity = prepare(container, bound, files.front(), machine, llvmSha256);
      seals += container.carving.seals.size();
      for (const Path& file : files) {
        if (!stack.host.cwd.contains(file))
          continue;
        CAPTURE(file.text());
        const Mask rights =
            grantedToContainer({identity.capabilities.begin(), identity.capabilities.end()},
                               machine.security(file)->dacl);
        const bool writable = (rights & right::anyChange) != 0;
        REQUIRE(writable == model->permits(Operation::Write, file));
        REQUIRE(((rights & right::readData) != 0) == model->permits(Operation::Read, file));
        REQUIRE((!writable || bound.judge().permits(Operation::Write, file)));
        writes += writable ? 1 : 0;
      }
    }
  }
  CHECK(seals > 100);
  CHECK(writes > 100);
}

TEST_CASE_METHOD(Launches, "removing_stamps_restores_the_machine") {
  machine.aces[at("src")] = {{true, 0x03, right::all, "S-1-5-18"}};
  const auto aces = machine.aces;
  launch();
  machine.interruptAt = at("config");
  CHECK(removeStamps(machine, llvmSha256) == std::vector<std::string>{"interrupted"});
  machine.interruptAt.reset();
  CHECK(removeStamps(machine, llvmSha256).empty());
  CHECK((machine.aces == aces && machine.containers.empty()));
  CHECK(decodeLedger(machine.ledger) == Ledger{});
}

} // namespace ral::test
