#include "ir/policy/questions.h"
#include "tools/ralc/output/json.h"
#include "tools/ralc/output/policy_text.h"
#include "tools/ralc/output/policy_words.h"

namespace ral {
namespace {

json::Object toJson(const Policy& policy, const Rule& rule) {
  json::Object entry = toJson(policy, rule.origin);
  entry["layer"] = rule.layer;
  entry["kind"] = llvm::StringRef(nameOf(rule.kind));
  if (isName(rule.kind)) {
    entry["name"] = ral::toJson(rule.name);
  } else {
    entry["path"] = ral::toJson(rule.path.native(policy.target));
    entry["anchor"] = llvm::StringRef(tagOf(rule.anchor));
  }
  if (rule.copy)
    entry["copy"] = true;
  if (isPattern(rule.kind)) {
    entry["names"] = ral::toJson(rule.pattern.names);
    entry["except"] = ral::toJson(rule.pattern.except);
  }
  return entry;
}

json::Object toJson(const Policy& policy, const Layer& layer) {
  json::Array fields;
  layer.fields.forEach([&](const auto& field) {
    for (const Citation& citation : field.entries()) {
      json::Object entry = toJson(policy, citation.origin);
      entry["rule"] = ral::toJson(citation.rule);
      fields.push_back(std::move(entry));
    }
  });
  return json::Object{{"role", llvm::StringRef(nameOf(layer.role))},
                      {"file", ral::toJson(policy.sources[layer.source])},
                      {"limitsFs", layer.limitsFs},
                      {"limitsExec", layer.limitsExec},
                      {"fields", std::move(fields)}};
}

json::Object toJson(const Policy& policy, const Grant& grant) {
  constexpr std::array bases{"rule", "floor", "support"};
  return json::Object{{"path", ral::toJson(grant.path.native(policy.target))},
                      {"rights", ral::toJson(namesOfBits(grant.rights, rightNames))},
                      {"basis", bases[static_cast<std::size_t>(grant.basis)]}};
}

/// Whether each topic that stands alone is permitted, and the permitted choices of the others.
void streamTopics(json::OStream& out, const Policy& policy) {
  for (const Topic& topic : fieldTopics()) {
    const std::string name(topic.name);
    std::vector<std::string> permitted;
    for (const std::string_view choice : topic.choices)
      if (permits(policy, {name, std::string(choice)}))
        permitted.emplace_back(choice);
    if (topic.standsAlone)
      out.attribute(name, permits(policy, {name}));
    else if (!topic.choices.empty())
      out.attribute(name + "s", ral::toJson(permitted));
  }
}

} // namespace

std::string formatProjectionAsJson(const Projection& projection) {
  const Policy& policy = projection.policy;
  std::vector<Rule> rules = policy.rules;
  std::ranges::sort(rules, {}, [](const Rule& rule) {
    return std::tie(rule.layer, rule.kind, rule.path, rule.name, rule.pattern, rule.origin);
  });
  json::Object anchors;
  for (std::size_t anchor = 1; anchor < anchorTags.size(); ++anchor)
    anchors[llvm::StringRef(anchorTags[anchor])] =
        toJson(policy.anchors.paths[anchor].native(policy.target));

  const auto convert = [&](const auto& entry) { return toJson(policy, entry); };
  return streamJsonObject([&](json::OStream& out) {
    out.attribute("target", llvm::StringRef(nameOf(policy.target)));
    out.attribute("arch", llvm::StringRef(nameOf(policy.arch)));
    out.attribute("relocatable", policy.relocatable);
    out.attribute("anchors", std::move(anchors));
    streamTopics(out, policy);
    out.attribute("privateTmp", toJson(namesOfBits(projection.privateScratch, rightNames)));
    streamList(out, "layers", policy.layers, convert);
    streamList(out, "rules", rules, convert);
    streamList(out, "grants", projection.grants, convert);
  });
}

} // namespace ral
