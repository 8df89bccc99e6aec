#include "tools/ralc/suggest/report.h"

#include "frontend/source_file.h"
#include "ir/base/error.h"
#include "runtime/posix/descriptor.h"
#include "tools/ralc/input/json_file.h"
#include "tools/ralc/output/json.h"

#include <unistd.h>

namespace ral {

// llvm::json finds these by argument-dependent lookup, so they are not in an unnamed namespace.

static bool fromJSON(const json::Value& value, Refusal& refusal, json::Path path) {
  json::ObjectMapper fields(value, path);
  if (!fields || !fields.map("operation", refusal.operation) ||
      !fields.map("path", refusal.subject) || !fields.map("cause", refusal.cause) ||
      !fields.mapOptional("folder", refusal.folder) ||
      !fields.mapOptional("lossy", refusal.lossy) ||
      !fields.mapOptional("socket", refusal.socket) || !fields.mapOptional("own", refusal.own))
    return false;
  refusal.excluded = value.getAsObject()->getObject("exclusion") != nullptr;
  if (const json::Object* missing = value.getAsObject()->getObject("missing")) {
    refusal.unlisted = true;
    refusal.missingInBase = missing->getBoolean("base").value_or(false);
    for (const Operation operation : allOperations)
      if (missing->getString("permission") == llvm::StringRef(nameOf(operation)))
        refusal.missing = operation;
  }
  return true;
}

static bool fromJSON(const json::Value& value, Anchors& anchors, json::Path path) {
  std::map<std::string, std::string> texts;
  if (!fromJSON(value, texts, path))
    return false;
  for (std::size_t index = 1; index < anchorTags.size(); ++index)
    anchors.paths[index] = Path::parse(texts[std::string(anchorTags[index])]).value_or(Path());
  return true;
}

static bool fromJSON(const json::Value& value, RunReport& report, json::Path path) {
  json::ObjectMapper fields(value, path);
  int version = 0;
  if (!fields || !fields.map("version", version))
    return false;
  if (version != 1) {
    path.field("version").report("expected 1");
    return false;
  }
  return fields.map("anchors", report.anchors) && fields.map("refusals", report.refusals) &&
         fields.mapOptional("command", report.command) &&
         fields.mapOptional("withheld", report.withheld) &&
         fields.mapOptional("dropped", report.dropped) &&
         fields.mapOptional("succeeded", report.succeeded);
}

RunReport readReport(const std::string& path, Console& console) {
  const std::string help = "ralc run --report FILE writes one";
  constexpr std::size_t limit = std::size_t{64} << 20U;
  std::shared_ptr<const SourceFile> file;
  try {
    file = makeSourceFile(path, path == "-" ? readAll(STDIN_FILENO, "standard input", limit)
                                            : readPath(path, limit));
  } catch (const Error& error) {
    console.fail(Code::BadReport, error.what(), help);
  }
  if (!checkEncoding(file, console.diagnostics()))
    throw Stopped();
  if (nestsTooDeeply(file->text))
    console.fail(Code::BadReport, path + " is no report: it nests too deeply", help);
  llvm::Expected<RunReport> report = json::parse<RunReport>(file->text, "report");
  if (!report)
    console.fail(Code::BadReport, path + " is no report: " + toString(report.takeError()), help);
  return std::move(*report);
}

} // namespace ral
