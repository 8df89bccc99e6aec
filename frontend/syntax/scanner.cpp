#include "frontend/syntax/scanner.h"

#include "frontend/limits.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>
#include <array>

namespace ral {
namespace {

constexpr auto endsWord = [] {
  std::array<bool, 256> table{};
  for (const unsigned char c : std::string_view(" \t\n\v\f|{}[]$^!<>\"'`();"))
    table[c] = true;
  return table;
}();

/// Pasted text brings these in, and as part of a word they would silently name another file.
constexpr std::array<std::string_view, 21> unicodeSpaces{
    "\u0085", "\u00A0", "\u1680", "\u2000", "\u2001", "\u2002", "\u2003",
    "\u2004", "\u2005", "\u2006", "\u2007", "\u2008", "\u2009", "\u200A",
    "\u2028", "\u2029", "\u202F", "\u205F", "\u3000", "\u200B", "\uFEFF"};
constexpr std::array<std::string_view, 4> curlyQuotes{"\u2018", "\u2019", "\u201C", "\u201D"};

template <std::size_t Size>
std::size_t prefixLength(std::string_view text,
                         const std::array<std::string_view, Size>& prefixes) {
  const auto found = std::ranges::find_if(
      prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
  return found == prefixes.end() ? 0 : found->size();
}

bool consumeDigits(llvm::StringRef& text) {
  const std::size_t before = text.size();
  text = text.drop_while(llvm::isDigit);
  return text.size() < before;
}

bool consumeInteger(llvm::StringRef& text) {
  if (!text.consume_front("-"))
    text.consume_front("+");
  return consumeDigits(text);
}

} // namespace

Token Scanner::next(bool inBrackets) {
  inBrackets_ = inBrackets;
  skipBlanks();
  start_ = {static_cast<std::uint32_t>(offset_), 0, line_};
  const TokenKind kind = offset_ == text_.size() ? TokenKind::EndOfFile : scan();
  return {kind, extent()};
}

TokenKind Scanner::scan() {
  switch (peek()) {
  case '\n':
  case ';':
    return take(TokenKind::End);
  case '[':
    return take(TokenKind::Open);
  case ']':
    return take(TokenKind::Close);
  case '`':
    return scanTag();
  case '$':
    return scanDollar();
  case '(':
    return scanParenthesis();
  case '#':
  case '\'':
    return scanLiteral(*fencesAhead());
  case '"':
    return scanQuoted();
  case '{':
    return refuseCode("a block");
  case '|':
    return refuseCode("a pipe");
  case '<':
  case '>':
    return refuseCode("a redirection");
  case '!':
  case '^':
    return refuseCode("a command");
  case ')':
  case '}':
    ++offset_;
    return refuse(Code::UnbalancedBracket, "this bracket closes nothing", {});
  default:
    if (inBrackets_ && peek() == ',')
      return take(TokenKind::Comma);
    return atColon() ? take(TokenKind::Colon) : scanWord();
  }
}

TokenKind Scanner::scanWord() {
  do
    ++offset_;
  while (!atWordEnd());
  if (!llvm::isASCII(text_[start_.begin]) &&
      prefixLength(reporter_.text(extent()), curlyQuotes) > 0)
    return refuse(Code::CurlyQuote, "this is a typographic quote, which starts no string",
                  "use the plain quote '");
  return TokenKind::Word;
}

TokenKind Scanner::scanTag() {
  ++offset_;
  if (nameLength(text_.substr(offset_)) == 0)
    return refuse(Code::SyntaxError, "expected a name after the backtick",
                  "a tag has one backtick, in front: `cwd .");
  skipName();
  return TokenKind::Tag;
}

TokenKind Scanner::scanDollar() {
  if (peek(1) == '[')
    return refuseCode("an expression");
  const bool parenthesised = peek(1) == '(';
  const std::size_t name = offset_ + (parenthesised ? 2 : 1);
  const std::size_t end = name + nameLength(text_.substr(name));
  if (parenthesised && (end == name || !text_.substr(end).starts_with(')')))
    return refuseCode("a command");
  if (end == name) {
    skipGroup();
    return refuse(Code::SyntaxError, "expected a name after '$'",
                  "a binding is read as $name or $(name)");
  }
  offset_ = end + (parenthesised ? 1 : 0);
  return TokenKind::Variable;
}

TokenKind Scanner::scanParenthesis() {
  if (peek(1) == ')') {
    offset_ += 2;
    return TokenKind::Unit;
  }
  skipGroup();
  return refuse(Code::SyntaxError, "parentheses are used only in () and $(name)",
                "put text that holds them in single quotes");
}

TokenKind Scanner::scanLiteral(std::size_t fences) {
  offset_ += fences + 1;
  // Only the hashes after a quote are counted, which keeps long fences linear.
  for (std::size_t quote = offset_; (quote = text_.find('\'', quote)) != std::string_view::npos;) {
    const std::string_view after = text_.substr(++quote, fences);
    if (after.size() == fences && after.find_first_not_of('#') == std::string_view::npos) {
      advanceTo(quote + fences);
      return TokenKind::Literal;
    }
  }
  reporter_.fatal(Code::UnterminatedString, extent(), "this string is never closed",
                  fences == 0 ? "text that holds a quote needs fences: #'it's'#"
                              : "close it with a quote and as many # as open it");
}

TokenKind Scanner::scanQuoted() {
  ++offset_;
  for (std::size_t end = offset_; end < text_.size(); end += text_[end] == '\\' ? 2 : 1) {
    if (text_[end] == '"') {
      advanceTo(end + 1);
      return TokenKind::Quoted;
    }
  }
  reporter_.fatal(Code::UnterminatedString, extent(), "this string is never closed",
                  "a backslash before a double quote escapes it");
}

TokenKind Scanner::refuseCode(std::string_view what) {
  skipGroup();
  reportRunsCode(extent(), what, reporter_);
  return TokenKind::Invalid;
}

TokenKind Scanner::refuse(Code code, std::string message, std::string help) {
  reporter_.error(code, extent(), std::move(message), std::move(help));
  return TokenKind::Invalid;
}

void Scanner::skipBlanks() {
  while (offset_ < text_.size() && (inBrackets_ || peek() != '\n')) {
    if (const std::size_t width = spaceWidth(offset_); width > 0)
      advanceTo(offset_ + width);
    else if (peek() == '#' && !fencesAhead())
      offset_ = std::min(text_.find('\n', offset_), text_.size());
    else
      return;
  }
}

/// Skips one character, and the bracketed group that it opens or stands before.
void Scanner::skipGroup() {
  const auto opens = [](char c) { return c == '{' || c == '(' || c == '['; };
  if (!opens(peek()))
    ++offset_;
  if (!opens(peek()))
    return;
  std::size_t end = offset_;
  std::size_t depth = 0;
  do {
    const char c = text_[end++];
    if (opens(c))
      ++depth;
    else if (c == '}' || c == ')' || c == ']')
      --depth;
  } while (depth > 0 && end < text_.size());
  advanceTo(end);
}

void Scanner::skipName() {
  offset_ += nameLength(text_.substr(offset_));
}

bool Scanner::atWordEnd() const {
  const char c = peek();
  return offset_ == text_.size() || endsWord[static_cast<unsigned char>(c)] ||
         (c == ',' && inBrackets_) || atColon() || (!llvm::isASCII(c) && spaceWidth(offset_) > 0);
}

bool Scanner::atColon() const {
  return peek() == ':' &&
         (offset_ + 1 == text_.size() || peek(1) == ']' || spaceWidth(offset_ + 1) > 0);
}

/// How many `#` come before a quote here; nothing if no quote follows them.
std::optional<std::size_t> Scanner::fencesAhead() const {
  const std::size_t end = text_.find_first_not_of('#', offset_);
  if (end == std::string_view::npos || text_[end] != '\'')
    return std::nullopt;
  return end - offset_;
}

std::size_t Scanner::spaceWidth(std::size_t offset) const {
  if (llvm::isASCII(text_[offset]))
    return llvm::isSpace(text_[offset]) ? 1 : 0;
  return prefixLength(text_.substr(offset), unicodeSpaces);
}

void Scanner::advanceTo(std::size_t offset) {
  for (; offset_ < offset; ++offset_)
    line_ += text_[offset_] == '\n' ? 1 : 0;
}

TokenKind Scanner::take(TokenKind kind) {
  advanceTo(offset_ + 1);
  return kind;
}

std::size_t nameLength(std::string_view text) {
  const auto inName = [](char c) { return llvm::isAlnum(c) || c == '_' || c == '-'; };
  return std::ranges::find_if_not(text, inName) - text.begin();
}

bool isNumber(std::string_view word) {
  llvm::StringRef rest(word);
  if (!consumeInteger(rest))
    return false;
  if (rest.consume_front(".") &&
      (!consumeDigits(rest) || (rest.consume_front_insensitive("e") && !consumeInteger(rest))))
    return false;
  return rest.empty();
}

} // namespace ral
