#include "tools/ralc/commands/commands.h"
#include "tools/ralc/golden_files.h"
#include "tools/ralc/output/changes.h"
#include "tools/ralc/output/files.h"
#include "tools/ralc/output/json.h"
#include "tools/ralc/output/text_diff.h"

#include "ir/base/text.h"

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

json::Object mismatchToJson(const GoldenMismatch& mismatch) {
  constexpr std::array kinds{"changed", "missing", "left-over", "foreign"};
  return json::Object{{"path", toJson(mismatch.path)},
                      {"state", kinds[static_cast<std::size_t>(mismatch.kind)]}};
}

void streamMeaning(json::OStream& out, const GoldenMeaning& meaning) {
  if (const std::optional<Diff>& diff = meaning.diff)
    out.attributeObject(meaning.stem, [&] { streamChanges(out, *diff, meaning.target); });
  else
    out.attribute(meaning.stem, nullptr);
}

std::string formatAsJson(const GoldenComparison& comparison) {
  return streamJsonObject([&](json::OStream& out) {
    out.attribute("same", comparison.mismatches.empty());
    out.attributeObject("meanings", [&] {
      for (const GoldenMeaning& meaning : comparison.meanings)
        streamMeaning(out, meaning);
    });
    streamList(out, "files", comparison.mismatches, mismatchToJson);
  });
}

void writeGenerated(const std::vector<GoldenMismatch>& mismatches, Console& console) {
  std::vector<OutputFile> files;
  for (const GoldenMismatch& mismatch : mismatches)
    if (mismatch.kind != Kind::Foreign && mismatch.kind != Kind::LeftOver)
      files.push_back({mismatch.path, mismatch.generated});
  writeFiles(files, console);
}

/// Removes the file if it is left over, and says what has become of it.
std::string settle(const GoldenMismatch& mismatch, Console& console) {
  if (mismatch.kind == Kind::Foreign)
    return formatMismatch(mismatch);
  if (mismatch.kind != Kind::LeftOver)
    return "wrote " + printable(mismatch.path) + "\n";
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
    writeGenerated(comparison.mismatches, console);
    for (const GoldenMismatch& mismatch : comparison.mismatches)
      text += settle(mismatch, console);
    settled = std::ranges::count(comparison.mismatches, Kind::Foreign, &GoldenMismatch::kind) == 0;
  } else {
    text = formatComparison(comparison, options);
  }
  console.print(options.style == Style::Json ? formatAsJson(comparison) : text);
  return statusOf(settled);
}

} // namespace ral
