#include "tools/ralc/input/one_off_options.h"

#include <algorithm>

namespace ral {
namespace {

std::optional<Profile> envFragment(const std::string& argument) {
  std::optional<EnvField> env = EnvField::ofOption(argument);
  return env ? std::optional(Profile{.fields = Fields::of(std::move(*env))}) : std::nullopt;
}

constexpr OneOffOption options[] = {
    {"--env", "NAME[=VALUE]", "Pass or set a variable; repeatable", envFragment},
};

} // namespace

std::span<const OneOffOption> oneOffOptions() {
  return options;
}

std::vector<Profile> fragmentsOf(const std::vector<OneOff>& uses, Console& console) {
  std::vector<Profile> fragments;
  for (const OneOff& use : uses) {
    const OneOffOption& option = *std::ranges::find(options, use.option, &OneOffOption::name);
    std::optional<Profile> fragment = option.fragment(use.argument);
    // The argument is not repeated, since it may hold a secret.
    if (!fragment)
      console.fail(Code::Usage, use.option + " takes " + std::string(option.argument));
    fragment->file = std::make_shared<SourceFile>(SourceFile{use.option});
    fragments.push_back(std::move(*fragment));
  }
  return fragments;
}

} // namespace ral
