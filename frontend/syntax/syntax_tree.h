#pragma once

#include "frontend/syntax/token.h"

#include <ProfileParser.h>

namespace ral {

/// A parsed profile. Where a node's `exception` is set its error has been reported, and its labels
/// may be null.
class SyntaxTree {
public:
  using Statement = ProfileParser::StatementContext;
  using Expression = ProfileParser::ValueContext;
  using Collection = ProfileParser::CollectionContext;
  using Entry = ProfileParser::EntryContext;

  explicit SyntaxTree(Reporter& reporter);

  const std::vector<Statement*>& statements() const { return script_->statements; }
  const Token& token(const antlr4::Token* token) const { return tokens_[token->getTokenIndex()]; }
  Extent extentOf(const antlr4::ParserRuleContext& node) const;

private:
  std::vector<Token> tokens_;
  antlr4::ListTokenSource source_;
  antlr4::BufferedTokenStream stream_;
  ProfileParser parser_;
  ProfileParser::ScriptContext* script_;
};

} // namespace ral
