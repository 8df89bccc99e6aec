#include "runtime/options/diagnosis.h"

#include "ir/base/text.h"

#include <algorithm>

namespace ral {
namespace {

std::string asText(const std::vector<Checkup>& findings) {
  std::string text;
  for (const auto& [name, works, detail] : findings)
    text += (works ? "ok      " : "FAILED  ") + name + (detail.empty() ? "" : ": ") + detail + '\n';
  return text;
}

std::string asJson(const std::vector<Checkup>& findings, bool usable) {
  std::string text =
      std::string("{\n  \"usable\": ") + (usable ? "true" : "false") + ",\n  \"checks\": [";
  for (const auto& [name, works, detail] : findings) {
    const std::size_t fix = std::min(detail.find("\n  "), detail.size());
    text += "\n    {\"name\": " + jsonString(name) + ", \"ok\": " + (works ? "true" : "false") +
            ", \"detail\": " + jsonString(detail.substr(0, fix)) +
            ", \"fix\": " + (fix < detail.size() ? jsonString(detail.substr(fix + 3)) : "null") +
            "},";
  }
  text.pop_back();
  return text + "\n  ]\n}\n";
}

} // namespace

std::string diagnosisOf(const std::vector<Checkup>& findings, bool usable, bool json) {
  return json ? asJson(findings, usable) : asText(findings);
}

} // namespace ral
