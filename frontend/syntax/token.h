#pragma once

#include "frontend/reporter.h"

namespace ral {

/// Up to `End`, the tokens of grammar/ProfileParser.g4, with its numbers.
enum class TokenKind : std::uint8_t {
  Word = 1,
  Literal,
  Quoted,
  Unit,
  Invalid,
  Tag,
  Variable,
  Open,
  Index,
  Close,
  Colon,
  Comma,
  Spread,
  Let,
  Equals,
  Return,
  End,
  EndOfFile
};

struct Token {
  TokenKind kind = TokenKind::EndOfFile;
  Extent extent;
};

} // namespace ral
