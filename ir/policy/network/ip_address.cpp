#include "ir/policy/network/ip_address.h"

#include <algorithm>
#include <charconv>
#include <vector>

namespace ral {
namespace {

using Groups = std::array<std::uint16_t, 8>;

struct Range {
  Groups first;
  unsigned bits;
  AddressClass kind = AddressClass::Public;
};

constexpr Range v4Range(unsigned a, unsigned b, unsigned c, unsigned d, unsigned bits,
                        AddressClass kind) {
  return {{0, 0, 0, 0, 0, 0xffff, static_cast<std::uint16_t>(a << 8U | b),
           static_cast<std::uint16_t>(c << 8U | d)},
          IpAddress::bitsBeforeV4 + bits,
          kind};
}

using enum AddressClass;

/// The first that holds an address gives its class.
constexpr std::array classes{
    v4Range(169, 254, 169, 254, 32, Metadata),
    v4Range(100, 100, 100, 200, 32, Metadata),     // Alibaba
    v4Range(168, 63, 129, 16, 32, Metadata),       // Azure
    v4Range(192, 0, 0, 192, 32, Metadata),         // Oracle
    Range{{0xfd00, 0xec2}, 64, Metadata},          // Amazon
    Range{{0xfd20, 0xce}, 64, Metadata},           // Google
    Range{{0xfd00, 0xc1}, 64, Metadata},           // Oracle
    Range{{0xfd00, 0xa9fe, 0xa9fe}, 64, Metadata}, // Akamai
    v4Range(127, 0, 0, 0, 8, Loopback),
    Range{{0, 0, 0, 0, 0, 0, 0, 1}, 128, Loopback},
    v4Range(169, 254, 0, 0, 16, LinkLocal),
    Range{{0xfe80}, 10, LinkLocal},
    v4Range(0, 0, 0, 0, 8, Reserved),
    v4Range(224, 0, 0, 0, 3, Reserved),
    Range{{}, 128, Reserved},
    Range{{0xff00}, 8, Reserved},
    v4Range(10, 0, 0, 0, 8, Private),
    v4Range(100, 64, 0, 0, 10, Private),
    v4Range(172, 16, 0, 0, 12, Private),
    v4Range(192, 0, 0, 0, 24, Private),
    v4Range(192, 168, 0, 0, 16, Private),
    v4Range(198, 18, 0, 0, 15, Private),
    Range{{0xfc00}, 7, Private},
    Range{{0xfec0}, 10, Private},
    Range{{0x64, 0xff9b, 1}, 48, Private},
};

IpAddress addressOf(const Groups& groups) {
  IpAddress address;
  for (std::size_t index = 0; index < address.bytes.size(); ++index)
    address.bytes[index] = static_cast<std::uint8_t>(groups[index / 2] >> (index % 2 == 0 ? 8 : 0));
  return address;
}

Groups groupsOf(const IpAddress& address) {
  Groups groups{};
  for (std::size_t index = 0; index < groups.size(); ++index)
    groups[index] = address.bytes[2 * index] << 8U | address.bytes[2 * index + 1];
  return groups;
}

bool holds(const Range& range, const IpAddress& address) {
  return address.prefix(range.bits) == addressOf(range.first);
}

template <class Number>
std::optional<Number> wholeNumber(std::string_view text, int base) {
  Number number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number, base);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number)
                                                                  : std::nullopt;
}

std::optional<std::uint32_t> parseV4(std::string_view text) {
  if (std::ranges::count(text, '.') != 3)
    return std::nullopt;
  std::uint32_t number = 0;
  for (int part = 0; part < 4; ++part) {
    const std::string_view digits = text.substr(0, text.find('.'));
    const auto byte = wholeNumber<std::uint8_t>(digits, 10);
    if (!byte || (digits.size() > 1 && digits.front() == '0')) // Some read that as octal.
      return std::nullopt;
    number = number << 8U | *byte;
    text.remove_prefix(std::min(digits.size() + 1, text.size()));
  }
  return number;
}

