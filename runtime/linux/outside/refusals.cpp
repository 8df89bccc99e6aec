#include "runtime/linux/outside/refusals.h"

#include "ir/base/text.h"
#include "lowering/binding/environment.h"
#include "lowering/binding/explanation.h"

#include <bit>
#include <span>
#include <unistd.h>

namespace ral {
namespace {

constexpr std::size_t mostRefusals = 10000;
constexpr std::size_t mostBytes = std::size_t{2} << 20U;
constexpr std::size_t linesPerCause = 8;

std::string field(std::string_view name, const std::string& value) {
  return jsonString(name) + ": " + value;
}

std::string joined(const std::vector<std::string>& items, std::string_view separator) {
  std::string text;
  for (const std::string& item : items)
    text.append(text.empty() ? "" : separator).append(item);
  return text;
}

std::string object(const std::vector<std::string>& fields) {
  return '{' + joined(fields, ", ") + '}';
}

std::string flag(bool value) {
  return value ? "true" : "false";
}

std::vector<std::string> withheldVariables(const Policy& policy) {
  return commandEnvironment(policy, entriesOf(environ)).withheld;
}

} // namespace

void Refusals::add(Operation operation, const Path& real, bool folder, const std::string& program,
                   const Decision& decision) {
  record({nameOf(operation), real.text(), program, folder, decision});
}

void Refusals::addConnection(const std::string& address, const std::string& program) {
  record({"net", address, program});
}

void Refusals::record(Refusal refusal) {
  std::string key = std::string(refusal.operation) + refusal.subject + '\0' + refusal.program;
  if (const auto known = positions_.find(key); known != positions_.end()) {
    ++refusals_[known->second].count;
  } else if (refusals_.size() == mostRefusals || bytes_ + key.size() > mostBytes) {
    ++dropped_;
  } else {
    bytes_ += key.size();
    positions_.emplace(std::move(key), refusals_.size());
    refusals_.push_back(std::move(refusal));
  }
}

std::string Refusals::causeOf(const Refusal& refusal) const {
  if (refusal.decision)
    return causeOfRefusal(policy_, *refusal.decision);
  const std::optional<Citation> offline = policy_.field<NetField>().reasons({}).exclusion;
  return offline ? printable("excluded by " + cite(policy_, *offline)) : "";
}

std::string Refusals::withheldSummary() const {
  const std::vector<std::string> withheld = withheldVariables(policy_);
  if (withheld.empty())
    return {};
  return "ralrun: withheld variables: " + printable(joined(withheld, " ")) +
         "\n  to pass one, give ralc --env NAME\n";
}

std::string Refusals::summary() const {
  if (refusals_.empty())
    return withheldSummary();
  // Programs try many system files that they can do without, so those come last.
  const auto likelyHarmless = [&](const Refusal* refusal) {
    const auto under = [&](const char* folder) { return refusal->subject.starts_with(folder); };
    return refusal->operation == "read" && !refusal->decision.value_or(Decision{}).excluded() &&
           !refusal->subject.starts_with(policy_.anchors[Anchor::Home].text() + '/') &&
           (under("/etc/") || under("/sys/") || under("/run/") || under("/var/"));
  };
  std::vector<const Refusal*> ordered;
  ordered.reserve(refusals_.size());
  for (const Refusal& refusal : refusals_)
    ordered.push_back(&refusal);
  std::ranges::stable_sort(ordered, {}, likelyHarmless);

  std::vector<std::string> causes;
  std::map<std::string, std::vector<const Refusal*>> groups;
  for (const Refusal* refusal : ordered) {
    const auto [group, isNew] = groups.try_emplace(causeOf(*refusal));
    if (isNew)
      causes.push_back(group->first);
    group->second.push_back(refusal);
  }

  std::string text = withheldSummary();
  for (const std::string& cause : causes) {
    const std::vector<const Refusal*>& group = groups[cause];
    text += "ralrun: refused: " + cause + '\n';
    for (const Refusal* refusal : std::span(group).first(std::min(group.size(), linesPerCause)))
      text += "  " + std::string(refusal->operation) + ' ' + printable(refusal->subject) + "  (" +
              printable(refusal->program) +
              (refusal->count > 1 ? ", " + std::to_string(refusal->count) + " times" : "") + ")\n";
    if (group.size() > linesPerCause)
      text += "  and " + std::to_string(group.size() - linesPerCause) + " more\n";
  }
  if (dropped_ > 0)
    text += "ralrun: " + std::to_string(dropped_) + " further refusals were not kept\n";
  return text + "ralrun: for what to add, run with `--report FILE`, then `ralc suggest FILE`\n";
}

std::string Refusals::jsonOf(const Refusal& refusal) const {
  std::string exclusion = "null";
  std::string missing = "null";
  if (refusal.decision && refusal.decision->excluded()) {
    const Rule& rule = policy_.rules[refusal.decision->exclusion];
    exclusion = object({field("file", jsonString(policy_.sources[rule.origin.source])),
                        field("line", std::to_string(rule.origin.line)),
                        field("rule", jsonString(rule.spelling))});
  } else if (refusal.decision) {
    // The last layer that lacks it: an extension can mend only the first.
    const Layer& layer = policy_.layers[std::bit_width(refusal.decision->lacking) - 1];
    missing = object({field("permission", jsonString(nameOf(refusal.decision->missing))),
                      field("layer", jsonString(policy_.sources[layer.source])),
                      field("base", flag(layer.role == LayerRole::Base))});
  }
  std::vector<std::string> fields{field("operation", jsonString(refusal.operation)),
                                  field("path", jsonString(refusal.subject)),
                                  field("folder", flag(refusal.folder)),
                                  field("program", jsonString(refusal.program)),
                                  field("count", std::to_string(refusal.count)),
                                  field("cause", jsonString(causeOf(refusal))),
                                  field("exclusion", exclusion),
                                  field("missing", missing)};
  if (!isUtf8(refusal.subject))
    fields.push_back(field("lossy", "true"));
  return object(fields);
}

std::string Refusals::json(const std::vector<std::string>& command) const {
  std::vector<std::string> words;
  std::ranges::transform(command, std::back_inserter(words), jsonString);
  std::vector<std::string> withheld;
  std::ranges::transform(withheldVariables(policy_), std::back_inserter(withheld), jsonString);
  std::vector<std::string> anchors;
  for (std::size_t anchor = 1; anchor < anchorTags.size(); ++anchor)
    anchors.push_back(field(anchorTags[anchor], jsonString(policy_.anchors.paths[anchor].text())));

  std::string text = "{\n  \"version\": 1,\n  \"command\": [" + joined(words, ", ") +
                     "],\n  \"anchors\": " + object(anchors) + ",\n  \"refusals\": [";
  for (const Refusal& refusal : refusals_)
    text += (&refusal == refusals_.data() ? "\n    " : ",\n    ") + jsonOf(refusal);
  return text + (refusals_.empty() ? "" : "\n  ") + "],\n  \"withheld\": [" +
         joined(withheld, ", ") + "],\n  \"dropped\": " + std::to_string(dropped_) + "\n}\n";
}

} // namespace ral
