#pragma once

#include "runtime/portable/policy.h"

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

} // namespace ral
