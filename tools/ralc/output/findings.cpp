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

json::Object sarifTool(const std::vector<Finding>& findings) {
  std::map<std::string, std::string> summaries;
  for (const Finding& finding : findings)
    summaries.try_emplace(finding.id, finding.summary);
  json::Array rules;
  for (const auto& [id, summary] : summaries)
    rules.push_back(
        json::Object{{"id", id}, {"shortDescription", json::Object{{"text", summary}}}});
  json::Object driver{{"name", "ralc"}, {"version", RAL_VERSION}, {"rules", std::move(rules)}};
  return json::Object{{"driver", std::move(driver)}};
}

json::Object plainResult(const Finding& finding) {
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
  return entry;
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
  return streamJsonObject([&](json::OStream& out) {
    out.attribute("ok", std::ranges::count(findings, Finding::Level::Error, &Finding::level) == 0);
    streamList(out, "diagnostics", findings, plainResult);
  });
}

std::string formatFindingsAsSarif(const std::vector<Finding>& findings,
                                  const std::string& fallbackFile) {
  return streamJsonObject([&](json::OStream& out) {
    out.attribute("$schema", "https://json.schemastore.org/sarif-2.1.0.json");
    out.attribute("version", "2.1.0");
    const auto run = [&] {
      out.attribute("tool", sarifTool(findings));
      out.attribute("columnKind", "unicodeCodePoints");
      streamList(out, "results", findings,
                 [&](const Finding& finding) { return sarifResult(finding, fallbackFile); });
    };
    out.attributeArray("runs", [&] { out.object(run); });
  });
}

} // namespace ral
