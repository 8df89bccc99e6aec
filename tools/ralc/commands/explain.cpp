#include "tools/ralc/commands/commands.h"
#include "tools/ralc/output/json.h"
#include "tools/ralc/questions.h"

#include <span>

namespace ral {
namespace {

/// The index of `word` in `names`, which hold the choices of a `kind`.
std::size_t choose(const std::string& kind, const std::string& word,
                   const std::vector<std::string_view>& names, Console& console) {
  const auto found = std::ranges::find(names, word);
  if (found == names.end())
    console.fail(Code::Usage, "'" + word + "' is no " + kind, offerChoices(word, names));
  return static_cast<std::size_t>(found - names.begin());
}

std::vector<Explanation> answer(const std::vector<std::string>& question, const BoundPolicy& bound,
                                const Path& directory, Console& console) {
  const std::string& topic = question.front();
  const std::size_t index =
      choose("question", topic, {"read", "write", "run", "net", "gpu", "verb"}, console);
  const bool standsAlone = topic == "net" || topic == "gpu";
  if (standsAlone != (question.size() == 1))
    console.fail(Code::Usage, topic + (standsAlone ? " takes no argument" : " needs an argument"),
                 "see ralc explain --help");
  if (standsAlone)
    return {topic == "net" ? examineNetwork(bound.policy()) : examineGpu(bound.policy())};

  std::vector<Explanation> answers;
  for (const std::string& word : std::span(question).subspan(1)) {
    if (word.empty())
      console.fail(Code::Usage, "an argument of " + topic + " is empty");
    if (topic != "verb") {
      answers.push_back(examineWord(bound, allOperations[index], word, directory));
      continue;
    }
    const std::size_t verb = choose("verb", word, {verbNames.begin(), verbNames.end()}, console);
    answers.push_back(examineVerb(bound.policy(), static_cast<Verb>(verb)));
  }
  return answers;
}

json::Value citationToJson(const Policy& policy, const std::optional<Citation>& citation) {
  if (!citation)
    return nullptr;
  json::Object entry = toJson(policy, citation->origin);
  entry["rule"] = toJson(citation->rule);
  return entry;
}

json::Object answerToJson(const Policy& policy, const Explanation& explanation) {
  json::Array links, layers;
  for (const Link& link : explanation.links)
    links.push_back(
        json::Object{{"at", toJson(link.at.native(policy.target))}, {"to", toJson(link.text)}});
  for (const LayerEvidence& evidence : explanation.layers)
    layers.push_back(json::Object{{"layer", toJson(nameOfLayer(policy, evidence.layer))},
                                  {"supports", evidence.supports},
                                  {"allowance", citationToJson(policy, evidence.allowance)},
                                  {"exclusion", citationToJson(policy, evidence.exclusion)}});
  return json::Object{{"request", toJson(explanation.request)},
                      {"allowed", explanation.permitted},
                      {"cause", explanation.permitted ? nullptr : toJson(explanation.cause)},
                      {"links", std::move(links)},
                      {"layers", std::move(layers)},
                      {"notes", toJson(explanation.notes)},
                      {"remedies", toJson(explanation.remedies)}};
}

} // namespace

Status execute(const ExplainOptions& options, Console& console) {
  if (options.question.empty())
    console.fail(Code::Usage, "there is no question",
                 "ask read, write or run PATH..., net, gpu, or verb V");
  const Compilation compilation = compileStack(chooseRecipe(options.policy, console), console);
  const BoundPolicy bound = compilation.bind();
  const std::vector<Explanation> answers =
      answer(options.question, bound, compilation.directory, console);

  std::string text;
  json::Array list;
  for (const Explanation& each : answers) {
    if (options.style == Style::Json)
      list.push_back(answerToJson(bound.policy(), each));
    else
      text += describe(bound.policy(), each);
  }
  console.flushDiagnostics();
  console.print(options.style == Style::Json ? formatJson(std::move(list)) : text);
  return statusOf(std::ranges::all_of(answers, &Explanation::permitted));
}

} // namespace ral
