#include "tools/ralc/output/text_diff.h"

#include "ir/base/text.h"

#include <fmt/format.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringRef.h>

namespace ral {
namespace {

/// The lines of one text that are still to be matched.
class Lines {
public:
  explicit Lines(llvm::StringRef text) {
    if (!text.empty())
      text.drop_back(text.ends_with("\n") ? 1 : 0).split(lines_, '\n');
    for (const llvm::StringRef line : lines_)
      ++remaining_[line];
  }

  bool done() const { return next_ == lines_.size(); }
  std::size_t position() const { return next_; }
  llvm::StringRef peek() const { return lines_[next_]; }
  std::size_t count(llvm::StringRef line) const { return remaining_.lookup(line); }
  llvm::StringRef take() {
    --remaining_[peek()];
    return lines_[next_++];
  }

private:
  llvm::SmallVector<llvm::StringRef> lines_;
  llvm::DenseMap<llvm::StringRef, std::size_t> remaining_;
  std::size_t next_ = 0;
};

bool match(const Lines& before, const Lines& after) {
  return !before.done() && !after.done() && before.peek() == after.peek();
}

bool isAdded(const Lines& before, const Lines& after) {
  return before.done() || (!after.done() && after.count(after.peek()) > before.count(after.peek()));
}

std::string range(std::size_t begin, std::size_t end) {
  return fmt::format("{},{}", begin + (end > begin ? 1 : 0), end - begin);
}

} // namespace

std::string diffLines(std::string_view beforeText, std::string_view afterText) {
  Lines before(beforeText), after(afterText);
  std::string text;
  while (!before.done() || !after.done()) {
    if (match(before, after)) {
      before.take();
      after.take();
      continue;
    }
    const std::size_t beforeStart = before.position(), afterStart = after.position();
    std::string removed, added;
    while (!match(before, after) && !(before.done() && after.done())) {
      if (isAdded(before, after))
        added += "+" + printable(after.take()) + "\n";
      else
        removed += "-" + printable(before.take()) + "\n";
    }
    text += fmt::format("@@ -{} +{} @@\n{}{}", range(beforeStart, before.position()),
                        range(afterStart, after.position()), removed, added);
  }
  return text;
}

} // namespace ral
