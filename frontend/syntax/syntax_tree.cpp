#include "frontend/syntax/syntax_tree.h"

#include "frontend/syntax/tokenize.h"

namespace ral {
namespace {

static_assert(static_cast<int>(TokenKind::Word) == ProfileParser::WORD &&
              static_cast<int>(TokenKind::Open) == ProfileParser::OPEN &&
              static_cast<int>(TokenKind::End) == ProfileParser::END);

/// All that the parser needs of a token. A `CommonToken` is four times the size.
class ParserToken : public antlr4::Token {
public:
  ParserToken(TokenKind kind, std::uint32_t index) : kind_(kind), index_(index) {}

  std::size_t getType() const override {
    return kind_ == TokenKind::EndOfFile ? EOF : static_cast<std::size_t>(kind_);
  }
  std::size_t getTokenIndex() const override { return index_; }

  std::string getText() const override { return {}; }
  std::string toString() const override { return {}; }
  std::size_t getLine() const override { return 0; }
  std::size_t getCharPositionInLine() const override { return 0; }
  std::size_t getChannel() const override { return DEFAULT_CHANNEL; }
  std::size_t getStartIndex() const override { return 0; }
  std::size_t getStopIndex() const override { return 0; }
  antlr4::TokenSource* getTokenSource() const override { return nullptr; }
  antlr4::CharStream* getInputStream() const override { return nullptr; }

private:
  TokenKind kind_;
  std::uint32_t index_;
};

std::vector<std::unique_ptr<antlr4::Token>> forParser(const std::vector<Token>& tokens) {
  std::vector<std::unique_ptr<antlr4::Token>> converted;
  converted.reserve(tokens.size());
  for (const Token& token : tokens)
    converted.push_back(std::make_unique<ParserToken>(token.kind, converted.size()));
  return converted;
}

/// Resumes after the brackets or the statement that an error is in. ANTLR's own strategy guesses at
/// tokens, and computes follow sets even for input with no error.
class SkipToCloser : public antlr4::DefaultErrorStrategy {
public:
  SkipToCloser(const std::vector<Token>& tokens, Reporter& reporter)
      : tokens_(tokens), reporter_(reporter) {}

  void sync(antlr4::Parser* /*parser*/) override {}

  antlr4::Token* recoverInline(antlr4::Parser* parser) override {
    throw antlr4::InputMismatchException(parser);
  }

  void reportError(antlr4::Parser* parser, const antlr4::RecognitionException& /*error*/) override {
    if (inErrorRecoveryMode(parser))
      return;
    beginErrorCondition(parser);
    const Token& found = tokens_[parser->getCurrentToken()->getTokenIndex()];
    reporter_.error(Code::SyntaxError, found.extent,
                    "expected " + expected(*parser) + ", found " +
                        (found.kind == TokenKind::End ? "the end of the statement"
                                                      : excerpt(reporter_.text(found.extent))));
  }

  void recover(antlr4::Parser* parser, std::exception_ptr /*error*/) override {
    if (parser->getContext()->getRuleIndex() == ProfileParser::RuleStatement)
      skipPast(*parser, ProfileParser::END);
    else if (inCollection(*parser) || inIndex(*parser))
      skipPast(*parser, ProfileParser::CLOSE);
  }

private:
  static bool inCollection(antlr4::Parser& parser) {
    return parser.getContext()->getRuleIndex() == ProfileParser::RuleCollection;
  }

  static bool inIndex(antlr4::Parser& parser) {
    return parser.getContext()->getRuleIndex() == ProfileParser::RuleFieldPath;
  }

  static std::string expected(antlr4::Parser& parser) {
    if (inIndex(parser))
      return "the name of one field";
    const bool atStart = parser.getTokenStream()->LA(-1) == ProfileParser::OPEN;
    return inCollection(parser) && !atStart ? "a comma or ']'" : "a value";
  }

  static void skipPast(antlr4::Parser& parser, std::size_t closer) {
    for (int depth = 0; parser.getCurrentToken()->getType() != antlr4::Token::EOF;) {
      const std::size_t type = parser.consume()->getType();
      if (type == closer && depth <= 0)
        return;
      if (type == ProfileParser::OPEN || type == ProfileParser::INDEX)
        ++depth;
      else if (type == ProfileParser::CLOSE)
        --depth;
    }
  }

  const std::vector<Token>& tokens_;
  Reporter& reporter_;
};

} // namespace

SyntaxTree::SyntaxTree(Reporter& reporter)
    : tokens_(tokenize(reporter)), source_(forParser(tokens_)), stream_(&source_),
      parser_(&stream_) {
  parser_.setBuildParseTree(false);
  parser_.setErrorHandler(std::make_shared<SkipToCloser>(tokens_, reporter));
  script_ = parser_.script();
}

Extent SyntaxTree::extentOf(const antlr4::ParserRuleContext& node) const {
  const Extent first = token(node.start).extent;
  const bool empty = node.stop == nullptr || token(node.stop).extent.end < first.begin;
  return empty ? first : first.through(token(node.stop).extent);
}

} // namespace ral
