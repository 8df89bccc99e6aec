#include "tools/ralc/output/json.h"

#include <llvm/Support/raw_ostream.h>

namespace ral {

json::Value toJson(std::string_view text) {
  return json::isUTF8(text) ? std::string(text) : json::fixUTF8(text);
}

json::Array toJson(const std::vector<std::string>& texts) {
  json::Array array;
  for (const std::string& text : texts)
    array.push_back(toJson(text));
  return array;
}

json::Object toJson(const Policy& policy, Origin origin) {
  json::Object place{{"file", toJson(policy.sources[origin.source])}};
  if (origin.line != 0)
    place["line"] = origin.line;
  return place;
}

std::string formatJson(const json::Value& value) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  json::OStream(stream, 2).value(value);
  return text + '\n';
}

std::string streamJsonObject(llvm::function_ref<void(json::OStream&)> write) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  json::OStream out(stream, 2);
  out.object([&] { write(out); });
  text += '\n';
  return text;
}

} // namespace ral
