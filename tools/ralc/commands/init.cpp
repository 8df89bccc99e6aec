#include "tools/ralc/commands/commands.h"
#include "tools/ralc/output/files.h"

#include "runtime/posix/live_file_system.h"

namespace ral {
namespace {

constexpr std::string_view manifest =
    R"(golden = "sandbox/golden"   # where `ralc golden` keeps the generated rules

# Try it: ralc run --profile agent -- ls
[profile.agent]
base = "reasonable"
extend = "sandbox/project.ral"
targets = ["linux"]         # or "macos", "windows"
relocatable = true          # one artifact serves every checkout and user

# `ralc check --profile agent` and `ralc build` fail if one of these is false.
[profile.agent.expect]
allowed = ["write src/main.c"]
refused = ["read .env", "read ~/.ssh/id_ed25519", "write ~/.bashrc"]
)";

constexpr std::string_view profile =
    R"(# What this project adds to the base, and what it keeps out of reach.
return [
  fs: [
    read:  [],            # such as `home .config/tool
    write: [],
    deny:  [`cwd .env],   # no allowance overrides an exclusion
  ],
]
)";

} // namespace

Status execute(const InitOptions& /*options*/, Console& console) {
  // The manifest goes last, so that it never names a missing file.
  const std::vector<OutputFile> starters{{"sandbox/project.ral", profile}, {"ralc.toml", manifest}};
  for (const auto& [path, text] : starters)
    if (LiveFileSystem().status(workingDirectory() / path).kind != FileKind::Absent)
      console.fail(Code::CannotWrite, path + " already exists", "nothing was written");
  writeFiles(starters, console);
  console.print("wrote ralc.toml and sandbox/project.ral\n");
  return Status::Yes;
}

} // namespace ral
