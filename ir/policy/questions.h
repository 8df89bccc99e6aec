#pragma once

#include "ir/policy/policy.h"

namespace ral {

/// A request that a field decides, such as `net` or `verb chdir`.
struct Question {
  std::string topic;
  std::string argument;

  std::string text() const { return argument.empty() ? topic : topic + " " + argument; }
  bool operator==(const Question&) const = default;
};

/// What can be asked of the fields, which may share a topic.
struct Topic {
  std::string_view name;
  std::vector<std::string_view> choices; ///< The arguments that always exist, but the empty one.
  bool standsAlone = false;
};

std::vector<Topic> fieldTopics();
/// Such as "net, or verb and one of read, write", to end a sentence of help.
std::string listFieldQuestions();
/// Whether some field decides it. A question that none decides is refused.
bool isAnswerable(const Question& question);
/// Nothing unless `text` is an answerable question, with blanks after its topic.
std::optional<Question> parseQuestion(std::string_view text);

/// By the meet of the stack's layers.
bool permits(const Policy& policy, const Question& question);
Reasons reasonsOf(const Layer& layer, const Question& question);
/// The key of the field that decides it.
std::string_view keyOf(const Question& question);
/// Such as "use the network". Raw text.
std::string describe(const Question& question);

/// Whether a change in `wider` says all that the same change in `narrower` would.
bool covers(const Question& wider, const Question& narrower);

/// Enough questions to find any difference between the fields of these stacks, without repeats.
std::vector<Question> questionsAbout(std::initializer_list<const Policy*> stacks);

} // namespace ral
