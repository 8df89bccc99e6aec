#include "tools/ralc/suggest/passing_names.h"

#include <llvm/ADT/StringExtras.h>

#include <algorithm>

namespace ral {
namespace {

int classOf(char letter) {
  return llvm::isDigit(letter) ? 0 : llvm::isUpper(letter) ? 1 : 2;
}

/// People's words seldom go back and forth between digits, capitals and small letters.
bool looksRandom(llvm::StringRef word) {
  int changes = 0;
  for (std::size_t index = 1; index < word.size(); ++index) {
    const int before = classOf(word[index - 1]);
    const int now = classOf(word[index]);
    changes += before != now && (before != 1 || now != 2) ? 1 : 0;
  }
  return word.size() >= 6 && changes >= 2;
}

} // namespace

bool isOneOffName(std::string_view name) {
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(name, words, ".-_~ ");
  const bool marked = std::ranges::any_of(
      words, [](llvm::StringRef word) { return word.starts_with("tmp") || word == "temp"; });
  return std::ranges::any_of(words, [&](llvm::StringRef word) {
    const bool number = std::ranges::all_of(word, llvm::isDigit);
    return looksRandom(word) || (number && word.size() >= 5) ||
           (marked && (number || (word.starts_with("tmp") && word.size() >= 9) ||
                       (words.front() == "tmp" && word.size() >= 6)));
  });
}

bool isVersionName(std::string_view name, bool folder) {
  if (name.starts_with('v'))
    name.remove_prefix(1);
  if (!folder && name.substr(0, name.find('-')).find_first_not_of("0123456789.") < name.size())
    return false;
  for (std::size_t dot = 1; dot + 1 < name.size(); ++dot)
    if (name[dot] == '.' && llvm::isDigit(name[dot - 1]) && llvm::isDigit(name[dot + 1]))
      return true;
  return false;
}

} // namespace ral
