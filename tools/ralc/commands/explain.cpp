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

Explanation answerOfField(const Topic& topic, const std::string& argument, const BoundPolicy& bound,
                          Console& console) {
  const Question question{std::string(topic.name), argument};
  if (isAnswerable(question))
    return examineOnHost(bound, question);
  if (!topic.choices.empty())
    choose(question.topic, argument, topic.choices, console);
  console.fail(Code::Usage,
               question.topic == NetField::topic ? "'" + argument + "' is no HOST[:PORT]"
               : topic.standsAlone
                   ? question.topic + " takes no argument such as '" + argument + "'"
                   : "'" + argument + "' is no argument of " + question.topic,
               "see ralc explain --help");
}

std::vector<Explanation> answer(const std::vector<std::string>& question, const BoundPolicy& bound,
                                const Path& directory, Console& console) {
  const std::vector<Topic> topics = fieldTopics();
  std::vector<std::string_view> names(operationNames.begin(), operationNames.end());
  std::ranges::transform(topics, std::back_inserter(names), &Topic::name);
  const std::string& name = question.front();
  const std::size_t index = choose("question", name, names, console);
  const Topic* topic =
      index < allOperations.size() ? nullptr : &topics[index - allOperations.size()];
  if (question.size() == 1) {
    if (topic == nullptr || !topic->standsAlone)
      console.fail(Code::Usage, name + " needs an argument", "see ralc explain --help");
    return {examine(bound.policy(), {name})};
  }

  std::vector<Explanation> answers;
  for (const std::string& word : std::span(question).subspan(1)) {
    if (word.empty())
      console.fail(Code::Usage, "an argument of " + name + " is empty");
    answers.push_back(topic != nullptr ? answerOfField(*topic, word, bound, console)
                                       : examineWord(bound, allOperations[index], word, directory));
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
                 "ask read, write or run PATH..., " + listFieldQuestions());
  const Compilation compilation = compileStack(chooseRecipe(options.policy, console), console);
  const BoundPolicy bound = compilation.bindForQuestions();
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
