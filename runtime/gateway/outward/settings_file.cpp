#include "runtime/gateway/outward/settings_file.h"

#include "ir/base/text.h"
#include "runtime/posix/descriptor.h"

#include <algorithm>
#include <fcntl.h>

namespace ral::gateway {

std::vector<std::vector<std::string>> wordsOfSettings(const char* path) {
  const Descriptor file(open(path, O_RDONLY));
  std::string text = file ? readAll(file.get(), path) : "";
  std::ranges::replace_if(text, [](char letter) { return letter == '\t' || letter == '\r'; }, ' ');
  std::vector<std::vector<std::string>> lines;
  for (const std::string_view line : split(text, '\n'))
    if (const auto words = split(line.substr(0, line.find('#')), ' '); !words.empty())
      lines.emplace_back(words.begin(), words.end());
  return lines;
}

} // namespace ral::gateway
