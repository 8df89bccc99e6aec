#pragma once

#include "ir/policy/policy.h"

#include <llvm/Support/JSON.h>

namespace ral {

namespace json = llvm::json;

/// Users' text as a JSON string. Bytes that are not UTF-8 become U+FFFD.
json::Value toJson(std::string_view text);
json::Array toJson(const std::vector<std::string>& texts);

/// An object of `file` and, where there is one, `line`.
json::Object toJson(const Policy& policy, Origin origin);

/// Indented, with sorted keys and a final newline.
std::string formatJson(const json::Value& value);

/// An object whose attributes `write` streams. A tree costs kilobytes for each of its objects, so
/// whatever grows with the policy is written this way.
std::string streamJsonObject(llvm::function_ref<void(json::OStream&)> write);

/// An attribute that lists `convert(entry)` for each entry, one to a line.
template <class Entries, class Convert>
void streamList(json::OStream& out, llvm::StringRef key, const Entries& entries, Convert convert) {
  out.attributeArray(key, [&] {
    for (const auto& entry : entries)
      out.rawValue([&](llvm::raw_ostream& line) { line << json::Value(convert(entry)); });
  });
}

} // namespace ral
