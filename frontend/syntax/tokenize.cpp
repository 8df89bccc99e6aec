#include "frontend/syntax/tokenize.h"

#include "frontend/limits.h"
#include "frontend/syntax/scanner.h"

#include <utility>

namespace ral {
namespace {

using enum TokenKind;

/// The longest entry, "`dir `cwd path,", is four tokens. This bounds the parser's memory on input
/// that is not made of entries.
constexpr std::size_t tokensPerEntry = 5;

bool endsValue(TokenKind kind) {
  return kind <= Invalid || kind == Variable || kind == Close;
}

bool startsValue(TokenKind kind) {
  return kind <= Open;
}

class Tokenizer {
public:
  explicit Tokenizer(Reporter& reporter) : reporter_(reporter), scanner_(reporter) {}

  std::vector<Token> run() && {
    for (advance(); current_.kind != EndOfFile;) {
      if (current_.kind == End)
        advance();
      else
        statement();
    }
    tokens_.push_back(current_);
    return std::move(tokens_);
  }

private:
  void statement() {
    limitEntries(statements_++, current_.extent, reporter_);
    const bool binds = isWord("let");
    if (isWord("return"))
      accept(Return);
    if (!binds || bindingHead())
      item(0);
    tokens_.push_back({End, current_.extent});
  }

  bool bindingHead() {
    const std::size_t start = tokens_.size();
    const Extent keyword = current_.extent;
    accept(Let);
    const std::string_view name = reporter_.text(current_.extent);
    if (current_.kind == Word && nameLength(name) == name.size()) {
      accept(Word);
      if (isWord("=")) {
        accept(Equals);
        return true;
      }
    }
    reporter_.error(Code::BadBinding, keyword.through(current_.extent),
                    "expected 'let name = value'",
                    "a name is letters, digits, _ and -, and the = has a space on each side");
    abandon(start);
    return false;
  }

  /// One value, up to the punctuation that ends it.
  void item(std::size_t nesting) {
    const std::size_t start = tokens_.size();
    while (!atItemEnd()) {
      if (tokens_.size() > start && endsValue(tokens_.back().kind) && !atIndex() &&
          startsValue(current_.kind) && current_.kind != Invalid) {
        if (atMissingComma())
          return;
        reportSecondValue(tokens_[start]);
        return abandon(start);
      }
      if (!startsValue(current_.kind) || current_.kind == Invalid) {
        reportPunctuation();
        return abandon(start);
      }
      if (current_.kind == Tag)
        limitNesting(++nesting, current_.extent, reporter_);
      if (current_.kind != Open)
        accept(current_.kind);
      else if (!brackets(nesting + 1))
        return abandon(start);
    }
  }

  /// False if the bracket is never closed.
  bool brackets(std::size_t nesting) {
    limitNesting(nesting, current_.extent, reporter_);
    const Extent open = current_.extent;
    const TokenKind opening = atIndex() ? Index : Open;
    ++depth_;
    accept(opening);
    while (current_.kind != Close && !atStatementEnd())
      entry(nesting);
    --depth_;
    if (current_.kind != Close) {
      if (!std::exchange(unclosed_, depth_ > 0))
        reporter_.error(Code::UnbalancedBracket, open, "this bracket is never closed");
      return false;
    }
    if (tokens_.back().kind == Comma && tokens_.end()[-2].kind != Open &&
        tokens_.end()[-2].kind != Colon)
      tokens_.pop_back();
    accept(Close);
    indexEnd_ = opening == Index ? tokens_.back().extent.end : 0;
    return true;
  }

  void entry(std::size_t nesting) {
    const Extent start = current_.extent;
    const bool spreads = isWord("...");
    if (spreads)
      accept(Spread);
    else
      splitKey();
    item(nesting);
    if (current_.kind != Colon && !spreads)
      limitEntries(++entries_, start, reporter_);
    while (current_.kind == Colon) {
      accept(Colon);
      item(nesting);
    }
    if (current_.kind == Comma)
      accept(Comma);
    else if (current_.kind != Close && !atStatementEnd())
      insertComma();
  }

