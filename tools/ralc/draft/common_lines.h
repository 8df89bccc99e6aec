#pragma once

#include <string_view>
#include <vector>

namespace ral::drafts {

struct CommonLine {
  std::size_t before, after;
};

/// The positions of lines that two texts share, in order. They are as many as can be, unless more
/// than a thousand lines have moved. It takes time in proportion to the texts.
std::vector<CommonLine> commonLines(const std::vector<std::string_view>& before,
                                    const std::vector<std::string_view>& after);

} // namespace ral::drafts
