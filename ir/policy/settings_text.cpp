#include "ir/policy/settings_text.h"

#include "ir/base/text.h"
#include "ir/policy/fields/credentials.h"

#include <algorithm>

namespace ral {
namespace {

constexpr std::size_t none = std::string_view::npos;
constexpr std::string_view blank = " \t\r\n";
constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
constexpr std::size_t shortestToken = 20;

bool isDigit(char byte) {
  return byte >= '0' && byte <= '9';
}
bool inWord(char byte) {
  return isDigit(byte) || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z');
}

std::string_view trimmed(std::string_view text, std::string_view edge = blank) {
  text.remove_prefix(std::min(text.find_first_not_of(edge), text.size()));
  return text.substr(0, text.find_last_not_of(edge) + 1);
}

bool namesSecret(std::string_view name) {
  if (name.empty())
    return false;
  const std::string upper = asciiUpper(name);
  return looksLikeCredential(name, {}) || upper.find("HEADER") != none || upper.ends_with("PASS") ||
         upper.ends_with("AUTH") || upper.ends_with(".LOGIN") || upper == "APIKEYS";
}

bool isHarmless(std::string_view value) {
  value = trimmed(value, " \t\r\n\"'");
  return value == "true" || value == "false" ||
         (value.starts_with("${") && value.find_first_of("}:-") == value.size() - 1);
}

/// A URL is cleaned, not dropped, so that its tool is not sent to another registry.
std::string withoutUrls(std::string_view value) {
  std::string rest;
  for (const std::string_view word : split(value, ' '))
    if (word.find("://") == none)
      rest.append(word).append(" ");
  return std::string(trimmed(rest));
}

/// As in `curl -u USER:PASSWORD`.
bool passesLogin(std::string_view command) {
  std::string_view previous;
  for (const std::string_view word : split(command, ' ')) {
    if ((previous == "-u" || previous == "--user") && word.find(':') != none &&
        word.find("://") == none && word.find('$') == none)
      return true;
    previous = word;
  }
  return false;
}

bool isSecret(const SettingsLine& setting) {
  // Bundler names a login after its host.
  const bool login = setting.key.starts_with("BUNDLE_") && setting.key.find("__") != none &&
                     setting.value.find("://") == none &&
                     !setting.key.starts_with("BUNDLE_BUILD__");
  const std::string_view name = setting.key.substr(setting.key.find_last_of(":/") + 1);
  return !isHarmless(setting.value) && (login || namesSecret(name) || passesLogin(setting.value) ||
                                        looksLikeCredential({}, withoutUrls(setting.value)));
}

/// Empties the secrets of TOML's inline tables, whose other entries may name a registry.
std::string withoutInlineSecrets(std::string_view line) {
  std::string kept;
  for (std::size_t at = line.find('{'); at != none; at = line.find_first_of("{,")) {
    kept += line.substr(0, at + 1);
    line.remove_prefix(at + 1);
    const std::size_t equals = line.find_first_of("={,");
    if (equals == none || line[equals] != '=')
      continue;
    const std::size_t open = line.find_first_not_of(" \t", equals + 1);
    if (open == none || (line[open] != '"' && line[open] != '\''))
      continue;
    std::size_t close = open + 1;
    while (close < line.size() && line[close] != line[open])
      close += line[close] == '\\' && line[open] == '"' ? 2 : 1;
    const std::string_view key = trimmed(line.substr(0, equals));
    if (close < line.size() && isSecret({key, line.substr(open + 1, close - open - 1)})) {
      kept.append(" ").append(key).append(" = \"\"");
      line.remove_prefix(close + 1);
    }
  }
  return kept += line;
}

std::string withoutLogins(std::string_view text) {
  std::string kept;
  for (std::size_t scheme = 0; (scheme = text.find("://")) != none;) {
    const bool bySsh = text.substr(0, scheme).ends_with("ssh");
    kept += text.substr(0, scheme + 3);
    text.remove_prefix(scheme + 3);
    const std::string_view authority = text.substr(0, text.find_first_of("/ \t\r\n\"<"));
    if (const std::size_t at = authority.rfind('@');
        at != none && (!bySsh || authority.find(':') < at))
      text.remove_prefix(at + 1);
    // conda keeps a channel's token in its path.
    if (const std::size_t path = text.find_first_of("/ \t\r\n");
        path != none && text.substr(path).starts_with("/t/")) {
      kept.append(text.substr(0, path)).append("/t/WITHHELD");
      text.remove_prefix(std::min(text.find_first_of("/ \t\r\n\"'", path + 3), text.size()));
    }
    const std::string_view url = text.substr(0, text.find_first_of(" \t\r\n\"'<"));
    if (const std::size_t query = url.find('?');
        query != none && looksLikeCredential({}, url.substr(query))) {
      kept.append(url.substr(0, query)).append("?WITHHELD");
      text.remove_prefix(url.size());
    }
  }
  return kept += text;
}

/// A word is replaced, not dropped, so that a registry whose URL held it refuses aloud.
std::string withoutRandomWords(std::string_view text) {
  const bool hasUrl = text.find("://") != none;
  std::string kept;
  while (!text.empty()) {
    const std::string_view word(text.begin(), std::ranges::find_if_not(text, inWord));
    const bool inPath = !hasUrl && kept.ends_with('/');
    const bool random =
        word.size() >= shortestToken && !inPath && std::ranges::any_of(word, isDigit);
    kept += random ? "WITHHELD" : word;
    kept += text.substr(word.size(), 1);
    text.remove_prefix(std::min(word.size() + 1, text.size()));
  }
  return kept;
}

std::string cleaned(std::string_view text) {
  return withoutRandomWords(withoutLogins(text));
}

std::string_view takeLine(std::string_view& text) {
  const std::string_view line = text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1);
  text.remove_prefix(line.size());
  return line;
}

/// Takes from `rest` the lines that go on with the value which `line` began.
void skipValue(std::string_view line, std::string_view value, std::string_view& rest) {
  for (const std::string_view quotes : {R"(""")", "'''"}) {
    if (value.starts_with(quotes) && value.find(quotes, 3) == none) {
      while (!rest.empty() && takeLine(rest).find(quotes) == none) {
      }
      return;
    }
  }
  const std::size_t depth = line.find_first_not_of(blank);
  while (trimmed(line).ends_with('\\') && !rest.empty())
    line = takeLine(rest);
  const bool opens = value.empty() || value.find_first_of("|>[{") == 0;
  while (opens && !rest.empty() &&
         (rest.find_first_not_of(blank) > depth || trimmed(rest).find_first_of("]}-") == 0))
    takeLine(rest);
}

std::string linesWithoutTokens(std::string_view text) {
  std::string kept;
  bool inSection = false;
  while (!text.empty()) {
    const std::string line = withoutInlineSecrets(takeLine(text));
    const std::string_view content = trimmed(line);
    const SettingsLine setting = splitSetting(content);
    const bool comment = content.find_first_of("#;") == 0;
    const bool header = content.starts_with('[') && content.ends_with(']');
    inSection |= header;
    // A word that stands alone is no setting, and may be a pasted token.
    const bool stray = !inSection && line.starts_with(content) &&
                       std::ranges::any_of(content, inWord) && setting.key == content;
    const bool item = setting.key == "-" || content.find("://") < content.find_first_of(" =");
    if (comment ? namesSecret(content.substr(0, content.find('='))) ||
                      looksLikeCredential({}, withoutUrls(content))
                : !header && (stray || (!item && isSecret(setting))))
      skipValue(comment ? std::string_view() : line, comment || stray ? "none" : setting.value,
                text);
    else
      kept += cleaned(line);
  }
  return kept;
}

bool isXml(std::string_view text) {
  return trimmed(text.substr(text.starts_with(byteOrderMark) ? 3 : 0)).starts_with('<');
}

void skipPast(std::string_view& text, std::string_view end) {
  const std::size_t at = text.find(end);
  text.remove_prefix(at == none ? text.size() : at + end.size());
}

std::string withoutComments(std::string_view xml) {
  std::string kept;
  for (std::size_t at = 0; (at = xml.find("<!--")) != none; skipPast(xml, "-->")) {
    kept += xml.substr(0, at);
    xml.remove_prefix(at);
  }
  return kept += xml;
}

std::string elementsWithoutTokens(std::string_view xml) {
  std::string kept;
  while (!xml.empty()) {
    const std::size_t length = xml.starts_with('<') ? std::min(xml.find('>'), xml.size() - 1) + 1
                                                    : std::min(xml.find('<'), xml.size());
    const std::string_view piece = xml.substr(0, length);
    xml.remove_prefix(length);
    const bool opens = piece.size() > 1 && piece[0] == '<' && inWord(piece[1]);
    const std::string_view name =
        opens ? piece.substr(1, piece.find_first_of(" \t\r\n/>") - 1) : "";
    // NuGet names a setting in an attribute.
    std::string_view key = name == "add" ? piece : "";
    skipPast(key, "key=\"");
    if (!namesSecret(name) && !namesSecret(key.substr(0, key.find('"')))) {
      kept += cleaned(piece);
    } else if (isHarmless(xml.substr(0, xml.find('<'))) && key.empty()) {
      kept += piece;
    } else if (!piece.ends_with("/>")) {
      skipPast(xml, "</" + std::string(name));
      skipPast(xml, ">");
    }
  }
  return kept;
}

} // namespace

SettingsLine splitSetting(std::string_view line) {
  line = trimmed(line);
  std::size_t end = std::min(line.find('='), line.find_first_of(" \t"));
  if (end == none) // As in Java's `name:value`, or before a block of YAML.
    end = line.find(':');
  if (end == none)
    return {line, {}};
  std::string_view value = trimmed(line.substr(end));
  if (value.find_first_of("=:") == 0)
    value = trimmed(value.substr(1));
  return {trimmed(line.substr(0, end), ":\"'"), value};
}

std::string withoutTokens(std::string_view text) {
  if (text.find('\0') != none) // UTF-16, whose words would pass unread.
    return {};
  return isXml(text) ? elementsWithoutTokens(withoutComments(text)) : linesWithoutTokens(text);
}

bool holdsTokens(std::string_view text) {
  if (!isXml(text) || text.find('\0') != none)
    return withoutTokens(text) != text;
  const std::string elements = withoutComments(text);
  return elementsWithoutTokens(elements) != elements;
}

} // namespace ral
