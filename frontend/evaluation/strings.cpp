#include "frontend/evaluation/strings.h"

#include "frontend/limits.h"
#include "frontend/source_file.h"
#include "frontend/syntax/scanner.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/ConvertUTF.h>

#include <algorithm>

namespace ral {
namespace {

/// True for a number that ral prints as it was written.
bool printsAsWritten(std::string_view number) {
  return std::ranges::all_of(number, llvm::isDigit) && (number == "0" || !number.starts_with('0'));
}

class Expansion {
public:
  Expansion(Extent token, const Bindings& bindings, std::size_t& bytesSoFar, Reporter& reporter)
      : bindings_(bindings), reporter_(reporter), bytesSoFar_(bytesSoFar), token_(token),
        rest_(reporter.text({token.begin + 1, token.end - 1})), piece_(token) {}

  std::optional<std::string> run() && {
    while (!rest_.empty()) {
      piece_.begin = offset();
      if (rest_.consume_front("\\"))
        escape();
      else if (rest_.starts_with("!{") || rest_.starts_with("!$") || rest_.starts_with("$["))
        refuseCode();
      else if (rest_.consume_front("$"))
        splice();
      else
        text_ += take();
      limitText(bytesSoFar_ + text_.size(), token_, reporter_);
    }
    bytesSoFar_ += text_.size();
    return valid_ ? std::optional(std::move(text_)) : std::nullopt;
  }

private:
  void escape() {
    constexpr std::string_view names = "nrt\\0e\"$!~";
    constexpr std::string_view meanings{"\n\r\t\\\0\x1B\"$!~", names.size()};
    const char c = take();
    if (const std::size_t index = names.find(c); index != std::string_view::npos)
      text_ += meanings[index];
    else if (c == 'x' && !hexEscape())
      refuseEscape("\\x takes two hexadecimal digits, up to 7F; for other characters use \\u{...}");
    else if (c == 'u' && !unicodeEscape())
      refuseEscape("\\u takes a Unicode code point in braces, such as \\u{e9}");
    else if (c != 'x' && c != 'u' && c != '\n')
      refuseEscape("a backslash is written \\\\, or as it is in single quotes");
  }

  bool hexEscape() {
    unsigned code = 0;
    if (rest_.size() < 2 || rest_.take_front(2).getAsInteger(16, code) || code > 0x7F)
      return false;
    rest_ = rest_.drop_front(2);
    text_ += static_cast<char>(code);
    return true;
  }

  bool unicodeEscape() {
    unsigned code = 0;
    char bytes[UNI_MAX_UTF8_BYTES_PER_CODE_POINT];
    char* end = bytes;
    if (!rest_.consume_front("{") || rest_.consumeInteger(16, code) || !rest_.consume_front("}") ||
        !llvm::ConvertCodePointToUTF8(code, end))
      return false;
    text_.append(bytes, end);
    return true;
  }

  void splice() {
    const bool parenthesised = rest_.consume_front("(");
    const std::string_view name = takeName();
    if (parenthesised && (name.empty() || !rest_.consume_front(")")))
      return refuseCode();
    if (name.empty()) {
      text_ += '$';
      return;
    }
    const Value* value = &bindings_.read(name, piece());
    while (value->as<Record>() != nullptr && rest_.consume_front("[")) {
      const std::string_view field = takeName();
      if (!rest_.consume_front("]"))
        break;
      value = &bindings_.readField(*value, field, piece());
    }
    append(*value);
  }

  void append(const Value& value) {
    const auto* text = value.as<Text>();
    if (text != nullptr && (!text->number || printsAsWritten(text->text))) {
      text_ += text->text;
      return;
    }
    valid_ = false;
    if (text != nullptr)
      reportNumber(value, reporter_);
    else
      reportWrongType(value, piece(), "text to splice", reporter_);
  }

  void refuseEscape(std::string help) {
    rest_ = rest_.drop_while(isContinuationByte);
    valid_ = false;
    reporter_.error(Code::BadEscape, piece(), excerpt(reporter_.text(piece())) + " is no escape",
                    std::move(help));
  }

  void refuseCode() {
    rest_ = rest_.substr(rest_.size());
    valid_ = false;
    reportRunsCode(piece(), "a command", reporter_);
  }

  char take() {
    const char c = rest_.front();
    rest_ = rest_.drop_front();
    piece_.line += c == '\n' ? 1 : 0;
    return c;
  }

  std::string_view takeName() {
    const std::string_view name = rest_.take_front(nameLength(rest_));
    rest_ = rest_.drop_front(name.size());
    return name;
  }

  std::uint32_t offset() const { return token_.end - 1 - rest_.size(); }
  Extent piece() const { return {piece_.begin, offset(), piece_.line}; }

  const Bindings& bindings_;
  Reporter& reporter_;
  std::size_t& bytesSoFar_;
  Extent token_;
  llvm::StringRef rest_;
  Extent piece_; ///< The start of the escape or splice being read.
  std::string text_;
  bool valid_ = true;
};

} // namespace

std::string_view literalText(std::string_view token) {
  const std::size_t opening = token.find('\'') + 1;
  return token.substr(opening, token.size() - 2 * opening);
}

std::optional<std::string> expandQuoted(Extent token, const Bindings& bindings,
                                        std::size_t& bytesSoFar, Reporter& reporter) {
  return Expansion(token, bindings, bytesSoFar, reporter).run();
}

} // namespace ral
