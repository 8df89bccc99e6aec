#include "runtime/options/command_line.h"

#include "ir/base/error.h"
#include "ir/base/text.h"

#include <algorithm>
#include <charconv>
#include <functional>

namespace ral {
namespace {

constexpr std::string_view help =
    R"(Runs a command under a policy that `ralc build` compiled.

Usage: ralrun [OPTIONS] ARTIFACT -- COMMAND [ARGUMENT...]
       ralrun [OPTIONS] ARTIFACT -c STRING
       ralrun --list | --stop NAME [--cwd DIR]

Options:
  -c STRING         run a shell command line
  --engine ENGINE   auto (the default), native, bwrap or landlock
  --cwd DIR         bind the `cwd` place of a relocatable artifact
  --chdir DIR       start the command in DIR
  --masks-only      leave reads of excluded files to the masks, where nothing else edits them
  --keep-fd N       pass descriptor N to the command; repeatable
  --state DIR       keep the sandbox's own home in DIR
  --draft           hold back what the command writes, until `ralc draft apply`
  --name NAME       run in the sandbox of that name, which the first use starts and later ones share
  --list            show the named sandboxes
  --stop NAME       end this project's sandbox of that name
  --detach          leave the command running, and print the process to signal
  --report FILE     list what the policy refused, as JSON; `-` is a summary on standard error
  --doctor          say what this machine can enforce
  --self-test       try each promise on this machine, and print a table for a bug report
  --help, --version

Exits with the command's status, or with 124 (out of time), 125 (bad artifact, or a promise this
machine cannot keep), 126 (the command is refused or not executable) or 127 (not found).
)";

[[noreturn]] void misuse(const std::string& message) {
  throw Error(message + "\nusage: ralrun [OPTIONS] ARTIFACT -- COMMAND [ARGUMENT...]");
}

int descriptorNumbered(const std::string& text) {
  int number = -1;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, number).ptr != end || number < 0)
    misuse("'" + printable(text) + "' is not a descriptor");
  return number;
}

void setCommandLine(LaunchOptions& options, std::string line) {
  if (options.commandIsLine)
    misuse("-c is given more than once");
  options.command = {"/bin/sh", "-c", std::move(line)};
  options.commandIsLine = true;
}

void checkSandboxName(const std::string& name) {
  constexpr std::string_view allowed =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-";
  if (name.empty() || name.size() > 128 || name.front() == '-' ||
      name.find_first_not_of(allowed) != std::string::npos)
    misuse("'" + printable(name) +
           "' cannot name a sandbox: use up to 128 ASCII letters, digits, "
           "'.', '_' and '-', with no '-' first");
}

/// `given` are the names of the options. One that is not known to hold with these is refused.
void checkNamedSandboxes(const LaunchOptions& options, const std::vector<std::string>& given) {
  const std::string own = options.name ? "--name" : (options.stop ? "--stop" : "--list");
#ifndef __linux__
  throw Error(own + " works only on Linux");
#endif
  std::vector<std::string_view> allowed{own};
  if (options.name || options.stop) {
    checkSandboxName(options.name ? *options.name : *options.stop);
    allowed.emplace_back("--cwd");
  }
  if (options.name)
    allowed.insert(allowed.end(),
                   {"-c", "--engine", "--chdir", "--state", "--keep-fd", "--artifact-fd"});
  for (const std::string& option : given)
    if (std::ranges::count(allowed, option) == 0)
      misuse(option + " cannot be combined with " + own);
}

void setOption(LaunchOptions& options, const std::string& name,
               const std::function<std::string()>& value) {
  if (name == "--help" || name == "-h")
    options.notice = help;
  else if (name == "--version")
    options.notice = "ralrun " RAL_VERSION "\n";
  else if (name == "-c")
    setCommandLine(options, value());
  else if (name == "--engine")
    options.engine = engineNamed(value());
  else if (name == "--cwd")
    options.cwd = value();
  else if (name == "--chdir")
    options.chdir = value();
  else if (name == "--state")
    options.state = value();
  else if (name == "--report")
    options.report = value();
  else if (name == "--artifact-fd")
    options.artifactFd = descriptorNumbered(value());
  else if (name == "--masks-only")
    options.masksOnly = true;
  else if (name == "--keep-fd")
    options.keptFds.push_back(descriptorNumbered(value()));
  else if (name == "--draft")
    options.draft = true;
  else if (name == "--name")
    options.name = value();
  else if (name == "--stop")
    options.stop = value();
  else if (name == "--list")
    options.list = true;
  else if (name == "--detach")
    options.detach = true;
  else
    misuse("unknown option '" + printable(name) + "'");
}

} // namespace

Engine engineNamed(const std::string& name) {
  const auto* found = std::ranges::find(engineNames, name);
  if (found == engineNames.end())
    throw Error("unknown engine '" + printable(name) + "': choose auto, native, bwrap or landlock");
  return static_cast<Engine>(found - engineNames.begin());
}

LaunchOptions parseLaunchOptions(const std::vector<std::string>& arguments, bool needsCommand) {
  LaunchOptions options;
  std::vector<std::string> given;
  auto next = arguments.begin();
  while (next != arguments.end() && *next != "--" && !options.notice) {
    const std::string& word = *next++;
    if (!word.starts_with('-')) {
      if (!options.artifact.empty() || options.artifactFd)
        misuse("expected '--' before the command '" + printable(word) + "'");
      options.artifact = word;
      continue;
    }
    const std::size_t equals = word.find('=');
    const std::string& name = given.emplace_back(word.substr(0, equals));
    setOption(options, name, [&] {
      if (equals != std::string::npos)
        return word.substr(equals + 1);
      if (next == arguments.end() || *next == "--")
        misuse(name + " needs a value");
      return *next++;
    });
  }
  if (options.notice)
    return options;
#ifndef __linux__
  if (options.draft)
    throw Error("--draft works only on Linux");
#endif
  if (options.name || options.stop || options.list)
    checkNamedSandboxes(options, given);
  if (options.stop || options.list) {
    if (!options.artifact.empty() || next != arguments.end())
      misuse("--list and --stop take no artifact or command");
    return options;
  }
  if (options.state == "")
    misuse("--state needs a folder");
  if (options.artifact.empty() && !options.artifactFd)
    misuse("no artifact given");
  if (next != arguments.end() && options.commandIsLine)
    misuse("give either -c STRING or -- COMMAND");
  if (next != arguments.end())
    options.command.assign(next + 1, arguments.end());
  if (needsCommand && options.command.empty())
    misuse("no command given");
  return options;
}

} // namespace ral
