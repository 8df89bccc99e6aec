// Small stacks with known answers. Each is put to the evaluator as well as to the product.
#include "lowering/audit/audit.h"
#include "tests/laws/compiled.h"
#include "tests/support/catch.h"

namespace ral::laws {
namespace {

using enum oracle::Action;
using oracle::Exec;
using oracle::Fs;
using oracle::Paths;
using oracle::Program;
using oracle::Stack;
using Kind = oracle::Node::Kind;

Program file(std::string path) {
  return {Program::Shape::File, std::move(path)};
}
Program dir(std::string path) {
  return {Program::Shape::Dir, std::move(path)};
}
Program name(std::string text) {
  return {Program::Shape::Name, std::move(text)};
}

struct Machine {
  oracle::World world{.searchPath = {"/usr/bin"}, .floor = {"/usr"}};

  Machine() {
    for (const char* program : {"/usr/bin/git", "/usr/bin/ls", "/x/tool", "/opt/t", "/opt/other",
                                "/home/user/.cargo/bin/cargo"})
      world.add(program, Kind::Program);
    for (const char* folder : {"/a/b/c", "/w/a", "/w/b", "/w/p", "/home/user/.ssh", "/work"})
      world.add(folder, Kind::Folder);
  }

  bool permits(const Stack& stack, oracle::Action action, const std::string& path) const {
    const oracle::Bits evidence = Compiled(stack, world).evidence(action, path);
    CAPTURE(path);
    CHECK(evidence == oracle::Evaluator(stack, world).evidence(action, path));
    return evidence.permitted();
  }

  bool confines(const Stack& stack) const { return Compiled(stack, world).policy().confines(); }

