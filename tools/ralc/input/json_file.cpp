#include "tools/ralc/input/json_file.h"

namespace ral {

bool nestsTooDeeply(std::string_view json) {
  constexpr int deepest = 64;
  int depth = 0;
  bool quoted = false;
  for (std::size_t index = 0; index < json.size() && depth <= deepest; ++index) {
    const char byte = json[index];
    if (byte == '\\')
      ++index;
    else if (byte == '"')
      quoted = !quoted;
    else if (!quoted)
      depth += (byte == '[' || byte == '{' ? 1 : 0) - (byte == ']' || byte == '}' ? 1 : 0);
  }
  return depth > deepest;
}

} // namespace ral
