#include "lowering/macos/check/expression.h"

#include "ir/base/error.h"

#include <llvm/ADT/StringRef.h>

namespace ral::macos {
namespace {

constexpr int maxDepth = 32;

class Reader {
public:
  explicit Reader(std::string_view text) : rest_(text) {}

  /// Up to the end of the text, or of the list that is open.
  std::vector<Expression> sequence(int depth) {
    if (depth > maxDepth)
      throw Error("the SBPL nests too deeply");
    std::vector<Expression> items;
    while (skipBlanks(), !rest_.empty() && !rest_.starts_with(")"))
      items.push_back(datum(depth));
    if (rest_.consume_front(")") != (depth > 0))
      throw Error("the SBPL has unbalanced parentheses");
    return items;
  }

private:
  void skipBlanks() {
    while ((rest_ = rest_.ltrim()).starts_with(";"))
      rest_ = rest_.split('\n').second;
  }

  Expression datum(int depth) {
    if (rest_.consume_front("("))
      return {.items = sequence(depth + 1)};
    if (rest_.consume_front("\""))
      return {Expression::Kind::String, string()};
    return {Expression::Kind::Symbol, take(rest_.find_first_of(" \t\n\v\f\r()\";")).str()};
  }

  std::string string() {
    std::string text;
    while (!rest_.consume_front("\"")) {
      if (rest_.empty())
        throw Error("the SBPL ends inside a string");
      text += rest_.consume_front("\\") ? escaped() : take(1).front();
    }
    return text;
  }

  char escaped() {
    const llvm::StringRef letter = take(1);
    std::uint8_t byte = 0;
    if (letter == "x" && !take(2).getAsInteger(16, byte))
      return static_cast<char>(byte);
    if (letter == "n")
      return '\n';
    if (letter != "\\" && letter != "\"")
      throw Error("the SBPL has an unknown escape");
    return letter.front();
  }

  llvm::StringRef take(std::size_t count) {
    const llvm::StringRef taken = rest_.take_front(count);
    rest_ = rest_.drop_front(taken.size());
    return taken;
  }

  llvm::StringRef rest_;
};

} // namespace

std::vector<Expression> readExpressions(std::string_view text) {
  return Reader(text).sequence(0);
}

} // namespace ral::macos
