#include "tools/ralc/output/json.h"
#include "tools/ralc/output/policy_text.h"
#include "tools/ralc/output/policy_words.h"

#include <llvm/Support/raw_ostream.h>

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
  return entry;
}

json::Object toJson(const Policy& policy, const Layer& layer) {
  return json::Object{{"role", llvm::StringRef(nameOf(layer.role))},
                      {"file", ral::toJson(policy.sources[layer.source])},
                      {"limitsFs", layer.limitsFs},
                      {"limitsExec", layer.limitsExec}};
}

json::Object toJson(const Policy& policy, const Grant& grant) {
  constexpr std::array bases{"rule", "floor", "support"};
  return json::Object{{"path", ral::toJson(grant.path.native(policy.target))},
                      {"rights", ral::toJson(namesOfBits(grant.rights, rightNames))},
                      {"basis", bases[static_cast<std::size_t>(grant.basis)]}};
}

/// One entry to a line, each printed as it is made, so that a large policy is never a tree.
template <class Entry>
void list(json::OStream& out, llvm::StringRef key, const Policy& policy,
          const std::vector<Entry>& entries) {
  out.attributeArray(key, [&] {
    for (const Entry& entry : entries)
      out.rawValue([&](llvm::raw_ostream& line) { line << json::Value(toJson(policy, entry)); });
  });
}

} // namespace

std::string formatProjectionAsJson(const Projection& projection) {
  const Policy& policy = projection.policy;
  std::vector<Rule> rules = policy.rules;
  std::ranges::sort(rules, {}, [](const Rule& rule) {
    return std::tie(rule.layer, rule.kind, rule.path, rule.name, rule.origin);
  });
  json::Object anchors;
  for (std::size_t anchor = 1; anchor < anchorTags.size(); ++anchor)
    anchors[llvm::StringRef(anchorTags[anchor])] =
        toJson(policy.anchors.paths[anchor].native(policy.target));

  std::string text;
  llvm::raw_string_ostream stream(text);
  json::OStream out(stream, 2);
  out.object([&] {
    out.attribute("target", llvm::StringRef(nameOf(policy.target)));
    out.attribute("arch", llvm::StringRef(nameOf(policy.arch)));
    out.attribute("relocatable", policy.relocatable);
    out.attribute("anchors", std::move(anchors));
    out.attribute("net", !policy.offline());
    out.attribute("gpu", !policy.gpuWithheld());
    out.attribute("verbs", toJson(namesOfBits(policy.verbs(), verbNames)));
    out.attribute("privateTmp", toJson(namesOfBits(projection.privateScratch, rightNames)));
    list(out, "layers", policy, policy.layers);
    list(out, "rules", policy, rules);
    list(out, "grants", policy, projection.grants);
  });
  return text + '\n';
}

} // namespace ral
