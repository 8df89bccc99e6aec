#pragma once

#include "tools/ralc/console.h"

#include <functional>

namespace CLI {
class App;
}

namespace ral {

/// The options of one command. It keeps CLI11, which is slow to compile, in one file, and hands
/// values over untouched: CLI11's own conversions would split `[a,b]` and drop an empty word.
class OptionParser {
public:
  OptionParser(const std::string& command, const std::string& usage, const std::string& summary,
               Console& console);
  ~OptionParser();

  /// Heads the options that follow in `--help`.
  void group(const std::string& heading);
  void flag(const std::string& name, bool& target, const std::string& help);
  void flag(const std::string& name, std::function<void()> action, const std::string& help);
  void value(const std::string& name, const std::string& kind, std::optional<std::string>& target,
             const std::string& help);
  void values(const std::string& name, const std::string& kind, std::vector<std::string>& target,
              const std::string& help);
  /// `take` is given each value.
  void add(const std::string& name, const std::string& kind, bool repeats,
           std::function<void(const std::string&)> take, const std::string& help);
  /// `action` is given the index of the word chosen.
  void choice(const std::string& name, std::vector<std::string_view> words,
              std::function<void(std::size_t)> action, const std::string& help);
  /// Takes the words that are no option.
  void operands(std::vector<std::string>& target) { operands_ = &target; }
  /// Takes the words after `--`, and allows no others.
  void trailing(std::vector<std::string>& target) { trailing_ = &target; }

  /// Fills the targets, or returns the text that `--help` asks for.
  std::optional<std::string> parse(const std::vector<std::string>& arguments);

private:
  [[noreturn]] void refuse(const std::string& message, const std::string& help = {});
  [[noreturn]] void refuseOption(const std::string& word);

  std::unique_ptr<CLI::App> app_;
  Console& console_;
  std::vector<std::string>* operands_ = nullptr;
  std::vector<std::string>* trailing_ = nullptr;
};

} // namespace ral
