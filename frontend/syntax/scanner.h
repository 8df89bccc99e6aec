#pragma once

#include "frontend/syntax/token.h"

namespace ral {

/// Cuts text into tokens. Keywords come out as words; what cannot be in a profile is reported, and
/// comes out as `Invalid`.
class Scanner {
public:
  explicit Scanner(Reporter& reporter) : reporter_(reporter), text_(reporter.file()->text) {}

  /// Inside brackets a newline is a space, and a comma is punctuation.
  Token next(bool inBrackets);

private:
  TokenKind scan();
  TokenKind scanWord();
  TokenKind scanTag();
  TokenKind scanDollar();
  TokenKind scanParenthesis();
  TokenKind scanLiteral(std::size_t fences);
  TokenKind scanQuoted();
  TokenKind refuseCode(std::string_view what);
  TokenKind refuse(Code code, std::string message, std::string help);

  void skipBlanks();
  void skipGroup();
  void skipName();
  bool atWordEnd() const;
  bool atColon() const;
  std::optional<std::size_t> fencesAhead() const;
  std::size_t spaceWidth(std::size_t offset) const;

  char peek(std::size_t ahead = 0) const {
    return offset_ + ahead < text_.size() ? text_[offset_ + ahead] : '\0';
  }
  void advanceTo(std::size_t offset);
  TokenKind take(TokenKind kind);
  Extent extent() const { return {start_.begin, static_cast<std::uint32_t>(offset_), start_.line}; }

  Reporter& reporter_;
  std::string_view text_;
  std::size_t offset_ = 0;
  std::uint32_t line_ = 1;
  Extent start_;
  bool inBrackets_ = false;
};

/// The length of the name of a binding or a tag that `text` starts with.
std::size_t nameLength(std::string_view text);

/// True for a bare word that ral reads as a number.
bool isNumber(std::string_view word);

} // namespace ral
