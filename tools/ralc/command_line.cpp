#include "tools/ralc/command_line.h"

#include "frontend/agents.h"
#include "runtime/options/command_line.h"
#include "tools/ralc/input/one_off_options.h"
#include "tools/ralc/option_parser.h"

namespace ral {
namespace {

void declareManifest(OptionParser& parser, std::optional<std::string>& manifest) {
  parser.value("--manifest", "FILE", manifest, "Use this in place of the nearest ralc.toml");
}

void declareHost(OptionParser& parser, PolicyOptions& policy) {
  parser.choice(
      "--target", {nameOf(Target::Linux), nameOf(Target::MacOS), nameOf(Target::Windows)},
      [&policy](std::size_t index) { policy.target = static_cast<Target>(index); },
      "The system to compile for (default: this one)");
  parser.choice(
      "--arch", {nameOf(Arch::X86_64), nameOf(Arch::Aarch64)},
      [&policy](std::size_t index) { policy.arch = static_cast<Arch>(index); }, "Its processor");
  parser.value("--host", "FILE.toml", policy.host, "A described machine, in place of this one");
  parser.value("--cwd", "DIR", policy.cwd, "The folder that `cwd names");
  parser.value("--home", "DIR", policy.home, "The folder that `home names");
}

void declareAgent(OptionParser& parser, std::optional<std::string>& agent) {
  parser.choice(
      "--agent", {agentNames.begin(), agentNames.end()},
      [&agent](std::size_t index) { agent = agentNames[index]; },
      "Add this coding agent's key, hosts and settings");
}

void declarePolicy(OptionParser& parser, PolicyOptions& policy) {
  parser.group("POLICY");
  parser.value("--base", "NAME|FILE", policy.base,
               "dangerous, reasonable (default), edit-only, read-only, minimal or confined");
  declareAgent(parser, policy.agent);
  parser.values("--extend", "FILE", policy.extensions,
                "A fragment that widens the base; repeatable");
  for (const OneOffOption& option : oneOffOptions()) {
    const std::string name(option.name);
    if (option.argument.empty())
      parser.flag(
          name, [&policy, name] { policy.oneOffs.push_back({name}); }, std::string(option.help));
    else
      parser.add(
          name, std::string(option.argument), true,
          [&policy, name](const std::string& word) { policy.oneOffs.push_back({name, word}); },
          std::string(option.help));
  }
  parser.values("--restrict", "NAME|FILE", policy.restrictions, "One more layer; repeatable");
  parser.values("--credential", "PATH", policy.credentials, "A path to exclude; repeatable");
  parser.value("--self", "PATH", policy.self, "A program to exclude from running");
  parser.value("--scratch", "DIR", policy.scratch, "The folder that `scratch names");
  parser.flag("--allow-home", policy.allowHome, "Accept a `cwd at or above the home folder");
  parser.flag("--unguarded", policy.unguarded, "Leave out the project guard");
  declareHost(parser, policy);
  parser.value("--profile", "NAME", policy.profile, "An entry of ralc.toml");
  declareManifest(parser, policy.manifest);
  parser.value("--artifact", "FILE", policy.artifact, "A built policy, which --restrict narrows");
}

/// Declares `--json`, the flag of one `other` style, and `--format` for any of them.
void declareStyles(OptionParser& parser, Style& style, std::optional<Style> other = {}) {
  constexpr std::array<std::string_view, 4> names{"text", "json", "markdown", "sarif"};
  parser.flag("--json", [&style] { style = Style::Json; }, "Answer in JSON");
  if (!other)
    return;
  const std::string_view name = names[static_cast<std::size_t>(*other)];
  const std::array styles{Style::Text, Style::Json, *other};
  parser.flag(
      "--" + std::string(name), [&style, styles] { style = styles.back(); },
      *other == Style::Sarif ? "Answer in SARIF, for code scanning" : "Answer in Markdown");
  parser.choice(
      "--format", {names[0], names[1], name},
      [&style, styles](std::size_t index) { style = styles[index]; }, "The same, by name");
}

void declareCompilation(OptionParser& parser, bool& relocatable, bool& strict) {
  parser.flag("--relocatable", relocatable, "Bind cwd, home and tempdir at each launch");
  parser.flag("--strict", strict, "Refuse what ral itself would not load");
}

void declare(OptionParser& parser, BuildOptions& options) {
  parser.value("-o,--output", "FILE|DIR", options.output,
               "The artifact; for a manifest, its folder (default: ralc-out)");
  parser.value("--depfile", "FILE", options.depfile, "List the inputs, for Make or Ninja");
  declareCompilation(parser, options.relocatable, options.strict);
  declarePolicy(parser, options.policy);
}

void declare(OptionParser& parser, RunOptions& options) {
  parser.choice(
      "--engine", {engineNames.begin(), engineNames.end()},
      [&options](std::size_t index) { options.engine = engineNames[index]; },
      "How to confine the command");
  parser.value("--chdir", "DIR", options.chdir, "Where the command starts");
  parser.values("--keep-fd", "N", options.keptFds,
                "Pass this descriptor to the command; repeatable");
  parser.flag("--masks-only", options.masksOnly,
              "Leave reads of excluded files to the masks, where nothing else edits them");
  parser.value("--state", "DIR", options.state, "Keep the sandbox's own home here");
  parser.flag("--draft", options.draft, "Hold back what the command writes, until draft apply");
  parser.value("--name", "NAME", options.name, "Run in the sandbox of that name, which lasts");
  parser.flag("--detach", options.detach, "Let the command outlive the launcher");
  parser.value("--report", "FILE|-", options.report, "List what the policy refused");
  parser.value("-c", "STRING", options.commandLine, "Run a shell command line, in place of CMD");
  parser.trailing(options.command);
  declarePolicy(parser, options.policy);
}

void declare(OptionParser& parser, CheckOptions& options) {
  declareCompilation(parser, options.relocatable, options.strict);
  declareStyles(parser, options.style, Style::Sarif);
  declarePolicy(parser, options.policy);
}

void declare(OptionParser& parser, ExplainOptions& options) {
  declareStyles(parser, options.style);
  parser.operands(options.question);
  declarePolicy(parser, options.policy);
}

void declare(OptionParser& parser, EmitOptions& options) {
  parser.value("--format", "F", options.format,
               "policy, json, bwrap, landlock, native, seccomp, sbpl or aces");
  parser.flag("--raw", options.raw, "Print bwrap or seccomp as a stock bubblewrap reads it");
  declarePolicy(parser, options.policy);
}

void declare(OptionParser& parser, AuditOptions& options) {
  declareStyles(parser, options.style, Style::Sarif);
  declarePolicy(parser, options.policy);
}

void declare(OptionParser& parser, DiffOptions& options) {
  parser.choice(
      "--fail-on", {"change", "wider"},
      [&options](std::size_t index) { options.failOnlyOnWider = index == 1; },
      "Exit 1 on any change (default), or only if NEW permits more");
  declareStyles(parser, options.style, Style::Markdown);
  parser.operands(options.artifacts);
}

void declare(OptionParser& parser, GoldenOptions& options) {
  parser.flag("--update", options.update, "Rewrite the files to match");
  declareManifest(parser, options.manifest);
  declareStyles(parser, options.style);
}

void declare(OptionParser& parser, VerifyOptions& options) {
  parser.flag("--live", options.live, "Also probe this kernel, changing no file");
  declareStyles(parser, options.style);
  declarePolicy(parser, options.policy);
}

void declare(OptionParser& parser, SuggestOptions& options) {
  parser.value("--extend", "FILE", options.extend, "The fragment so far, to merge with");
  parser.value("-o,--output", "FILE", options.output, "Write here; it may be the --extend file");
  declareStyles(parser, options.style);
  parser.operands(options.reports);
}

void declare(OptionParser& parser, ImportOptions& options) {
  parser.value("-o,--output", "FILE", options.output, "Write the profile here");
  parser.operands(options.files);
}

void declare(OptionParser& parser, HomeOptions& options) {
  parser.flag("--list", options.list, "Show every own home, with its size and project");
  parser.flag("--reset", options.reset, "Empty this policy's");
  parser.flag("--prune", options.prune, "Remove those whose project is gone");
  parser.value("--state", "DIR", options.state, "The one that run --state DIR uses");
  declareStyles(parser, options.style);
  declarePolicy(parser, options.policy);
}

void declare(OptionParser& parser, DraftOptions& options) {
  parser.flag("--force", options.force, "Apply even over what the host has changed");
  parser.value("--cwd", "DIR", options.cwd, "The project, in place of the one around this folder");
  declareStyles(parser, options.style);
  parser.operands(options.words);
}

void declare(OptionParser& parser, HostOptions& options) {
  declareHost(parser, options.policy);
}

void declare(OptionParser& parser, DoctorOptions& options) {
  declareStyles(parser, options.style);
}

void declare(OptionParser& parser, InitOptions& options) {
  declareAgent(parser, options.agent);
}

template <class Options>
Invocation parseAs(OptionParser& parser, const std::vector<std::string>& arguments) {
  Options options;
  declare(parser, options);
  if (std::optional<std::string> help = parser.parse(arguments))
    return Notice{std::move(*help)};
  return options;
}

struct Command {
  const char* name;
  const char* usage;
  const char* summary;
  Invocation (*parse)(OptionParser&, const std::vector<std::string>&);
};

constexpr std::array<Command, 16> commands{{
    {"run", "POLICY [OPTIONS] -- CMD... | -c STRING", "Compile a policy and run a command under it",
     parseAs<RunOptions>},
    {"build", "POLICY -o FILE | [-o DIR]", "Write an artifact, or one for each entry of ralc.toml",
     parseAs<BuildOptions>},
    {"check", "POLICY", "Compile and print warnings, writing nothing", parseAs<CheckOptions>},
    {"explain",
     "POLICY read|write|run PATH... | net [HOST[:PORT]...] | gpu | verb V... | env NAME... | "
     "limit NAME[=AMOUNT]...",
     "Say why a request is allowed or refused", parseAs<ExplainOptions>},
    {"suggest", "REPORT", "Print the --extend fragment that a run's refusals call for",
     parseAs<SuggestOptions>},
    {"import", "FILE [-o OUT.ral]",
     "Turn sandbox-runtime's, Claude Code's or Codex's settings into a base",
     parseAs<ImportOptions>},
    {"emit", "POLICY --format F", "Print the policy or the rules generated from it",
     parseAs<EmitOptions>},
    {"audit", "POLICY", "List deputy findings, idle rules and declared limits",
     parseAs<AuditOptions>},
    {"diff", "OLD NEW", "Say what changed in meaning between two artifacts", parseAs<DiffOptions>},
    {"golden", "[--update]", "Compare the manifest's rules with the checked-in files",
     parseAs<GoldenOptions>},
    {"verify", "POLICY [--live]", "Check the generated rules against the policy",
     parseAs<VerifyOptions>},
    {"home", "POLICY [--reset] | --list | --prune", "Find, empty or list the sandboxes' own homes",
     parseAs<HomeOptions>},
    {"draft", "status|diff|apply|discard [PATH...]",
     "Review, apply or drop what run --draft has held back", parseAs<DraftOptions>},
    {"host", "[OPTIONS]", "Describe this machine as TOML", parseAs<HostOptions>},
    {"doctor", "[--json]", "Say what this machine can enforce", parseAs<DoctorOptions>},
    {"init", "[--agent NAME]", "Write a starter ralc.toml and profile", parseAs<InitOptions>},
}};

std::string overview() {
  std::string text = "Compile sandbox policies, and run commands under them\n"
                     "Usage: ralc COMMAND [OPTIONS]\n\nCommands:\n";
  for (const Command& command : commands) {
    std::string name = command.name;
    name.resize(10, ' ');
    text += "  " + name + command.summary + "\n";
  }
  return text + "\nralc COMMAND --help lists a command's options; ralc --version prints the "
                "version.\n";
}

} // namespace

Invocation parseCommandLine(const std::vector<std::string>& arguments, Console& console) {
  if (arguments.empty())
    console.fail(Code::Usage, "a command is needed", "see ralc --help");
  const std::string& first = arguments.front();
  if (first == "--help" || first == "-h" || first == "help")
    return Notice{overview()};
  if (first == "--version")
    return Notice{"ralc " RAL_VERSION "\n"};
  std::vector<std::string_view> names;
  for (const Command& command : commands) {
    names.emplace_back(command.name);
    if (first != command.name)
      continue;
    // Only this command's options are declared, since `ralc run` is in a hurry.
    OptionParser parser(first, command.usage, command.summary, console);
    return command.parse(parser, {arguments.begin() + 1, arguments.end()});
  }
  console.fail(Code::Usage, "ralc has no command '" + first + "'", offerChoices(first, names));
}

} // namespace ral
