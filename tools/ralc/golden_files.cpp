#include "tools/ralc/golden_files.h"

#include "ir/completion/startup_grants.h"
#include "lowering/common/verify.h"
#include "runtime/posix/descriptor.h"
#include "runtime/posix/live_file_system.h"
#include "tools/ralc/compilation.h"
#include "tools/ralc/input/policy_reader.h"
#include "tools/ralc/output/policy_text.h"

#include <llvm/Support/FileSystem.h>

#include <set>

namespace ral {
namespace {

using Kind = GoldenMismatch::Kind;

/// The text of each format, by name. A target that cannot hold the policy gives `refused`.
std::map<std::string, std::string> generate(const Compilation& compilation) {
  std::map<std::string, std::string> texts{{"policy", formatPolicy(compilation.policy())}};
  const Lowering& lowering = compilation.lowering();
  Diagnostics refusals;
  if (const auto plan = lowering.lower(compilation.projection, compilation.host(), refusals)) {
    std::vector<std::string> emitted = emitAll(lowering, *plan, compilation.bind());
    auto text = emitted.begin();
    for (const std::string& format : lowering.formats())
      texts[format] = std::move(*text++);
    return texts;
  }
  for (const Diagnostic& refusal : refusals.all())
    texts["refused"] += std::string(infoOf(refusal.code).id) + ": " + refusal.message + "\n";
  return texts;
}

/// As Git may have checked it out on Windows. Null if there is no such file.
std::shared_ptr<const SourceFile> readCheckedIn(const std::string& path) {
  return llvm::sys::fs::exists(path) ? makeSourceFile(path, readPath(path)) : nullptr;
}

/// All of a projection that `diff` reads.
Projection comparable(const Policy& policy) {
  return {.policy = policy, .privateScratch = privateScratchRights(policy, Judge(policy))};
}

std::optional<Diff> diffAgainst(const std::string& path, const Policy& now) {
  const auto file = readCheckedIn(path);
  const std::optional<Policy> then = file ? parsePolicy(*file) : std::nullopt;
  if (!then || then->target != now.target)
    return std::nullopt;
  return diff(comparable(*then), comparable(now));
}

bool hasGoldenName(llvm::StringRef name) {
  const auto [stem, format] = name.rsplit('.');
  for (const Target target : {Target::Linux, Target::MacOS, Target::Windows})
    if (stem.ends_with("." + std::string(nameOf(target))))
      return format == "policy" || format == "refused" ||
             std::ranges::count(loweringFor(target).formats(), format) > 0;
  return false;
}

void findLeftOvers(const std::string& folder, const std::set<std::string>& expected,
                   std::vector<GoldenMismatch>& mismatches) {
  const auto entries = LiveFileSystem().list(realPathOf(folder));
  for (const FolderEntry& entry : entries.value_or(std::vector<FolderEntry>())) {
    const bool housekeeping = entry.name.starts_with('.') || entry.name.starts_with("README");
    if (!housekeeping && !expected.contains(folder + entry.name))
      mismatches.push_back({entry.kind == FileKind::File && hasGoldenName(entry.name)
                                ? Kind::LeftOver
                                : Kind::Foreign,
                            folder + entry.name});
  }
}

} // namespace

GoldenComparison compareGolden(const std::shared_ptr<const Workspace>& workspace,
                               Console& console) {
  std::string folder =
      workspace->locate(workspace->manifest.golden.value_or(ManifestText{"golden"}).text);
  if (!folder.ends_with('/'))
    folder += '/';
  GoldenComparison result;
  std::set<std::string> expected;
  for (const Recipe& recipe : allGoldens(workspace)) {
    const Compilation compilation = compileStack(recipe, console);
    const std::string prefix = folder + stemOf(recipe) + ".";
    const std::size_t earlier = result.mismatches.size();
    for (auto& [format, text] : generate(compilation)) {
      const std::string& path = *expected.insert(prefix + format).first;
      const auto file = readCheckedIn(path);
      if (!file)
        result.mismatches.push_back({Kind::Missing, path, {}, std::move(text)});
      else if (file->text != text)
        result.mismatches.push_back({Kind::Changed, path, file->text, std::move(text)});
    }
    if (result.mismatches.size() > earlier)
      result.meanings.push_back({stemOf(recipe), compilation.policy().target,
                                 diffAgainst(prefix + "policy", compilation.policy())});
  }
  result.files = expected.size();
  findLeftOvers(folder, expected, result.mismatches);
  return result;
}

} // namespace ral
