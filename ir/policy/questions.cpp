#include "ir/policy/questions.h"

#include <set>

namespace ral {
namespace {

template <class Visit>
void withDecider(const Question& question, Visit visit) {
  Fields::forEachType([&]<class F>() {
    if (F::topic == question.topic && F::isArgument(question.argument))
      visit.template operator()<F>();
  });
}

} // namespace

std::vector<Topic> fieldTopics() {
  std::vector<Topic> topics;
  Fields::forEachType([&]<class F>() {
    const auto shared = std::ranges::find(topics, F::topic, &Topic::name);
    Topic& topic = shared != topics.end() ? *shared : topics.emplace_back(Topic{F::topic});
    topic.standsAlone |= F::isArgument("");
    for (const std::string_view argument : F::arguments)
      if (!argument.empty())
        topic.choices.push_back(argument);
  });
  return topics;
}

std::string listFieldQuestions() {
  const std::vector<Topic> topics = fieldTopics();
  std::string text;
  for (const Topic& topic : topics) {
    text.append(text.empty() ? "" : ", ").append(&topic == &topics.back() ? "or " : "");
    text += topic.name;
    if (!topic.standsAlone)
      text += topic.choices.empty() ? " NAME" : " and one of ";
    for (const std::string_view choice :
         topic.standsAlone ? FieldWords() : FieldWords(topic.choices))
      text.append(choice == topic.choices.front() ? "" : ", ").append(choice);
  }
  return text;
}

bool isAnswerable(const Question& question) {
  return !keyOf(question).empty();
}

std::optional<Question> parseQuestion(std::string_view text) {
  constexpr std::string_view blanks = " \t";
  const std::string_view topic = text.substr(0, text.find_first_of(blanks));
  const std::size_t argument = std::min(text.find_first_not_of(blanks, topic.size()), text.size());
  Question question{std::string(topic), std::string(text.substr(argument))};
  return isAnswerable(question) ? std::optional(std::move(question)) : std::nullopt;
}

bool permits(const Policy& policy, const Question& question) {
  bool permitted = false;
  withDecider(question,
              [&]<class F>() { permitted = policy.field<F>().permits(question.argument); });
  return permitted;
}

Reasons reasonsOf(const Layer& layer, const Question& question) {
  Reasons reasons;
  withDecider(question,
              [&]<class F>() { reasons = layer.fields.get<F>().reasons(question.argument); });
  return reasons;
}

std::string_view keyOf(const Question& question) {
  std::string_view key;
  withDecider(question, [&]<class F>() { key = F::key; });
  return key;
}

std::string describe(const Question& question) {
  std::string text;
  withDecider(question, [&]<class F>() { text = F::describe(question.argument); });
  return text;
}

bool covers(const Question& wider, const Question& narrower) {
  bool covered = false;
  withDecider(wider, [&]<class F>() {
    if constexpr (requires { F::covers({}, {}); })
      covered = wider.topic == narrower.topic && F::covers(wider.argument, narrower.argument);
  });
  return covered;
}

std::vector<Question> questionsAbout(std::initializer_list<const Policy*> stacks) {
  std::vector<Question> questions;
  Fields::forEachType([&]<class F>() {
    std::set<std::string> seen;
    const auto ask = [&](std::string_view argument) {
      if (seen.emplace(argument).second)
        questions.push_back({std::string(F::topic), std::string(argument)});
    };
    std::ranges::for_each(F::arguments, ask);
    F all;
    for (const Policy* stack : stacks)
      all.meet(stack->field<F>());
    std::ranges::for_each(all.examples(), ask);
    for (const Policy* stack : stacks)
      for (const Layer& layer : stack->layers)
        std::ranges::for_each(layer.fields.get<F>().examples(), ask);
  });
  return questions;
}

} // namespace ral
