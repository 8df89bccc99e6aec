// Laws 3 to 6, and each stage's agreement with the evaluator, on random stacks. RAL_STACKS and
// RAL_SEED choose the stacks; one that breaks a law is shrunk before it is shown.
#include "ir/passes/meet.h"
#include "ir/policy/questions.h"
#include "lowering/audit/audit.h"
#include "tests/laws/compiled.h"
#include "tests/oracle/generator.h"
#include "tests/oracle/shrink.h"
#include "tests/support/catch.h"

#include <algorithm>

namespace ral::laws {
namespace {

using oracle::Action;
using oracle::Bits;
using oracle::Evaluator;
using oracle::Stack;

const oracle::Scene& scene() {
  static const oracle::Scene made = [] {
    oracle::Scene drawn = oracle::sceneUnder("/r");
    drawn.world.floor = {"/usr"};
    drawn.world.add("/usr/bin/date", oracle::Node::Kind::Program);
    drawn.world.add("/usr/share/words", oracle::Node::Kind::Program);
    drawn.folders.emplace_back("/usr/bin");
    drawn.files.insert(drawn.files.end(), {"/usr/bin/date", "/usr/share/words"});
    for (const char* stem : {"base0", "extend0", "restrict0", "restrict1", "restrict2"})
      drawn.world.add(drawn.world.profileFolder + "/" + stem + ".ral",
                      oracle::Node::Kind::Document);
    return drawn;
  }();
  return made;
}

const oracle::World& world() {
  return scene().world;
}

/// What is wrong with a stack; empty if nothing is.
using Breach = std::string;

/// The first request for which `holds` is false. Only files are run.
Breach atEveryRequest(const std::function<bool(Action, const std::string&)>& holds) {
  static const auto requests = [] {
    oracle::Paths files = scene().everyFile();
    files.insert(files.end(), {"/elsewhere/plum", "/r/unnamed", "/r/tree/a/.envrc",
                               "/r/tree/a/b/.envrc", "/r/tree/a/b/new.ral", "/r/profiles/base0.ral",
                               "/r/profiles/extend0.ral", "/r/profiles/restrict0.ral"});
    std::vector<std::pair<Action, std::string>> all;
    for (const std::string& file : files)
      all.insert(all.end(), {{Action::Read, file}, {Action::Write, file}, {Action::Run, file}});
    for (const oracle::Paths& folders : {scene().folders, scene().linkedFolders}) {
      for (const std::string& folder : folders)
        all.insert(all.end(), {{Action::Read, folder}, {Action::Write, folder}});
    }
    return all;
  }();
  for (const auto& [action, path] : requests) {
    if (!holds(action, path))
      return oracle::nameOf(action) + " " + path;
  }
  return {};
}

bool isSound(const Stack& stack) {
  return Evaluator(stack, world()).links() == Evaluator::Links::Sound;
}

/// `law` is given the stacks to which it `applies`, and those must be common.
void forRandomStacks(const std::function<Breach(const Stack&)>& law,
                     const std::function<bool(const Stack&)>& applies = isSound) {
  const std::vector<std::uint64_t> seeds = oracle::seeds(300);
  std::size_t tried = 0;
  for (const std::uint64_t seed : seeds) {
    const Stack stack = oracle::Generator(scene(), seed).stackWithPatterns();
    if (!applies(stack))
      continue;
    ++tried;
    if (law(stack).empty())
      continue;
    const Stack smallest = shrink(stack, [&](const Stack& candidate) {
      return applies(candidate) && !law(candidate).empty();
    });
    FAIL("RAL_SEED=" << seed << " fails at: " << law(smallest) << "\n"
                     << describe(smallest, world()));
  }
  CHECK(tried >= seeds.size() / 4);
}

Stack withoutExtension(Stack stack) {
  stack.extension.reset();
  return stack;
}

Stack withoutLastRestriction(Stack stack) {
  stack.restrictions.pop_back();
  return stack;
}

/// Tables and frozen grants leave bare names to the launch.
Stack withoutNames(Stack stack) {
  const auto strip = [](oracle::Profile& profile) {
    const auto isName = [](const oracle::Program& entry) {
      return entry.shape == oracle::Program::Shape::Name;
    };
    if (profile.exec) {
      std::erase_if(profile.exec->allow, isName);
      std::erase_if(profile.exec->deny, isName);
    }
  };
  strip(stack.base);
  if (stack.extension)
    strip(*stack.extension);
  std::ranges::for_each(stack.restrictions, strip);
  return stack;
}

bool isSoundWithoutNames(const Stack& stack) {
  return isSound(withoutNames(stack));
}

bool granted(const std::vector<Grant>& grants, Action action, const std::string& path) {
  const std::string real = world().walk(path).real;
  unsigned rights = 0;
  for (const Grant& grant : grants) {
    if (oracle::covers(grant.path.text(), real))
      rights |= grant.path.text() == real ? grant.rights : grant.rights & ~unsigned{Grant::RunFile};
  }
  if (action == Action::Write)
    return (rights & Grant::Write) != 0;
  return (rights & Grant::Read) != 0 &&
         (action == Action::Read || (rights & (Grant::RunDir | Grant::RunFile)) != 0);
}

Breach differenceInSwitches(const Policy& policy, const Evaluator& evaluator) {
  for (const oracle::Verbs& verbs : {oracle::editorVerbs, oracle::shellVerbs})
    for (const std::string& verb : verbs)
      if (permits(policy, {"verb", verb}) != evaluator.hasVerb(verb))
        return "verb " + verb;
  if (policy.offline() != evaluator.offline() ||
      permits(policy, {"gpu"}) == evaluator.gpuWithheld())
    return "net or gpu";
  for (const std::string& resource : oracle::resources)
    for (const unsigned amount : {1, 256, 257, 512, 513, 768, 769, 1024, 1025})
      if (const oracle::Limit use{resource, amount};
          permits(policy, {"limit", resource + '=' + use.spelling()}) != evaluator.mayUse(use))
        return "limit " + resource + '=' + use.spelling();
  if (policy.restrictsFs != evaluator.restrictsFs())
    return "whether fs restricts";
  return policy.restrictsExec != evaluator.restrictsExec() ? "whether exec restricts" : "";
}

Breach differenceFrom(const Evaluator& evaluator, const Compiled& compiled) {
  if (!compiled.accepted())
    return "refused with " + compiled.errors().front();
  return differenceInSwitches(compiled.policy(), evaluator) +
         atEveryRequest([&](Action action, const std::string& path) {
           return compiled.evidence(action, path) == evaluator.evidence(action, path);
         });
}

} // namespace

TEST_CASE("the_judge_agrees_with_the_evaluator_in_both_bits") {
  forRandomStacks([](const Stack& stack) {
    return differenceFrom(Evaluator(stack, world()), Compiled(stack, world()));
  });
}

TEST_CASE("copy_is_read") {
  forRandomStacks([](const Stack& stack) {
    Stack copying = stack;
    const auto rewrite = [](oracle::Profile& profile) {
      if (profile.fs)
        profile.fs->copies = true;
    };
    rewrite(copying.base);
    std::ranges::for_each(copying.restrictions, rewrite);
    return differenceFrom(Evaluator(stack, world()), Compiled(copying, world()));
  });
}

TEST_CASE("the_meet_of_the_elaborated_layers_agrees_with_the_evaluator_in_both_bits") {
  oracle::World floorless = world();
  floorless.floor.clear();
  const auto law = [&](const Stack& drawn) {
    const Stack stack = withoutNames(drawn);
    const Evaluator evaluator(stack, floorless);
    std::vector<Authority> layers = elaborate(Compiled(stack, world()).policy());
    std::reverse(layers.begin(), layers.end()); // After elaboration, the meet commutes.
    Authority met = layers.front();
    for (const Authority& layer : layers)
      met = meet(met, layer);
    return atEveryRequest([&](Action action, const std::string& path) {
      const Evidence found = met.evidence(operationOf(action), pathOf(world().walk(path).real));
      return Bits{found.supported, found.excluded} == evaluator.evidence(action, path);
    });
  };
  forRandomStacks(law, isSoundWithoutNames);
}

TEST_CASE("the_frozen_grants_are_exactly_what_every_layer_supports") {
  const auto law = [](const Stack& drawn) {
    const Stack stack = withoutNames(drawn);
    const Evaluator evaluator(stack, world());
    const Compiled compiled(stack, world());
    return atEveryRequest([&](Action action, const std::string& path) {
      return granted(compiled.projection().grants, action, path) ==
             evaluator.evidence(action, path).supported;
    });
  };
  forRandomStacks(law, isSoundWithoutNames);
}

TEST_CASE("the_grants_of_a_launch_less_its_exclusions_are_what_is_permitted") {
  forRandomStacks([](const Stack& stack) {
    const Evaluator evaluator(stack, world());
    const Compiled compiled(stack, world());
    return atEveryRequest([&](Action action, const std::string& path) {
      const Bits expected = evaluator.evidence(action, path);
      return expected.excluded ||
             granted(compiled.bound().grants(), action, path) == expected.supported;
    });
  });
}

TEST_CASE("freezing_refuses_exactly_the_stacks_that_could_have_planted_a_link") {
  const auto law = [](const Stack& stack) -> Breach {
    const std::vector<std::string> errors = Compiled(stack, world()).errors();
    if (isSound(stack))
      return errors.empty() ? "" : "refused with " + errors.front();
    return std::ranges::count(errors, "planted-link") > 0 ? "" : "the link was followed";
  };
  forRandomStacks(law, [](const Stack& stack) {
    return Evaluator(stack, world()).links() != Evaluator::Links::Unsettled;
  });
}

TEST_CASE("law_3_extension_loses_only_to_its_exclusions_and_gains_only_what_it_supports") {
  const auto law = [](const Stack& stack) {
    const Compiled before(withoutExtension(stack), world());
    const Compiled after(stack, world());
    // The fragment alone, over a base that supports nothing, with the same protected files.
    Stack alone = stack;
    alone.base = {.fs = oracle::Fs{}, .exec = oracle::Exec{}};
    std::ranges::fill(alone.restrictions, oracle::Profile{});
    const Evaluator fragment(alone, world());
    // Running takes reading too, and the fragment may supply that half alone.
    const auto supports = [&](Action action, const std::string& path) {
      return fragment.evidence(action == Action::Run ? Action::Read : action, path).supported;
    };
    return atEveryRequest([&](Action action, const std::string& path) {
      if (before.permits(action, path) == after.permits(action, path))
        return true;
      return after.permits(action, path) ? supports(action, path)
                                         : fragment.evidence(action, path).excluded;
    });
  };
  forRandomStacks(law, [](const Stack& stack) {
    // The one exception to the law: an extension that can write a link takes away the bare name
    // that is reached through it.
    return stack.extension && isSound(stack) && isSound(withoutExtension(stack)) &&
           !Evaluator(stack, world()).distrustsName();
  });
}

TEST_CASE("law_4_adding_a_restriction_never_permits_more") {
  const auto law = [](const Stack& stack) -> Breach {
    const Compiled before(withoutLastRestriction(stack), world());
    const Compiled after(stack, world());
    const Policy& wide = before.policy();
    const Policy& narrow = after.policy();
    for (const Question& question : questionsAbout({&wide, &narrow}))
      if (permits(narrow, question) && !permits(wide, question))
        return question.text();
    return atEveryRequest([&](Action action, const std::string& path) {
      return !after.permits(action, path) || before.permits(action, path);
    });
  };
  forRandomStacks(law, [](const Stack& stack) {
    return !stack.restrictions.empty() && isSound(stack) && isSound(withoutLastRestriction(stack));
  });
}

TEST_CASE("law_5_what_may_be_written_or_run_may_be_read") {
  forRandomStacks([](const Stack& stack) {
    const Compiled compiled(stack, world());
    return atEveryRequest([&](Action action, const std::string& path) {
      return !compiled.permits(action, path) || compiled.permits(Action::Read, path);
    });
  });
}

TEST_CASE("law_6_the_order_and_repetition_of_entries_change_nothing") {
  forRandomStacks([](const Stack& stack) {
    const Stack reordered = oracle::Generator(scene(), 0).reordered(stack);
    return differenceFrom(Evaluator(stack, world()), Compiled(reordered, world()));
  });
}

TEST_CASE("a_childs_stack_is_its_parents_with_one_more_layer") {
  const auto law = [](const Stack& stack) {
    StackSources child = sourcesOf(stack, world());
    child.parent = Compiled(withoutLastRestriction(stack), world()).policy();
    child.base.reset();
    child.extensions.clear();
    child.restrictions.erase(child.restrictions.begin(), child.restrictions.end() - 1);
    return differenceFrom(Evaluator(stack, world()), Compiled(child, world()));
  };
  forRandomStacks(law, [](const Stack& stack) {
    if (stack.restrictions.empty() || !isSound(stack))
      return false;
    // A parent has no layer over its files, credentials or self on an axis that it leaves open.
    const Evaluator child(stack, world());
    const Evaluator parent(withoutLastRestriction(stack), world());
    return parent.links() == Evaluator::Links::Sound &&
           parent.restrictsFs() == child.restrictsFs() &&
           (!stack.self || parent.restrictsExec() == child.restrictsExec());
  });
}

TEST_CASE("deputy_findings_cover_exactly_the_folders_both_writable_and_runnable") {
  forRandomStacks([](const Stack& stack) -> Breach {
    const Evaluator evaluator(stack, world());
    const Compiled compiled(stack, world());
    const std::vector<DeputyFinding> findings = audit(compiled.bound()).deputies;
    const auto exposed = [&](const std::string& folder) {
      return evaluator.restrictsExec() && evaluator.permits(Action::Write, folder + "/unnamed") &&
             evaluator.permits(Action::Run, folder + "/unnamed");
    };
    for (const DeputyFinding& finding : findings) {
      if (!exposed(finding.folder.isRoot() ? "" : finding.folder.text()))
        return "a needless finding, " + finding.folder.text();
    }
    for (const std::string& folder : scene().folders) {
      const auto above = [&](const DeputyFinding& finding) {
        return oracle::covers(finding.folder.text(), folder);
      };
      if (exposed(folder) && std::ranges::none_of(findings, above))
        return "no finding for " + folder;
    }
    return {};
  });
}

} // namespace ral::laws
