#pragma once

#include "ir/base/error.h"
#include "ir/base/path.h"

#include <cstdint>
#include <type_traits>

namespace ral {

/// Little-endian, length-prefixed encoding. A type lists its fields once, in a function
/// `template <class Wire> void transfer(Wire&, Type&)` that serves both directions.
class WireWriter {
public:
  template <class... Fields>
  void operator()(const Fields&... fields) {
    (put(fields), ...);
  }
  /// An enumeration or small number, which the reader checks against `last`.
  template <class Small>
  void bounded(const Small& value, Small /*last*/) {
    put(static_cast<std::uint8_t>(value));
  }
  std::string take() { return std::move(bytes_); }

private:
  void put(const std::string& text) {
    put(static_cast<std::uint32_t>(text.size()));
    bytes_ += text;
  }
  void put(const Path& path) { put(path.text()); }
  template <class Item>
  void put(const std::vector<Item>& items) {
    put(static_cast<std::uint32_t>(items.size()));
    for (const Item& item : items)
      put(item);
  }
  template <class Item>
  void put(const std::optional<Item>& item) {
    put(item.has_value());
    if (item)
      put(*item);
  }
  template <class Item>
  void put(const Item& item) {
    if constexpr (std::is_integral_v<Item>) {
      for (unsigned byte = 0; byte < sizeof item; ++byte)
        bytes_ += static_cast<char>(static_cast<std::uint64_t>(item) >> (8 * byte));
    } else {
      transfer(*this, const_cast<Item&>(item)); // Writing never modifies it.
    }
  }

  std::string bytes_;
};

/// Throws an `Error` on anything that a `WireWriter` could not have written.
class WireReader {
public:
  explicit WireReader(std::string_view bytes) : rest_(bytes) {}

  template <class... Fields>
  void operator()(Fields&... fields) {
    (get(fields), ...);
  }
  template <class Small>
  void bounded(Small& value, Small last) {
    const auto raw = number<std::uint8_t>();
    require(raw <= static_cast<std::uint8_t>(last));
    value = static_cast<Small>(raw);
  }
  bool atEnd() const { return rest_.empty(); }
  void finish() const { require(atEnd()); }
  static void require(bool wellFormed) {
    if (!wellFormed)
      throw Error("its contents are malformed");
  }

private:
  std::string_view bytes(std::size_t count) {
    require(count <= rest_.size());
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(count);
    return taken;
  }
  template <class Number>
  Number number() {
    std::uint64_t value = 0;
    unsigned shift = 0;
    for (const char byte : bytes(sizeof(Number)))
      value |= std::uint64_t{static_cast<unsigned char>(byte)} << (8 * shift++);
    return static_cast<Number>(value);
  }

  void get(bool& flag) { bounded(flag, true); }
  void get(std::string& text) { text = bytes(number<std::uint32_t>()); }
  void get(std::string_view& part) { part = bytes(number<std::uint32_t>()); }
  void get(Path& path) {
    std::optional<Path> normal = Path::fromNormal(bytes(number<std::uint32_t>()));
    require(normal.has_value());
    path = std::move(normal).value_or(Path{});
  }
  template <class Item>
  void get(std::vector<Item>& items) {
    const std::size_t count = number<std::uint32_t>();
    require(count <= rest_.size());
    // A false count must not claim more memory than the input could fill.
    items.reserve(std::min(count, 4 * rest_.size() / sizeof(Item)));
    for (std::size_t index = 0; index < count; ++index)
      get(items.emplace_back());
  }
  template <class Item>
  void get(std::optional<Item>& item) {
    bool present = false;
    get(present);
    if (present)
      get(item.emplace());
  }
  template <class Item>
  void get(Item& item) {
    if constexpr (std::is_integral_v<Item>)
      item = number<Item>();
    else
      transfer(*this, item);
  }

  std::string_view rest_;
};

template <class Value>
std::string toWire(const Value& value) {
  WireWriter writer;
  writer(value);
  return writer.take();
}

template <class Value>
Value fromWire(std::string_view bytes) {
  WireReader reader(bytes);
  Value value;
  reader(value);
  reader.finish();
  return value;
}

} // namespace ral