  Paths deputies(const Stack& stack) const {
    Paths folders;
    for (const DeputyFinding& finding : audit(Compiled(stack, world).bound()).deputies)
      folders.push_back(finding.folder.text());
    return folders;
  }
};

} // namespace

TEST_CASE_METHOD(Machine, "an_excluded_folder_beats_an_allowed_file_in_it") {
  Stack stack{.base = {.exec = Exec{.allow = {file("/x/tool")}}}};
  CHECK(permits(stack, Run, "/x/tool"));
  stack.base.exec = Exec{.allow = {file("/x/tool")}, .deny = {dir("/x")}};
  CHECK_FALSE(permits(stack, Run, "/x/tool"));
}

TEST_CASE_METHOD(Machine, "an_exclusion_beats_a_deeper_allowance_in_a_later_layer") {
  const Stack stack{.base = {.fs = Fs{.read = {"/a"}, .deny = {"/a/b"}}},
                    .restrictions = {{.fs = Fs{.read = {"/a/b/c"}}}}};
  CHECK_FALSE(permits(stack, Read, "/a/b/c/f"));
  CHECK(Compiled(stack, world).evidence(Read, "/a/b/c/f") == oracle::Bits{true, true});
}

TEST_CASE_METHOD(Machine, "dangerous_extended_by_an_allowance_runs_anything_with_no_sandbox") {
  const Stack stack{.extension = {{.exec = Exec{.allow = {name("git")}}}}};
  CHECK(permits(stack, Run, "/usr/bin/ls"));
  CHECK_FALSE(confines(stack));
}

TEST_CASE_METHOD(Machine, "dangerous_extended_by_an_exclusion_writes_everything_else") {
  const Stack stack{.extension = {{.fs = Fs{.deny = {"/home/user/.ssh"}}}}};
  CHECK(permits(stack, Write, "/home/user/notes"));
  CHECK_FALSE(permits(stack, Read, "/home/user/.ssh/key"));
  CHECK(confines(stack));
}

TEST_CASE_METHOD(Machine, "a_restriction_on_reading_keeps_the_tools_that_the_base_runs") {
  const Stack stack{.base = {.exec = Exec{.allow = {dir("/home/user/.cargo/bin")}}},
                    .restrictions = {{.fs = Fs{.read = {"/work"}}}}};
  CHECK(permits(stack, Run, "/home/user/.cargo/bin/cargo"));
  CHECK_FALSE(permits(stack, Read, "/home/user/.cargo/credentials"));
}

TEST_CASE_METHOD(Machine, "a_later_layer_that_runs_adds_nothing_to_an_earlier_ones_reads") {
  const Stack stack{.base = {.fs = Fs{}},
                    .restrictions = {{.exec = Exec{.allow = {file("/opt/t")}}}}};
  CHECK_FALSE(permits(stack, Run, "/opt/t"));
  CHECK(Compiled(stack, world).decide(Run, "/opt/t").missing == Operation::Read);
}

TEST_CASE_METHOD(Machine, "a_later_layer_reads_what_an_earlier_one_runs") {
  const Stack stack{.base = {.exec = Exec{.allow = {file("/opt/t")}}},
                    .restrictions = {{.fs = Fs{}}}};
  CHECK(permits(stack, Run, "/opt/t"));
  CHECK_FALSE(permits(stack, Read, "/opt/other"));
}

TEST_CASE_METHOD(Machine, "extension_unites_verbs") {
  const Stack stack{.base = {.editor = {{"read"}}}, .extension = {{.editor = {{"write"}}}}};
  CHECK(Compiled(stack, world).policy().field<EditorField>().spell() == "[`read, `write]");
}

TEST_CASE_METHOD(Machine, "every_writable_island_in_a_runnable_folder_is_a_deputy_finding") {
  const Stack stack{
      .base = {.fs = Fs{.write = {"/w/a", "/w/b"}}, .exec = Exec{.allow = {dir("/w")}}}};
  CHECK(deputies(stack) == Paths{"/w/a", "/w/b"});
}

TEST_CASE_METHOD(Machine, "a_writable_folder_that_is_excluded_from_running_is_no_deputy_finding") {
  const Stack stack{.base = {.fs = Fs{.write = {"/w/p"}},
                             .exec = Exec{.allow = {dir("/w")}, .deny = {dir("/w/p")}}}};
  CHECK(deputies(stack).empty());
}

TEST_CASE_METHOD(Machine, "an_axis_that_denotes_everything_does_not_restrict") {
  CHECK_FALSE(confines({.base = {.fs = Fs{.write = {"/"}}, .shell = oracle::shellVerbs}}));
  CHECK(confines({.base = {.fs = Fs{.read = {"/"}}}}));
  CHECK(confines({.base = {.fs = Fs{.write = {"/"}, .denyWrite = {"/a"}}}}));
}

TEST_CASE_METHOD(Machine, "the_floor_is_only_read_and_only_an_exclusion_removes_it") {
  const Stack empty{.base = {.fs = Fs{}, .exec = Exec{}}};
  CHECK(permits(empty, Read, "/usr/bin/ls"));
  CHECK_FALSE(permits(empty, Write, "/usr/bin/ls"));
  CHECK_FALSE(permits(empty, Run, "/usr/bin/ls"));
  CHECK_FALSE(permits({.base = {.fs = Fs{.deny = {"/usr/bin/ls"}}}}, Read, "/usr/bin/ls"));
}

TEST_CASE_METHOD(Machine, "an_allowance_keeps_the_target_that_it_had_at_freezing") {
  world.add("/link", Kind::Link, "/w/a");
  Compiled compiled({.base = {.fs = Fs{.read = {"/link"}}}}, world);
  world.add("/link", Kind::Link, "/w/b");
  compiled.launchIn(world);
  CHECK(compiled.permits(Read, "/w/a/f"));
  CHECK_FALSE(compiled.permits(Read, "/w/b/f"));
}

TEST_CASE_METHOD(Machine, "an_exclusion_holds_its_position_and_its_old_and_new_targets") {
  world.add("/link", Kind::Link, "/w/a");
  Compiled compiled({.base = {.fs = Fs{.read = {"/"}, .deny = {"/link"}}}}, world);
  world.add("/link", Kind::Link, "/w/b");
  compiled.launchIn(world);
  CHECK_FALSE(compiled.permits(Read, "/w/a/f"));
  CHECK_FALSE(compiled.permits(Read, "/w/b/f"));
  CHECK(compiled.permits(Read, "/w/p/f"));
  world.add("/link", Kind::Folder);
  compiled.launchIn(world);
  CHECK_FALSE(compiled.permits(Read, "/link/f"));
}

TEST_CASE_METHOD(Machine, "a_bare_name_is_looked_up_at_each_launch") {
  Compiled compiled({.base = {.fs = Fs{}, .exec = Exec{.allow = {name("t")}}}}, world);
  CHECK_FALSE(compiled.permits(Run, "/opt/t"));
  world.searchPath.emplace_back("/opt");
  compiled.launchIn(world);
  CHECK(compiled.permits(Run, "/opt/t"));
  CHECK_FALSE(compiled.permits(Read, "/opt/other"));
}

TEST_CASE_METHOD(Machine, "an_excluded_name_excludes_the_file_found_and_vetoes_the_name") {
  world.add("/usr/bin/tool", Kind::Link, "/opt/t");
  const Stack stack{.base = {.exec = Exec{.allow = {dir("/")}, .deny = {name("tool")}}}};
  CHECK_FALSE(permits(stack, Run, "/opt/t"));
  CHECK_FALSE(permits(stack, Run, "/x/tool"));
  CHECK(permits(stack, Read, "/x/tool"));
  CHECK(permits(stack, Run, "/opt/other"));
}

TEST_CASE_METHOD(Machine, "a_link_that_the_stack_could_have_planted_is_not_followed") {
  world.add("/w/a/t", Kind::Link, "/opt/t");
  world.searchPath = {"/w/a"};
  CHECK(Compiled({.base = {.fs = Fs{.read = {"/w/a/t"}, .write = {"/w"}}}}, world).errors() ==
        std::vector<std::string>{"planted-link"});
  CHECK(permits({.base = {.fs = Fs{.read = {"/w/a/t"}, .write = {"/w/b"}}}}, Read, "/opt/t"));
  CHECK(permits({.base = {.fs = Fs{.read = {"/w/a/t", "/opt"}, .write = {"/w"}}}}, Read, "/opt/t"));

  const Exec byName{.allow = {name("t")}};
  CHECK_FALSE(permits({.base = {.fs = Fs{.write = {"/w"}}, .exec = byName}}, Run, "/opt/t"));
  CHECK(permits({.base = {.fs = Fs{.write = {"/w/b"}}, .exec = byName}}, Run, "/opt/t"));
}

TEST_CASE_METHOD(Machine, "a_restriction_does_not_make_a_planted_link_trusted") {
  world.add("/w/a/t", Kind::Link, "/opt/t");
  world.searchPath = {"/w/a"};
  Stack stack{.base = {.fs = Fs{.write = {"/w"}}, .exec = Exec{.allow = {name("t")}}}};
  for (const Fs& guard : {Fs{}, Fs{.write = {"/"}, .denyWrite = {"/w/a"}}}) {
    stack.restrictions = {{.fs = guard}};
    CHECK_FALSE(permits(stack, Read, "/opt/t"));
  }
  stack.base.fs = Fs{.write = {"/w"}, .denyWrite = {"/w/a"}};
  CHECK(permits(stack, Run, "/opt/t"));
}

TEST_CASE_METHOD(Machine, "a_carrier_is_support_that_yields_to_exclusions_and_to_writing") {
  world.add("/x/script", Kind::Program, "#!/opt/t\n");
  const auto carried = [&](Fs fs, std::vector<Program> deny) {
    const Exec exec{.allow = {file("/x/script")}, .deny = std::move(deny)};
    const Compiled compiled({.base = {.fs = std::move(fs), .exec = exec}}, world);
    CHECK_FALSE(compiled.permits(Run, "/opt/t"));
    return std::ranges::any_of(compiled.bound().grants(), [](const Grant& grant) {
      return grant.basis == Grant::Basis::Startup && grant.path.text() == "/opt/t";
    });
  };
  CHECK(carried({}, {}));
  CHECK_FALSE(carried({}, {name("t")}));
  CHECK_FALSE(carried({.deny = {"/opt"}}, {}));
  CHECK_FALSE(carried({.write = {"/x"}}, {}));
  CHECK_FALSE(carried({.write = {"/opt"}}, {}));
}

} // namespace ral::laws
