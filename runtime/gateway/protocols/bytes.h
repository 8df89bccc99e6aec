#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace ral::gateway {

/// Reads big-endian fields. Past the end it yields zeros and empty texts, and `overran` is true.
class ByteReader {
public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  std::string_view take(std::size_t count) {
    overran_ |= count > rest_.size();
    const std::string_view taken = overran_ ? std::string_view() : rest_.substr(0, count);
    rest_.remove_prefix(overran_ ? rest_.size() : count);
    return taken;
  }
  std::uint32_t number(std::size_t width) {
    std::uint32_t value = 0;
    for (const char byte : take(width))
      value = value << 8U | static_cast<unsigned char>(byte);
    return value;
  }
  /// A field that follows its own length.
  std::string_view counted(std::size_t width) { return take(number(width)); }

  std::size_t left() const { return rest_.size(); }
  bool overran() const { return overran_; }

private:
  std::string_view rest_;
  bool overran_ = false;
};

inline std::string bigEndian(std::uint32_t value, std::size_t width) {
  std::string bytes;
  while (width-- > 0)
    bytes += static_cast<char>(value >> (8 * width));
  return bytes;
}

} // namespace ral::gateway
