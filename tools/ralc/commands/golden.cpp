#include "tools/ralc/commands/commands.h"
#include "tools/ralc/golden_files.h"
#include "tools/ralc/output/changes.h"
#include "tools/ralc/output/files.h"
#include "tools/ralc/output/json.h"
#include "tools/ralc/output/text_diff.h"

#include "runtime/portable/text.h"

#include <fmt/format.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

namespace ral {
namespace {

using Kind = GoldenMismatch::Kind;

std::string formatMeanings(const GoldenComparison& comparison) {
  std::string text;
  for (const GoldenMeaning& meaning : comparison.meanings)
    text += printable(meaning.stem) + ": " +
            (meaning.diff ? formatChanges(*meaning.diff, meaning.target)
                          : "no checked-in policy to compare the meaning with\n");
  return text;
}

std::string formatMismatch(const GoldenMismatch& mismatch) {
  const std::string path = printable(mismatch.path);
  if (mismatch.kind == Kind::Changed)
    return fmt::format("--- {0} (checked in)\n+++ {0} (generated)\n{1}", path,
                       diffLines(mismatch.checkedIn, mismatch.generated));
  if (mismatch.kind == Kind::Foreign)
    return "left over: " + path + " (ralc did not write it, so move it yourself)\n";
  return (mismatch.kind == Kind::Missing ? "missing: " : "left over: ") + path + "\n";
}

std::string updateCommand(const GoldenOptions& options) {
  std::string command = "ralc golden --update";
  llvm::raw_string_ostream stream(command);
  if (options.manifest)
    llvm::sys::printArg(stream << " --manifest ", printable(*options.manifest), false);
  return command;
}

std::string formatComparison(const GoldenComparison& comparison, const GoldenOptions& options) {
  if (comparison.mismatches.empty())
    return fmt::format("{} golden files match\n", comparison.files);
  std::string text = formatMeanings(comparison);
  text += text.empty() ? "" : "\n";
  for (const GoldenMismatch& mismatch : comparison.mismatches)
    text += formatMismatch(mismatch);
  return text + "\nIf this is intended, run: " + updateCommand(options) + "\n";
}

json::Object comparisonToJson(const GoldenComparison& comparison) {
  constexpr std::array kinds{"changed", "missing", "left-over", "foreign"};
  json::Object meanings;
  for (const GoldenMeaning& meaning : comparison.meanings)
    meanings[meaning.stem] =
        meaning.diff ? json::Value(changesToJson(*meaning.diff, meaning.target)) : nullptr;
  json::Array files;
  for (const GoldenMismatch& mismatch : comparison.mismatches)
    files.push_back(json::Object{{"path", toJson(mismatch.path)},
                                 {"state", kinds[static_cast<std::size_t>(mismatch.kind)]}});
  return json::Object{{"same", comparison.mismatches.empty()},
                      {"meanings", std::move(meanings)},
                      {"files", std::move(files)}};
}

/// Says what it did.
std::string update(const GoldenMismatch& mismatch, Console& console) {
  if (mismatch.kind == Kind::Foreign)
    return formatMismatch(mismatch);
  if (mismatch.kind != Kind::LeftOver) {
    writeFile(mismatch.path, mismatch.generated, console);
    return "wrote " + printable(mismatch.path) + "\n";
  }
  if (const std::error_code error = llvm::sys::fs::remove(mismatch.path))
    console.fail(Code::CannotWrite, "cannot remove " + mismatch.path + ": " + error.message());
  return "removed " + printable(mismatch.path) + "\n";
}

} // namespace

Status execute(const GoldenOptions& options, Console& console) {
  const GoldenComparison comparison =
      compareGolden(std::make_shared<Workspace>(openWorkspace(options.manifest, console)), console);
  console.flushDiagnostics();
  std::string text;
  bool settled = comparison.mismatches.empty();
  if (options.update && !settled) {
    for (const GoldenMismatch& mismatch : comparison.mismatches)
      text += update(mismatch, console);
    settled = std::ranges::count(comparison.mismatches, Kind::Foreign, &GoldenMismatch::kind) == 0;
  } else {
    text = formatComparison(comparison, options);
  }
  console.print(options.style == Style::Json ? formatJson(comparisonToJson(comparison)) : text);
  return statusOf(settled);
}

} // namespace ral
