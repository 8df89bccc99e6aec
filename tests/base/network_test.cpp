#include "ir/policy/network/net_rules.h"
#include "tests/support/catch.h"

#include <arpa/inet.h>
#include <random>

namespace ral {
namespace {

IpAddress ip(std::string_view text) {
  return IpAddress::parse(text).value();
}

NetRules allowing(std::initializer_list<std::string_view> entries) {
  NetRules rules{.lists = {{}}};
  for (const std::string_view entry : entries)
    rules.lists[0].entries.push_back({Endpoint::parse(entry).value()});
  return rules;
}

TEST_CASE("addresses_are_read_as_the_c_library_reads_them") {
  constexpr std::array pieces{":",      ":",    "::", "0",       "1",   "fFff", "01", "12345",
                              "1:2:3:", "4:5:", ".",  "1.2.3.4", "256", "g",    "-",  "%"};
  std::mt19937 random(1);
  int valid = 0;
  for (int round = 0; round < 50000; ++round) {
    std::string text;
    for (unsigned count = random() % 7; count > 0; --count)
      text += pieces[random() % pieces.size()];
    IpAddress expected = IpAddress::v4(0);
    const bool isOne = inet_pton(AF_INET, text.c_str(), &expected.bytes[12]) == 1 ||
                       inet_pton(AF_INET6, text.c_str(), expected.bytes.data()) == 1;
    if (IpAddress::parse(text) != (isOne ? std::optional(expected) : std::nullopt) ||
        (isOne && ip(expected.text()) != expected))
      FAIL(text);
    valid += isOne ? 1 : 0;
  }
  CHECK(valid > 1000);
}

TEST_CASE("a_name_is_plain_ascii_or_nothing") {
  using namespace std::string_view_literals;
  CHECK(normalHostName("A-1._b.Example.COM.") == "a-1._b.example.com");
  for (const std::string_view text : {""sv, "."sv, "a..b"sv, "a.b.."sv, "a\0.b"sv, "a%2e.b"sv,
                                      "u@a.b"sv, "é.b"sv, "a b"sv, "127.1"sv, "0X7f000001"sv})
    CHECK_FALSE(normalHostName(text));
  CHECK(normalHostName(std::string(63, 'a')));
  CHECK_FALSE(normalHostName(std::string(64, 'a')));
}

TEST_CASE("no_name_leads_to_a_guarded_address_in_any_wrapping") {
  const NetRules rules = allowing({"a.test"});
  const Endpoint named = Endpoint::host("a.test", 443);
  const std::array own{ip("203.0.113.9")};
  for (const char* text : {"127.0.0.2",
                           "0.0.0.0",
                           "::",
                           "::1",
                           "169.254.169.254",
                           "100.100.100.200",
                           "168.63.129.16",
                           "fd00:ec2::254",
                           "fe80::1",
                           "224.0.0.1",
                           "255.255.255.255",
                           "ff02::1",
                           "::ffff:127.0.0.1",
                           "::127.0.0.1",
                           "64:ff9b::169.254.169.254",
                           "2002:7f00:1::",
                           "2001:0:1:2:3:4:80ff:fffe",
                           "2001:db8::5efe:127.0.0.1",
                           "203.0.113.9",
                           "64:ff9b::203.0.113.9"}) {
    INFO(text);
    CHECK_FALSE(rules.mayDial(named, ip(text), own));
  }
  for (const char* text : {"203.0.113.7", "2001:db8::1", "64:ff9b::203.0.113.7", "10.0.0.1"})
    CHECK(rules.mayDial(named, ip(text), own));
  CHECK(allowing({"a.test", "203.0.113.9:443"}).mayDial(named, own[0], own));
}

TEST_CASE("an_excluded_range_holds_in_a_wrapping_and_a_range_keeps_to_its_family") {
  NetRules rules = allowing({"[::]/0:*"});
  CHECK(rules.allows(Endpoint::at(ip("64:ff9b::203.0.113.7"), 1)));
  CHECK_FALSE(rules.allows(Endpoint::at(ip("203.0.113.7"), 1)));
  rules.exclusions = allowing({"203.0.113.0/24:*"}).lists[0].entries;
  CHECK_FALSE(rules.allows(Endpoint::at(ip("64:ff9b::203.0.113.7"), 1)));
}

} // namespace
} // namespace ral
