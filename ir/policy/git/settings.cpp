#include "ir/policy/git/settings.h"

namespace ral {
namespace {

bool isLetter(char letter) {
  return (letter | 0x20) >= 'a' && (letter | 0x20) <= 'z';
}

bool isBlank(char letter) {
  return letter == ' ' || letter == '\t' || letter == '\r';
}

class SettingsParser {
public:
  explicit SettingsParser(std::string_view text) : rest_(text) {}

  std::optional<std::vector<GitSetting>> settings() {
    std::vector<GitSetting> all;
    while (!rest_.empty()) {
      advance();
      if (letter_ == '#' || letter_ == ';')
        skipComment();
      else if (letter_ == '[' ? !header()
                              : letter_ != '\n' && !isBlank(letter_) && !entry(all.emplace_back()))
        return std::nullopt;
    }
    return all;
  }

private:
  /// The end of the text reads as the end of a line.
  char advance() {
    if (rest_.starts_with("\r\n"))
      rest_.remove_prefix(1);
    letter_ = rest_.empty() ? '\n' : rest_.front();
    rest_.remove_prefix(rest_.empty() ? 0 : 1);
    return letter_;
  }

  void skipComment() {
    while (letter_ != '\n')
      advance();
  }

  std::string word() {
    std::string text;
    for (; isLetter(letter_) || (letter_ >= '0' && letter_ <= '9') || letter_ == '-'; advance())
      text += static_cast<char>(letter_ | 0x20);
    return text;
  }

  bool header() {
    advance();
    section_ = word();
    subsection_.clear();
    if (letter_ == ']')
      return !section_.empty();
    section_ += ".*";
    if (letter_ == '.') {
      for (; letter_ == '.'; subsection_ += word()) {
        subsection_ += subsection_.empty() ? "" : ".";
        advance();
      }
      if (letter_ == ']')
        return true;
      subsection_ += '.';
    }
    if (!isBlank(letter_))
      return false;
    while (isBlank(letter_))
      advance();
    if (letter_ != '"')
      return false;
    while (advance() != '"') {
      if ((letter_ == '\\' ? advance() : letter_) == '\n')
        return false;
      subsection_ += letter_;
    }
    return advance() == ']';
  }

  bool entry(GitSetting& setting) {
    if (!isLetter(letter_) || section_.empty())
      return false;
    setting = {section_ + '.' + word(), subsection_, {}};
    while (letter_ == ' ' || letter_ == '\t')
      advance();
    if (letter_ == '\n')
      setting.value = "true";
    return letter_ == '\n' || (letter_ == '=' && value(setting.value));
  }

  bool value(std::string& text) {
    constexpr std::string_view escapes = "tbn\\\"";
    constexpr std::string_view meanings = "\t\b\n\\\"";
    bool quoted = false;
    std::string blanks;
    while (advance() != '\n') {
      if (!quoted && (letter_ == '#' || letter_ == ';')) {
        skipComment();
        break;
      }
      if (!quoted && isBlank(letter_)) {
        blanks.append(text.empty() ? 0 : 1, letter_);
        continue;
      }
      text += blanks;
      blanks.clear();
      if (letter_ == '"')
        quoted = !quoted;
      else if (letter_ != '\\')
        text += letter_;
      else if (const std::size_t escape = escapes.find(advance()); escape != std::string_view::npos)
        text += meanings[escape];
      else if (letter_ != '\n')
        return false;
    }
    return !quoted;
  }

  std::string_view rest_;
  char letter_ = '\n';
  std::string section_;
  std::string subsection_;
};

} // namespace

std::optional<std::vector<GitSetting>> parseGitSettings(std::string_view text) {
  constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
  if (text.starts_with(byteOrderMark))
    text.remove_prefix(byteOrderMark.size());
  return text.find('\0') == std::string_view::npos ? SettingsParser(text).settings() : std::nullopt;
}

} // namespace ral
