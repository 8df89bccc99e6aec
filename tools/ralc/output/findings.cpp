#include "tools/ralc/output/findings.h"

#include "frontend/bases.h"
#include "tools/ralc/output/json.h"

#include <llvm/ADT/StringExtras.h>

#include <map>

namespace ral {
namespace {

const char* nameOf(Finding::Level level) {
  constexpr std::array names{"error", "warning", "note"};
  return names[static_cast<std::size_t>(level)];
}

std::string uriOf(const std::string& file) {
  std::string uri = file.starts_with('/') ? "file://" : "";
  for (const char byte : file) {
    if (llvm::isAlnum(byte) || llvm::StringRef("/._-~").contains(byte))
      uri += byte;
    else
      uri += '%' + llvm::toHex(llvm::StringRef(&byte, 1));
  }
  return uri;
}

json::Object sarifLocation(const std::string& file, const Region& region) {
  json::Object span{{"startLine", std::max(region.line, 1U)}};
  if (region.column != 0) {
    span["startColumn"] = region.column;
    span["endLine"] = region.endLine;
    span["endColumn"] = region.endColumn;
  }
  return json::Object{
      {"physicalLocation", json::Object{{"artifactLocation", json::Object{{"uri", uriOf(file)}}},
                                        {"region", std::move(span)}}}};
}

json::Object sarifResult(const Finding& finding, const std::string& fallbackFile) {
  const std::string text = finding.message + (finding.help.empty() ? "" : "\n" + finding.help);
  json::Object result{{"ruleId", finding.id},
                      {"level", nameOf(finding.level)},
                      {"message", json::Object{{"text", toJson(text)}}}};
  if (!finding.file.empty() && !isBaseName(finding.file))
    result["locations"] = json::Array{sarifLocation(finding.file, finding.region)};
  else if (!fallbackFile.empty())
    result["locations"] = json::Array{sarifLocation(fallbackFile, {})};
  return result;
}

} // namespace

std::vector<Finding> findingsOf(const Diagnostics& diagnostics) {
  std::vector<Finding> findings;
  for (const Diagnostic& each : diagnostics.all()) {
    const CodeInfo& info = infoOf(each.code);
    const bool onlyReplaces = each.help.empty() && !each.replacement.empty();
    findings.push_back(
        {std::string(info.id), std::string(info.summary),
         info.severity == Severity::Error ? Finding::Level::Error : Finding::Level::Warning,
         each.message, onlyReplaces ? "write " + each.replacement : each.help,
         each.span.file ? each.span.file->name : "", regionOf(each.span)});
  }
  return findings;
}

std::string formatFindingsAsJson(const std::vector<Finding>& findings) {
  json::Array list;
  bool ok = true;
  for (const Finding& finding : findings) {
    ok &= finding.level != Finding::Level::Error;
    json::Object entry{{"code", finding.id},
                       {"severity", nameOf(finding.level)},
                       {"message", toJson(finding.message)}};
    if (!finding.help.empty())
      entry["help"] = toJson(finding.help);
    if (!finding.file.empty()) {
      entry["file"] = toJson(finding.file);
      entry["line"] = finding.region.line;
      entry["column"] = finding.region.column;
    }
    list.push_back(std::move(entry));
  }
  return formatJson(json::Object{{"ok", ok}, {"diagnostics", std::move(list)}});
}

std::string formatFindingsAsSarif(const std::vector<Finding>& findings,
                                  const std::string& fallbackFile) {
  std::map<std::string, std::string> summaries;
  json::Array results;
  for (const Finding& finding : findings) {
    summaries.emplace(finding.id, finding.summary);
    results.push_back(sarifResult(finding, fallbackFile));
  }
  json::Array rules;
  for (const auto& [id, summary] : summaries)
    rules.push_back(
        json::Object{{"id", id}, {"shortDescription", json::Object{{"text", summary}}}});
  json::Object driver{{"name", "ralc"}, {"version", RAL_VERSION}, {"rules", std::move(rules)}};
  json::Array runs;
  runs.push_back(json::Object{{"tool", json::Object{{"driver", std::move(driver)}}},
                              {"columnKind", "unicodeCodePoints"},
                              {"results", std::move(results)}});
  return formatJson(json::Object{{"$schema", "https://json.schemastore.org/sarif-2.1.0.json"},
                                 {"version", "2.1.0"},
                                 {"runs", std::move(runs)}});
}

} // namespace ral