/// One side of a `::`. Only the side that ends the address may end in an IPv4 one.
bool parseGroups(std::string_view text, bool last, std::vector<std::uint16_t>& groups) {
  if (text.ends_with(':'))
    return false;
  while (!text.empty() && groups.size() <= 8) {
    if (const auto number = last ? parseV4(text) : std::nullopt) {
      groups.push_back(*number >> 16U);
      groups.push_back(*number & 0xffffU);
      break;
    }
    const std::string_view digits = text.substr(0, text.find(':'));
    const auto group = wholeNumber<std::uint16_t>(digits, 16);
    if (!group || digits.size() > 4)
      return false;
    groups.push_back(*group);
    text.remove_prefix(std::min(digits.size() + 1, text.size()));
  }
  return true;
}

} // namespace

IpAddress IpAddress::v4(std::uint32_t number) {
  return addressOf({0, 0, 0, 0, 0, 0xffff, static_cast<std::uint16_t>(number >> 16U),
                    static_cast<std::uint16_t>(number)});
}

std::optional<IpAddress> IpAddress::parse(std::string_view text) {
  if (const std::optional<std::uint32_t> number = parseV4(text))
    return v4(*number);
  const std::size_t gap = text.find("::");
  const bool whole = gap == std::string_view::npos;
  std::vector<std::uint16_t> before;
  std::vector<std::uint16_t> after;
  if (!parseGroups(text.substr(0, gap), whole, before) ||
      (!whole && !parseGroups(text.substr(gap + 2), true, after)) ||
      (whole ? before.size() != 8 : before.size() + after.size() > 7))
    return std::nullopt;
  Groups groups{};
  std::ranges::copy(before, groups.begin());
  std::ranges::copy_backward(after, groups.end());
  return addressOf(groups);
}

bool IpAddress::isV4() const {
  return prefix(bitsBeforeV4) == v4(0);
}

IpAddress IpAddress::prefix(unsigned kept) const {
  IpAddress cut = *this;
  for (std::uint8_t& byte : cut.bytes) {
    const unsigned here = std::min(kept, 8U);
    byte &= static_cast<std::uint8_t>(0xff00U >> here);
    kept -= here;
  }
  return cut;
}

std::optional<IpAddress> IpAddress::wrapped() const {
  const Groups groups = groupsOf(*this);
  const auto at = [&](std::size_t group) {
    return std::uint32_t{groups[group]} << 16U | groups[group + 1];
  };
  if (groups[0] == 0x2002) // 6to4
    return v4(at(1));
  if (holds({{0x2001, 0}, 32}, *this)) // Teredo
    return v4(~at(6));
  const bool compatible = holds({{}, 96}, *this) && at(6) > 1;
  const bool translated = holds({{0, 0, 0, 0, 0xffff}, 96}, *this) ||
                          holds({{0x64, 0xff9b}, 96}, *this) ||
                          holds({{0x64, 0xff9b, 1}, 48}, *this);
  const bool isatap = (groups[4] & ~0x200U) == 0 && groups[5] == 0x5efe;
  return compatible || translated || isatap ? std::optional(v4(at(6))) : std::nullopt;
}

std::string IpAddress::text() const {
  std::string text;
  if (isV4()) {
    for (std::size_t index = 12; index < bytes.size(); ++index)
      text.append(text.empty() ? "" : ".").append(std::to_string(bytes[index]));
    return text;
  }
  const Groups groups = groupsOf(*this);
  std::size_t gap = groups.size();
  std::size_t gapSize = 1; // A lone zero is written out.
  for (std::size_t index = 0, zeros = 0; index < groups.size(); ++index) {
    zeros = groups[index] == 0 ? zeros + 1 : 0;
    if (zeros > gapSize) {
      gapSize = zeros;
      gap = index + 1 - zeros;
    }
  }
  for (std::size_t index = 0; index < groups.size(); ++index) {
    if (index == gap) {
      text += "::";
      index += gapSize - 1;
      continue;
    }
    std::array<char, 4> digits{};
    text.append(text.empty() || text.ends_with(':') ? "" : ":");
    text.append(digits.data(),
                std::to_chars(digits.data(), digits.data() + digits.size(), groups[index], 16).ptr);
  }
  return text;
}

AddressClass classify(const IpAddress& address) {
  const auto found =
      std::ranges::find_if(classes, [&](const Range& range) { return holds(range, address); });
  const AddressClass own = found == classes.end() ? Public : found->kind;
  const std::optional<IpAddress> inner = address.wrapped();
  return inner ? std::max(own, classify(*inner)) : own;
}

} // namespace ral
