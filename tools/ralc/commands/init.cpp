#include "tools/ralc/commands/commands.h"
#include "tools/ralc/input/package_hosts.h"
#include "tools/ralc/output/files.h"

#include "ir/analysis/wildcards.h"
#include "ir/base/text.h"
#include "ir/policy/editor_copies.h"
#include "ir/policy/project_files.h"
#include "ir/policy/spelling.h"
#include "runtime/posix/descriptor.h"
#include "runtime/posix/live_file_system.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>

namespace ral {
namespace {

constexpr std::string_view manifestOutline =
    R"(golden = "sandbox/golden"   # where `ralc golden` keeps the generated rules

# Try it: ralc run --profile agent{}
[profile.agent]
base = "reasonable"
{}extend = "sandbox/project.ral"
targets = ["linux"]         # or "macos"; "windows" cannot hold a `match
relocatable = true          # one artifact serves every checkout and user

# `ralc check --profile agent` and `ralc build` fail if one of these is false.
[profile.agent.expect]
allowed = ["write src/main.c"]
refused = ["read .env", "read app/.env.local", "read ~/.ssh/id_ed25519", "write ~/.bashrc"]
)";

constexpr std::string_view profileOutline =
    R"(# What this project adds to the base, and what it keeps out of reach.

# .env, its variants, and the copies that editors keep of them.
let secrets = [
  {},
]

return [
  fs: [
    read:  [],            # such as `home .config/tool
    write: [],
    deny:  [              # no allowance overrides an exclusion
      `cwd .env,          # also what it leads to, if it is a link
      `match [under: `cwd ., names: $secrets, except: [.env.example, .env.sample, .env.template]],
    ],
  ],
{}]
)";

constexpr std::string_view ignoreFile = ".gitignore";

/// Without those that another of them covers.
std::vector<std::string> secretNames() {
  std::vector<std::string> names{".env", ".env.*"};
  for (const std::string& secret : std::vector(names))
    for (std::string& copy : editorCopiesOf(secret))
      if (!coverWildcard(names, copy))
        names.push_back(std::move(copy));
  return names;
}

/// As comments: a command could have written the lock files, so a person decides.
std::string proposedHosts() {
  std::string entries;
  for (const auto& [host, sources] : findPackageHosts(LiveFileSystem(), workingDirectory()))
    entries += fmt::format("  #   {:<36} # {}\n", NetField::spellEntry(host) + ",",
                           printable(llvm::join(sources, ", ")));
  if (entries.empty())
    return {};
  return "  # Your lock files and package settings name these hosts. Enable the list to refuse "
         "all\n"
         "  # others; `ralc suggest` then adds those that a run is refused.\n"
         "  # net: [allow: [\n" +
         entries + "  # ]],\n";
}

std::string starterManifest(const std::optional<std::string>& agent) {
  return fmt::format(manifestOutline, agent ? "" : " -- ls",
                     agent ? fmt::format("agent = \"{}\"\n", *agent) : "");
}

std::string starterProfile() {
  std::vector<std::string> words = secretNames();
  std::ranges::transform(words, words.begin(), spellWord);
  const auto half = words.begin() + (std::ssize(words) / 2) + 1;
  return fmt::format(profileOutline,
                     llvm::join(words.begin(), half, ", ") + ",\n  " +
                         llvm::join(half, words.end(), ", "),
                     proposedHosts());
}

/// What `.gitignore` should hold; nothing if it needs no change, or is no plain file.
std::optional<std::string> ignoringOutput() {
  const Path file = workingDirectory() / ignoreFile;
  const FileKind kind = LiveFileSystem().status(file).kind;
  if (kind != FileKind::Absent && kind != FileKind::File)
    return std::nullopt;
  std::string text = kind == FileKind::File ? readPath(file.text()) : "";
  for (const llvm::StringRef line : llvm::split(text, '\n'))
    if (line.trim("/ \r").str() == outputFolderName)
      return std::nullopt;
  const std::string ending = text.find("\r\n") == std::string::npos ? "\n" : "\r\n";
  return text.append(text.empty() || text.ends_with('\n') ? "" : ending) +
         fmt::format("/{}/{}", outputFolderName, ending);
}

} // namespace

Status execute(const InitOptions& options, Console& console) {
  // The manifest goes last, so that it never names a missing file.
  const std::string profile = starterProfile();
  const std::string manifest = starterManifest(options.agent);
  std::vector<OutputFile> starters{{"sandbox/project.ral", profile}, {"ralc.toml", manifest}};
  for (const auto& [path, text] : starters)
    if (LiveFileSystem().status(workingDirectory() / path).kind != FileKind::Absent)
      console.fail(Code::CannotWrite, path + " already exists", "nothing was written");
  const std::optional<std::string> ignored = ignoringOutput();
  if (ignored)
    starters.insert(starters.begin(), {std::string(ignoreFile), *ignored});
  writeFiles(starters, console);
  console.print("wrote ralc.toml and sandbox/project.ral\n");
  if (ignored)
    console.print(fmt::format("added {} to {}\n", outputFolderName, ignoreFile));
  return Status::Yes;
}

} // namespace ral