  /// `fs:[…]` has the word `fs:`, but only one meaning.
  void splitKey() {
    const Extent word = current_.extent;
    const std::string_view text = reporter_.text(word);
    const std::string_view next = reporter_.text({word.end, word.end + 1});
    if (current_.kind != Word || text.size() < 2 || !text.ends_with(':') ||
        next.find_first_of("[`$'\"") != 0)
      return;
    reporter_.error(Code::SyntaxError, word, "a colon ends a key only before a space", {},
                    std::string(text) + " ");
    tokens_.push_back({Word, {word.begin, word.end - 1, word.line}});
    current_.kind = Colon;
  }

  void insertComma() {
    const Extent last = tokens_.back().extent;
    const bool sameLine = reporter_.text(last).find('\n') == std::string_view::npos;
    reporter_.error(Code::MissingComma,
                    sameLine ? Extent{last.end, last.end, last.line} : current_.extent,
                    "expected a comma between these entries", {}, ",");
    tokens_.push_back({Comma, last});
  }

  /// As opposed to a path with a space or a special character in it.
  bool atMissingComma() const {
    const Token& last = tokens_.back();
    return depth_ > 0 && last.extent.end < current_.extent.begin &&
           (last.kind != Word || current_.kind != Word || last.extent.line < current_.extent.line);
  }

  void reportSecondValue(const Token& first) {
    const Token& last = tokens_.back();
    const Extent both = last.extent.through(current_.extent);
    if (last.extent.end == current_.extent.begin && last.kind != Close)
      reporter_.error(Code::SyntaxError, both, "these are two values, with nothing between them",
                      "put the whole text in quotes: double ones if it reads a $name");
    else if (depth_ > 0)
      reporter_.error(Code::MissingComma, both, "expected a comma between these words",
                      "if they are one path, put it in single quotes");
    else if (first.kind == Word || first.kind == Variable)
      reportRunsCode(first.extent, "a command", reporter_);
    else
      reporter_.error(Code::SyntaxError, current_.extent, "expected the end of the statement");
  }

  void reportPunctuation() {
    if (current_.kind == Close)
      reporter_.error(Code::UnbalancedBracket, current_.extent, "this bracket closes nothing");
    else if (current_.kind == Colon)
      reporter_.error(Code::SyntaxError, current_.extent, "a field belongs inside brackets",
                      "a profile is a record: return [field: value]");
    else if (current_.kind == End)
      reporter_.error(Code::SyntaxError, current_.extent, "entries are separated by commas", {},
                      ",");
  }

  /// Replaces the item that began at token `start` with an `Invalid` token, and skips its rest.
  void abandon(std::size_t start) {
    const Extent where = start < tokens_.size() ? tokens_[start].extent : current_.extent;
    tokens_.resize(start);
    tokens_.push_back({Invalid, where});
    const std::size_t depth = depth_;
    while (!atStatementEnd() && (depth_ > depth || !atItemEnd())) {
      if (current_.kind == Open)
        ++depth_;
      else if (current_.kind == Close && depth_ > depth)
        --depth_;
      advance();
    }
    depth_ = depth;
  }

  bool atItemEnd() const {
    return atStatementEnd() || (depth_ > 0 && (current_.kind == Comma || current_.kind == Colon ||
                                               current_.kind == Close));
  }

  bool atStatementEnd() const {
    return current_.kind == EndOfFile || (depth_ == 0 && current_.kind == End);
  }

  bool atIndex() const {
    const std::uint32_t here = current_.extent.begin;
    return current_.kind == Open && !tokens_.empty() && tokens_.back().extent.end == here &&
           (tokens_.back().kind == Variable || indexEnd_ == here);
  }

  bool isWord(std::string_view word) const {
    return current_.kind == Word && reporter_.text(current_.extent) == word;
  }

  void accept(TokenKind kind) {
    tokens_.push_back({kind, current_.extent});
    limitEntries(tokens_.size() / tokensPerEntry, current_.extent, reporter_);
    advance();
  }

  void advance() { current_ = scanner_.next(depth_ > 0); }

  Reporter& reporter_;
  Scanner scanner_;
  Token current_;
  std::vector<Token> tokens_;
  std::size_t depth_ = 0; ///< Of brackets, at `current_`.
  std::size_t entries_ = 0;
  std::size_t statements_ = 0;
  std::uint32_t indexEnd_ = 0; ///< Where a further `[field]` would begin.
  bool unclosed_ = false;      ///< An inner bracket has been reported as never closed.
};

} // namespace

std::vector<Token> tokenize(Reporter& reporter) {
  return Tokenizer(reporter).run();
}

} // namespace ral
