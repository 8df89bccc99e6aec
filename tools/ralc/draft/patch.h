#pragma once

#include <cstdint>
#include <string>

namespace ral::drafts {

/// A file as Git knows it.
struct Blob {
  std::uint32_t mode = 0; ///< 0100644, 0100755 or 0120000; 0 for no file.
  std::string contents;
  bool operator==(const Blob&) const = default;
};

/// The patch for one name, as `git diff --binary` would write it. Empty if nothing differs.
std::string formatPatch(const std::string& name, const Blob& before, const Blob& after);

} // namespace ral::drafts
