#include "runtime/gateway/protocols/http.h"

#include <algorithm>
#include <charconv>

namespace ral::gateway::http {
namespace {

using enum Opening::Kind;

constexpr auto nowhere = std::string_view::npos;
/// All that some server takes for a space in a start line.
constexpr std::string_view blanks = " \t\v\f\r";
constexpr std::string_view blankLines = " \t\v\f\r\n";
constexpr std::size_t longestMethod = 64;

char lower(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

bool startsWithFolded(std::string_view text, std::string_view prefix) {
  return std::ranges::equal(text.substr(0, prefix.size()), prefix, {}, lower);
}

bool isToken(std::string_view text) {
  return !text.empty() && std::ranges::all_of(text, [](char letter) {
    return (lower(letter) >= 'a' && lower(letter) <= 'z') || (letter >= '0' && letter <= '9') ||
           std::string_view("!#$%&'*+-.^_`|~").find(letter) != nowhere;
  });
}

std::string_view after(std::string_view text, std::string_view skipped) {
  return text.substr(std::min(text.find_first_not_of(skipped), text.size()));
}

std::vector<std::string_view> wordsOf(std::string_view line) {
  std::vector<std::string_view> words;
  while (!(line = after(line, blanks)).empty()) {
    words.push_back(line.substr(0, line.find_first_of(blanks)));
    line.remove_prefix(words.back().size());
  }
  return words;
}

bool isTarget(std::string_view word) {
  return word.starts_with('/') || word == "*" || parseUrl(word);
}

bool isRequestLine(const std::vector<std::string_view>& words) {
  // The oldest form has no version, and can still name a host.
  return (words.size() > 2 && startsWithFolded(words.back(), "http/")) ||
         (words.size() == 2 && words[0] == "GET" && startsWithFolded(words[1], "http") &&
          parseUrl(words[1]));
}

} // namespace

bool isField(std::string_view line, std::string_view name) {
  return startsWithFolded(line, name) && line.substr(name.size()).starts_with(':');
}

std::vector<std::string_view> Head::values(std::string_view name) const {
  std::vector<std::string_view> found;
  for (const std::string_view line : lines)
    if (isField(line, name)) {
      const std::string_view value = after(line.substr(name.size() + 1), blanks);
      found.push_back(value.substr(0, value.find_last_not_of(blanks) + 1));
    }
  return found;
}

bool Head::isPlain() const {
  return words.size() == 3 && std::ranges::all_of(lines, [](std::string_view line) {
           const std::size_t colon = line.find(':');
           return colon != nowhere && isToken(line.substr(0, colon)) &&
                  line.find_first_of(std::string_view("\r\0", 2)) == nowhere;
         });
}

std::optional<Head> parseHead(std::string_view bytes) {
  Head head;
  std::string_view rest = after(bytes, blankLines);
  for (std::size_t end = 0; (end = rest.find('\n')) != nowhere;) {
    std::string_view line = rest.substr(0, end);
    rest.remove_prefix(end + 1);
    if (line.ends_with('\r'))
      line.remove_suffix(1);
    if (line.empty()) {
      head.size = bytes.size() - rest.size();
      return head;
    }
    if (head.words.empty())
      head.words = wordsOf(line);
    else
      head.lines.push_back(line);
  }
  return std::nullopt;
}

Authority parseAuthority(std::string_view text) {
  Authority authority;
  const std::size_t colon = text.rfind(':');
  if (colon != nowhere && colon > 0 && (text.find(':') == colon || text[colon - 1] == ']')) {
    std::uint16_t port = 0;
    const char* end = text.data() + text.size();
    if (const auto read = std::from_chars(text.data() + colon + 1, end, port);
        read.ec == std::errc() && read.ptr == end) {
      authority.port = port;
      text = text.substr(0, colon);
    }
  }
  if (text.starts_with('[') && text.ends_with(']') && text.find(':') != nowhere)
    text = text.substr(1, text.size() - 2);
  authority.host = text;
  return authority;
}

std::optional<Url> parseUrl(std::string_view text) {
  const std::size_t mark = text.find("://");
  if (mark == nowhere || !isToken(text.substr(0, mark)))
    return std::nullopt;
  const std::string_view rest = text.substr(mark + 3);
  const std::string_view authority = rest.substr(0, rest.find_first_of("/?#"));
  return Url{text.substr(0, mark), authority, rest.substr(authority.size())};
}

Opening readOpening(std::string_view bytes) {
  const std::string_view request = after(bytes, blankLines);
  if (request.empty())
    return {Undecided};
  const std::string_view method = request.substr(0, request.find_first_of(blankLines));
  if (!isToken(method))
    return {Other};
  const std::size_t lineEnd = request.find('\n');
  if (lineEnd == nowhere) {
    // A long run of text is an endless request line only if it begins like one.
    const std::string_view target = after(request.substr(method.size()), blanks);
    const bool unlike = method.size() > longestMethod ||
                        (!target.empty() && !target.starts_with('/') && !parseUrl(target));
    return {bytes.size() >= longestOpening && unlike ? Other : Undecided};
  }
  const std::vector<std::string_view> words = wordsOf(request.substr(0, lineEnd));
  if (!isRequestLine(words)) // Some servers read fields after no version, or another's.
    return {words.size() > 1 && isTarget(words[1]) ? Veiled : Other};
  if (words == std::vector<std::string_view>{"PRI", "*", "HTTP/2.0"})
    return {Veiled};
  if (words.size() != 3)
    return {Nameless};

  const std::optional<Head> head = parseHead(request);
  if (!head)
    return {Unfinished};
  std::vector<std::string_view> authorities = head->values("host");
  if (const std::string_view target = words[1]; !target.starts_with('/') && target != "*")
    authorities.push_back(parseUrl(target).value_or(Url{.authority = target}).authority);
  Opening opening{Named};
  for (const std::string_view authority : authorities)
    opening.hosts.push_back(parseAuthority(authority).host);
  return head->isPlain() && !authorities.empty() ? opening : Opening{Nameless};
}

std::string percentDecoded(std::string_view text) {
  std::string decoded;
  while (!text.empty()) {
    unsigned char byte = 0;
    const bool escape =
        text.size() >= 3 && text[0] == '%' &&
        std::from_chars(text.data() + 1, text.data() + 3, byte, 16).ptr == text.data() + 3;
    decoded += escape ? static_cast<char>(byte) : text[0];
    text.remove_prefix(escape ? 3 : 1);
  }
  return decoded;
}

std::string basicCredentials(std::string_view userAndPassword) {
  constexpr std::string_view digits =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text = "Basic ";
  for (std::size_t at = 0; at < userAndPassword.size(); at += 3) {
    const std::string_view group = userAndPassword.substr(at, 3);
    std::uint32_t bits = 0;
    for (std::size_t byte = 0; byte < 3; ++byte)
      bits = bits << 8U | (byte < group.size() ? static_cast<unsigned char>(group[byte]) : 0U);
    for (std::size_t digit = 0; digit < 4; ++digit)
      text += digit <= group.size() ? digits[bits >> (18 - 6 * digit) & 63U] : '=';
  }
  return text;
}

} // namespace ral::gateway::http
