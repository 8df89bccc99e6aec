#include "tests/differential/comparison.h"

#include <algorithm>

namespace ral::differential {

using namespace oracle;
using testing::Words;

namespace {

Paths profilePaths(const Stack& stack, const World& world) {
  Paths paths;
  for (const ProfileFile& file : filesOf(stack, world))
    paths.push_back(file.path);
  return paths;
}

Requests questions(const Scene& scene, const Paths& profiles) {
  Requests requests;
  for (const std::string& path : testing::operator+(scene.everyPath(), profiles)) {
    requests.push_back({Action::Read, path});
    requests.push_back({Action::Write, path});
  }
  for (const std::string& path : scene.everyFile())
    requests.push_back({Action::Run, path});
  return requests;
}

/// Everything is tried on each file that exists, and then each absent name is made.
Requests attempts(const Scene& scene, const Paths& profiles) {
  const auto exists = [&](const std::string& path) {
    return scene.world.nodes.contains(scene.world.walk(path).real);
  };
  Requests requests;
  for (const std::string& path : scene.everyFile()) {
    for (const Action action : allActions) {
      if (exists(path))
        requests.push_back({action, path});
    }
  }
  for (const std::string& path : profiles) {
    requests.push_back({Action::Read, path});
    requests.push_back({Action::Write, path});
  }
  for (const std::string& path : scene.everyPath()) {
    if (!exists(path))
      requests.push_back({Action::Write, path});
  }
  return requests;
}

/// Why the kernel may refuse a request that the policy permits, if it may.
std::optional<std::string> mayRefuse(const Request& request, const Evaluator& evaluator,
                                     const Scene& scene) {
  const World& world = scene.world;
  const Walk walk = world.walk(request.path);
  const bool linksShown = std::ranges::all_of(walk.links, [&](const std::string& link) {
    const Bits evidence = evaluator.evidenceAt(Action::Read, link);
    return !evidence.excluded && (evidence.supported || evaluator.crosses(link));
  });
  if (!linksShown)
    return "spelled through a link that is not shown";
  return std::nullopt;
}

/// Why the kernel may permit a request that the policy refuses, if it may.
std::optional<std::string> mayPermit(const Request& request, const Evaluator& evaluator,
                                     const Scene& scene) {
  const std::string real = scene.world.walk(request.path).real;
  const auto needsIt = [&](const std::string& folder) {
    return covers(real, folder) && evaluator.permits(Action::Write, folder);
  };
  if (request.action == Action::Write && !scene.world.nodes.contains(real) &&
      std::ranges::any_of(scene.folders, needsIt))
    return "an absent folder on the way to a writable one";
  return std::nullopt;
}

class Comparison {
public:
  Comparison(const Testbed& testbed, const Evaluator& evaluator, Tally& tally)
      : testbed_(testbed), evaluator_(evaluator), tally_(tally) {}

  void askExplain(const Requests& requests, bool fromArtifact) {
    const std::vector<bool> allowed = testbed_.explain(requests, fromArtifact);
    for (std::size_t index = 0; index < requests.size(); ++index)
      record("explain", requests[index], allowed[index]);
  }

  void askKernel(const Requests& requests, const std::string& engine) {
    const std::vector<Outcome> outcomes = testbed_.attempt(requests, engine);
    for (std::size_t index = 0; index < requests.size(); ++index) {
      const Request& request = requests[index];
      const bool done = outcomes[index] == Outcome::Done;
      if (outcomes[index] == Outcome::Vanished)
        dissent(engine, "lets a write vanish:", request);
      else if (outcomes[index] == Outcome::Littered)
        dissent(engine, "refuses, yet the host sees", request);
      else if (!excused(request, done))
        record(engine, request, done);
    }
  }

  const Words& disagreements() const { return disagreements_; }

private:
  bool excused(const Request& request, bool done) {
    if (done == evaluator_.permits(request.action, request.path))
      return false;
    auto excuse = (done ? mayPermit : mayRefuse)(request, evaluator_, testbed_.scene());
    if (excuse)
      ++tally_.counts["attempts excused: " + *excuse];
    return excuse.has_value();
  }

  void record(const std::string& witness, const Request& request, bool permitted) {
    const std::string answer = permitted ? "allows" : "refuses";
    if (permitted == evaluator_.permits(request.action, request.path))
      ++tally_.counts[witness + " rightly " + answer + " " + nameOf(request.action)];
    else
      dissent(witness, answer, request);
  }

  void dissent(const std::string& witness, const std::string& answer, const Request& request) {
    disagreements_.push_back(witness + " " + answer + " " + nameOf(request.action) + " " +
                             request.path);
  }

  const Testbed& testbed_;
  const Evaluator& evaluator_;
  Tally& tally_;
  Words disagreements_;
};

} // namespace

std::string Tally::summary() const {
  std::string text;
  for (const auto& [what, count] : counts)
    text += what + ": " + std::to_string(count) + "\n";
  return text;
}

Words compare(Testbed& testbed, const Stack& built, const Stack& meant, bool explainArtifact,
              Tally& tally) {
  const Scene& scene = testbed.scene();
  const Evaluator evaluator(meant, scene.world);
  const std::optional<std::string> refusal = testbed.build(built);
  if (evaluator.links() == Evaluator::Links::Planted) {
    ++tally.counts["stacks refused for a link that they could have planted"];
    const bool named = refusal && refusal->find("planted-link") != std::string::npos;
    return named ? Words{} : Words{"build follows a planted link\n" + refusal.value_or("")};
  }
  if (refusal)
    return {"build refuses the stack\n" + *refusal};

  ++tally.counts["stacks launched"];
  const Paths profiles = profilePaths(meant, scene.world);
  Comparison comparison(testbed, evaluator, tally);
  comparison.askExplain(questions(scene, profiles), explainArtifact);
  const Requests tried = attempts(scene, profiles);
  for (const std::string& engine : engines)
    comparison.askKernel(tried, engine);
  return comparison.disagreements();
}

} // namespace ral::differential
