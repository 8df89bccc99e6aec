// Every command and library call at 10, 1,000 and 100,000 rules. These rows have no target: they
// show where to look next.
#include "tests/bench/large_policy.h"
#include "tests/bench/library.h"

namespace ral::bench {
namespace {

/// The seconds that something takes on a policy.
using Subject = std::function<double(const Workbench&, const LargePolicy&)>;

double secondsOf(const Workbench& bench, const Contender& contender) {
  return bench.stopwatch().medians({contender}, {1, 0.1}).front();
}

double secondsOf(const Workbench& bench, const Invocation& invocation) {
  return secondsOf(bench, bench.contender({}, invocation.words, invocation.status));
}

Subject command(const std::string& name, const Words& more = {}) {
  return [=](const Workbench& bench, const LargePolicy& policy) {
    Invocation invocation = invoke(bench, name, policy);
    invocation.words = invocation.words + more;
    return secondsOf(bench, invocation);
  };
}

Words ralcIn(const Workbench& bench, const std::string& folder) {
  return {"/usr/bin/env", "-C", folder, bench.program("ralc")};
}

double golden(const Workbench& bench, const LargePolicy& policy) {
  const Words compare = ralcIn(bench, policy.manifestFolder()) + Words{"golden"};
  bench.process(compare + Words{"--update"}).expect();
  return secondsOf(bench, Invocation{compare});
}

double explain(const Workbench& bench, const LargePolicy& policy) {
  return command("explain", {"read", policy.readablePaths().back()})(bench, policy);
}

double launch(const Workbench& bench, const LargePolicy& policy) {
  return secondsOf(bench, Invocation{bench.ralrun(policy.artifact())});
}

Subject call(Contender (Library::*method)() const) {
  return [=](const Workbench& bench, const LargePolicy& policy) {
    const Library library(bench, policy.artifact());
    return secondsOf(bench, (library.*method)());
  };
}

Subject call(Contender (Library::*method)(const Words&) const) {
  return [=](const Workbench& bench, const LargePolicy& policy) {
    const Library library(bench, policy.artifact());
    return secondsOf(bench, (library.*method)(policy.readablePaths()));
  };
}

Result atEachSize(const Workbench& bench, const Subject& subject, Shape shape) {
  std::string figures;
  for (const std::size_t ruleCount : surveyedSizes) {
    figures += (figures.empty() ? "" : ", ") + std::to_string(bench.sized(ruleCount)) + " rules ";
    figures += showSeconds(subject(bench, LargePolicy(bench, shape, ruleCount)));
  }
  return {figures};
}

Result suggest(const Workbench& bench) {
  const std::string report = bench.path("refusals.json");
  const Words refused{"/bin/cat", bench.program("ralc")};
  bench.process(bench.ralrun(bench.standardArtifact(), refused, {"--report", report})).expect(1);
  return {showSeconds(secondsOf(bench, Invocation{{bench.program("ralc"), "suggest", report}}))};
}

Result init(const Workbench& bench) {
  const std::string folder = bench.path("fresh");
  Contender contender = bench.contender({}, ralcIn(bench, folder) + Words{"init"});
  contender.after = [&] {
    testing::removeTree(folder);
    testing::makeFolder(folder);
  };
  contender.after();
  return {showSeconds(secondsOf(bench, contender))};
}

void addRowsWithoutPolicy(Rows& rows, const Workbench& bench) {
  for (const char* name : {"host", "doctor"}) {
    rows.push_back({std::string("survey/ralc-") + name, [&bench, name] {
                      const Invocation invocation{{bench.program("ralc"), name}};
                      return Result{showSeconds(secondsOf(bench, invocation))};
                    }});
  }
  rows.push_back({"survey/ralc-init", [&] { return init(bench); }});
  rows.push_back({"survey/ralc-suggest", [&] { return suggest(bench); }});
}

} // namespace

void addSurveyRows(Rows& rows, const Workbench& bench) {
  const std::pair<std::string, Subject> subjects[] = {
      {"ralc-check", command("check")},
      {"ralc-build", command("build")},
      {"ralc-explain", explain},
      {"ralc-emit-policy", command("emit", {"--format", "policy"})},
      {"ralc-emit-landlock", command("emit", {"--format", "landlock"})},
      {"ralc-audit", command("audit")},
      {"ralc-diff", command("diff")},
      {"ralc-verify", command("verify")},
      {"ralc-golden", golden},
      {"ralc-run", command("run", {"--", "/bin/true"})},
      {"ralrun", launch},
      {"ralrun_open", call(&Library::open)},
      {"ralrun_judge", call(&Library::judge)},
      {"ralrun_judge_resolved", call(&Library::judgeResolved)},
      {"ralrun_allows", call(&Library::allows)},
      {"ralrun_explain", call(&Library::explain)},
      {"ralrun_spawn", call(&Library::coldSpawn)},
      {"ralrun_sandbox_open", call(&Library::openSandbox)},
      {"ralrun_sandbox_spawn", call(&Library::warmSpawn)}};
  for (const auto& subject : subjects) {
    for (const Shape shape : allShapes) {
      rows.push_back({"survey/" + subject.first + "/" + nameOf(shape),
                      [=, &bench] { return atEachSize(bench, subject.second, shape); }});
    }
  }
  addRowsWithoutPolicy(rows, bench);
}

} // namespace ral::bench
