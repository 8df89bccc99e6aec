#include "tools/ralc/option_parser.h"

#include "ir/diagnostics/suggestion.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace ral {
namespace {

class HelpFormatter : public CLI::Formatter {
public:
  explicit HelpFormatter(std::string usage) : usage_(std::move(usage)) { column_width(32); }

  std::string make_usage(const CLI::App* /*app*/, std::string name) const override {
    return "Usage: " + name + " " + usage_ + "\n";
  }

private:
  std::string usage_;
};

} // namespace

OptionParser::OptionParser(const std::string& command, const std::string& usage,
                           const std::string& summary, Console& console)
    : app_(std::make_unique<CLI::App>(summary, "ralc " + command)), console_(console) {
  app_->formatter(std::make_shared<HelpFormatter>(usage));
  app_->allow_extras();
}

OptionParser::~OptionParser() = default;

void OptionParser::group(const std::string& heading) {
  app_->option_defaults()->group(heading);
}

void OptionParser::flag(const std::string& name, bool& target, const std::string& help) {
  flag(name, [&target] { target = true; }, help);
}

void OptionParser::flag(const std::string& name, std::function<void()> action,
                        const std::string& help) {
  app_->add_flag_callback(name, std::move(action), help);
}

void OptionParser::add(const std::string& name, const std::string& kind, bool repeats,
                       std::function<void(const std::string&)> take, const std::string& help) {
  auto takeAll = [this, name, repeats, take = std::move(take)](const CLI::results_t& words) {
    if (words.size() > 1 && !repeats)
      refuse(name + " is given more than once");
    for (const std::string& word : words) {
      // An unset shell variable must not choose a policy by accident.
      if (word.empty() || word.starts_with("--"))
        refuse(name + " needs a value");
      take(word);
    }
    return true;
  };
  app_->add_option(name, CLI::callback_t(std::move(takeAll)), help)->type_name(kind)->take_all();
}

void OptionParser::value(const std::string& name, const std::string& kind,
                         std::optional<std::string>& target, const std::string& help) {
  add(name, kind, false, [&target](const std::string& word) { target = word; }, help);
}

void OptionParser::values(const std::string& name, const std::string& kind,
                          std::vector<std::string>& target, const std::string& help) {
  add(name, kind, true, [&target](const std::string& word) { target.push_back(word); }, help);
}

void OptionParser::choice(const std::string& name, std::vector<std::string_view> words,
                          std::function<void(std::size_t)> action, const std::string& help) {
  std::string kind;
  for (const std::string_view word : words)
    kind.append(kind.empty() ? "" : "|").append(word);
  auto choose = [this, name, words = std::move(words),
                 action = std::move(action)](const std::string& word) {
    const auto found = std::ranges::find(words, word);
    if (found == words.end())
      refuse(name + " does not take '" + word + "'", offerChoices(word, words));
    action(static_cast<std::size_t>(found - words.begin()));
  };
  add(name, kind, false, std::move(choose), help);
}

void OptionParser::refuse(const std::string& message, const std::string& help) {
  console_.fail(Code::Usage, message, help.empty() ? "see " + app_->get_name() + " --help" : help);
}

void OptionParser::refuseOption(const std::string& word) {
  const std::string typed = word.substr(0, word.find('='));
  std::vector<std::string> names;
  for (const CLI::Option* option : app_->get_options())
    names.push_back(option->get_name());
  const auto shorter = std::ranges::find_if(
      names, [&](const std::string& name) { return typed.starts_with(name + "-"); });
  const std::string near =
      shorter != names.end()
          ? *shorter
          : nearest(typed, std::vector<std::string_view>(names.begin(), names.end()));
  refuse(app_->get_name() + " has no option " + typed,
         near.empty() ? "" : "did you mean " + near + "?");
}

std::optional<std::string> OptionParser::parse(const std::vector<std::string>& arguments) {
  const auto mark = std::ranges::find(arguments, "--");
  try {
    app_->parse(std::vector<std::string>(std::make_reverse_iterator(mark), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    return app_->help();
  } catch (const CLI::ParseError& error) {
    refuse(error.what());
  }
  for (const std::string& word : app_->remaining()) {
    if (word.size() > 1 && word.starts_with('-'))
      refuseOption(word);
    if (operands_ == nullptr)
      refuse("unexpected argument '" + word + "'",
             trailing_ != nullptr ? "put -- before the command" : "");
    operands_->push_back(word);
  }
  std::vector<std::string>* rest = trailing_ != nullptr ? trailing_ : operands_;
  if (arguments.end() - mark > 1) {
    if (rest == nullptr)
      refuse("unexpected argument '" + mark[1] + "'");
    rest->insert(rest->end(), mark + 1, arguments.end());
  }
  return std::nullopt;
}

} // namespace ral
