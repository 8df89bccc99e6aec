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

/// `HOST:PORT`, or the host alone for a lookup.
std::string subjectOf(const HostTraffic& traffic) {
  const bool bracketed = traffic.host.find(':') != std::string::npos;
  return (bracketed ? '[' + traffic.host + ']' : traffic.host) +
         (traffic.port == 0 ? "" : ':' + std::to_string(traffic.port));
}

std::string jsonOfExclusion(const Policy& policy, const Citation& rule) {
  return object({field("file", jsonString(policy.sources[rule.origin.source])),
                 field("line", std::to_string(rule.origin.line)),
                 field("rule", jsonString(rule.rule))});
}

std::string jsonOfMissing(const Policy& policy, std::string_view permission, const Layer& layer) {
  return object({field("permission", jsonString(permission)),
                 field("layer", jsonString(policy.sources[layer.source])),
                 field("base", flag(layer.role == LayerRole::Base))});
}

std::string jsonOfTraffic(const HostTraffic& traffic) {
  return object({field("host", jsonString(traffic.host)),
                 field("port", std::to_string(traffic.port)),
                 field("connections", std::to_string(traffic.connections)),
                 field("sent", std::to_string(traffic.sent)),
                 field("received", std::to_string(traffic.received))});
}

std::string jsonLines(const std::vector<std::string>& items) {
  return items.empty() ? "[]" : "[\n    " + joined(items, ",\n    ") + "\n  ]";
}

} // namespace

void Refusals::add(Operation operation, const Path& real, Traits traits, const std::string& program,
                   const Decision& decision) {
  record({nameOf(operation), real.text(), program, traits, decision});
}

void Refusals::addConnection(const std::string& address, const std::string& program) {
  if (!permits(policy_, {"net", address}))
    record({"net", address, program});
}

void Refusals::addTraffic(const HostTraffic& traffic) {
  if (traffic.refused > 0)
    record({.operation = "net",
            .subject = subjectOf(traffic),
            .count = traffic.refused,
            .why = traffic.why});
  if (traffic.connections > 0)
    reached_.push_back(traffic);
}

void Refusals::record(Refusal refusal) {
  std::string key = std::string(refusal.operation) + refusal.subject + '\0' + refusal.program;
  if (const auto known = positions_.find(key); known != positions_.end()) {
    refusals_[known->second].count += refusal.count;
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
  if (!refusal.why.empty())
    return printable(refusal.why);
  const Question question{"net", refusal.subject};
  return isAnswerable(question) ? printable(examine(policy_, question).cause)
                                : "it is no host's name";
}

std::string Refusals::withheldSummary() const {
  const std::vector<std::string> withheld = withheldVariables(policy_);
  if (withheld.empty())
    return {};
  return "ralrun: withheld variables: " + printable(joined(withheld, " ")) +
         "\n  to pass one, give ralc --env NAME\n";
}

std::string Refusals::summary() const {
  std::string text = reached_.empty() ? "" : "ralrun: reached:\n";
  for (const HostTraffic& traffic : reached_)
    text += "  " + printable(subjectOf(traffic)) + "  (" + std::to_string(traffic.sent) +
            " bytes sent, " + std::to_string(traffic.received) + " received)\n";
  return text + summaryOfRefusals();
}

std::string Refusals::summaryOfRefusals() const {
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
    for (const Refusal* refusal : std::span(group).first(std::min(group.size(), linesPerCause))) {
      std::vector<std::string> details{printable(refusal->program)};
      if (refusal->count > 1)
        details.push_back(std::to_string(refusal->count) + " times");
      const std::string aside = joined(details, ", ");
      text += "  " + std::string(refusal->operation) + ' ' + printable(refusal->subject) +
              (aside.empty() ? "\n" : "  (" + aside + ")\n");
    }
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
    exclusion = jsonOfExclusion(policy_, {rule.spelling, rule.origin});
  } else if (refusal.decision) {
    // The last layer that lacks it: an extension can mend only the first.
    const Layer& layer = policy_.layers[std::bit_width(refusal.decision->lacking) - 1];
    missing = jsonOfMissing(policy_, nameOf(refusal.decision->missing), layer);
  } else {
    for (const Layer& layer : policy_.layers) {
      const Reasons reasons = reasonsOf(layer, {"net", refusal.subject});
      if (reasons.exclusion)
        exclusion = jsonOfExclusion(policy_, *reasons.exclusion);
      else if (reasons.unlistedAt)
        missing = jsonOfMissing(policy_, "net", layer);
    }
  }
  std::vector<std::string> fields{field("operation", jsonString(refusal.operation)),
                                  field("path", jsonString(refusal.subject)),
                                  field("folder", flag(refusal.traits.folder)),
                                  field("program", jsonString(refusal.program)),
                                  field("count", std::to_string(refusal.count)),
                                  field("cause", jsonString(causeOf(refusal))),
                                  field("exclusion", exclusion),
                                  field("missing", missing)};
  if (refusal.traits.socket)
    fields.push_back(field("socket", "true"));
  if (refusal.traits.own)
    fields.push_back(field("own", "true"));
  if (!isUtf8(refusal.subject))
    fields.push_back(field("lossy", "true"));
  return object(fields);
}

std::string Refusals::json(const std::vector<std::string>& command, bool succeeded) const {
  std::vector<std::string> words;
  std::ranges::transform(command, std::back_inserter(words), jsonString);
  std::vector<std::string> withheld;
  std::ranges::transform(withheldVariables(policy_), std::back_inserter(withheld), jsonString);
  std::vector<std::string> anchors;
  for (std::size_t anchor = 1; anchor < anchorTags.size(); ++anchor)
    anchors.push_back(field(anchorTags[anchor], jsonString(policy_.anchors.paths[anchor].text())));

  std::vector<std::string> refusals;
  std::ranges::transform(refusals_, std::back_inserter(refusals),
                         [&](const Refusal& refusal) { return jsonOf(refusal); });
  std::vector<std::string> reached;
  std::ranges::transform(reached_, std::back_inserter(reached), jsonOfTraffic);
  const std::vector<std::string> fields{field("version", "1"),
                                        field("command", '[' + joined(words, ", ") + ']'),
                                        field("succeeded", flag(succeeded)),
                                        field("anchors", object(anchors)),
                                        field("refusals", jsonLines(refusals)),
                                        field("reached", jsonLines(reached)),
                                        field("withheld", '[' + joined(withheld, ", ") + ']'),
                                        field("dropped", std::to_string(dropped_))};
  return "{\n  " + joined(fields, ",\n  ") + "\n}\n";
}

} // namespace ral
