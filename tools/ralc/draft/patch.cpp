#include "tools/ralc/draft/patch.h"

#include "ir/base/error.h"
#include "tools/ralc/draft/common_lines.h"

#include <algorithm>
#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/SHA1.h>
#include <sys/stat.h>
#include <zlib.h>

namespace ral::drafts {
namespace {

constexpr std::size_t contextLines = 3;

std::string quotedName(const std::string& name) {
  std::string text;
  for (const unsigned char byte : name) {
    if (byte < 0x20 || byte >= 0x7F)
      text += fmt::format("\\{:03o}", byte);
    else
      text.append(byte == '"' || byte == '\\' ? "\\" : "").push_back(static_cast<char>(byte));
  }
  return text == name ? name : '"' + text + '"';
}

std::string objectName(const Blob& blob) {
  llvm::SHA1 hash;
  hash.update(fmt::format("blob {}", blob.contents.size()) + '\0');
  hash.update(blob.contents);
  return llvm::toHex(blob.mode == 0 ? std::array<std::uint8_t, 20>{} : hash.final(), true);
}

/// Deflated, in Git's base 85: each line starts with a letter for its number of bytes.
std::string binaryLiteral(const std::string& contents) {
  constexpr std::string_view digits =
      "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~";
  constexpr std::size_t lineBytes = 52;
  uLongf size = compressBound(contents.size());
  std::vector<Bytef> bytes(size + 3); // The last group is filled up with zeros.
  if (compress2(bytes.data(), &size, reinterpret_cast<const Bytef*>(contents.data()),
                contents.size(), Z_BEST_SPEED) != Z_OK)
    throw Error("cannot compress a file for the patch");
  std::string text = fmt::format("literal {}\n", contents.size());
  for (std::size_t line = 0; line < size; line += lineBytes) {
    const std::size_t length = std::min(lineBytes, size - line);
    text += digits[9 + length];
    for (std::size_t at = line; at < line + length; at += 4) {
      std::uint32_t group = 0;
      for (std::size_t index = 0; index < 4; ++index)
        group = group << 8U | bytes[at + index];
      for (std::uint32_t unit = 85 * 85 * 85 * 85; unit > 0; unit /= 85)
        text += digits[group / unit % 85];
    }
    text += '\n';
  }
  return text + '\n';
}

/// With their newlines.
std::vector<std::string_view> linesOf(std::string_view text) {
  std::vector<std::string_view> lines;
  for (; !text.empty(); text.remove_prefix(lines.back().size()))
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
  return lines;
}

struct Line {
  char sign;
  std::string_view text;
};

std::vector<Line> editScript(std::string_view beforeText, std::string_view afterText) {
  const std::vector<std::string_view> before = linesOf(beforeText), after = linesOf(afterText);
  std::vector<Line> script;
  CommonLine next{};
  const auto advanceTo = [&](CommonLine line) {
    while (next.before < line.before)
      script.push_back({'-', before[next.before++]});
    while (next.after < line.after)
      script.push_back({'+', after[next.after++]});
  };
  for (const CommonLine line : commonLines(before, after)) {
    advanceTo(line);
    script.push_back({' ', before[line.before]});
    next = {line.before + 1, line.after + 1};
  }
  advanceTo({before.size(), after.size()});
  return script;
}

std::string hunksOf(const std::vector<Line>& script) {
  std::vector<bool> shown(script.size());
  for (std::size_t at = 0; at < script.size(); ++at)
    for (std::size_t near = at - std::min(at, contextLines);
         script[at].sign != ' ' && near <= at + contextLines && near < script.size(); ++near)
      shown[near] = true;
  std::string text;
  std::size_t before = 0, after = 0;
  const auto range = [](std::size_t start, std::size_t end) {
    return fmt::format("{},{}", start + (end > start ? 1 : 0), end - start);
  };
  for (std::size_t at = 0; at < script.size();) {
    const std::size_t startBefore = before, startAfter = after;
    const bool isHunk = shown[at];
    std::string body;
    for (; at < script.size() && shown[at] == isHunk; ++at) {
      const auto& [sign, line] = script[at];
      before += sign == '+' ? 0 : 1;
      after += sign == '-' ? 0 : 1;
      if (isHunk)
        (body += sign)
            .append(line)
            .append(line.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
    }
    if (isHunk)
      text += fmt::format("@@ -{} +{} @@\n{}", range(startBefore, before), range(startAfter, after),
                          body);
  }
  return text;
}

} // namespace

std::string formatPatch(const std::string& name, const Blob& before, const Blob& after) {
  if (before == after)
    return {};
  if (before.mode != 0 && after.mode != 0 && S_ISLNK(before.mode) != S_ISLNK(after.mode))
    return formatPatch(name, before, {}) + formatPatch(name, {}, after);
  const std::string from = quotedName("a/" + name), to = quotedName("b/" + name);
  std::string text = fmt::format("diff --git {} {}\n", from, to);
  if (before.mode == 0)
    text += fmt::format("new file mode {:o}\n", after.mode);
  else if (after.mode == 0)
    text += fmt::format("deleted file mode {:o}\n", before.mode);
  else if (before.mode != after.mode)
    text += fmt::format("old mode {:o}\nnew mode {:o}\n", before.mode, after.mode);
  if (before.mode != 0 && after.mode != 0 && before.contents == after.contents)
    return text;
  text += fmt::format("index {}..{}{}\n", objectName(before), objectName(after),
                      before.mode == after.mode ? fmt::format(" {:o}", after.mode) : "");
  if (before.contents == after.contents)
    return text;
  const auto isBinary = [](const Blob& blob) {
    return blob.contents.find('\0') != std::string::npos;
  };
  if (isBinary(before) || isBinary(after))
    return text + "GIT binary patch\n" + binaryLiteral(after.contents) +
           binaryLiteral(before.contents);
  const auto label = [&](const Blob& blob, const std::string& side) {
    return blob.mode == 0 ? "/dev/null" : side + (name.find(' ') == std::string::npos ? "" : "\t");
  };
  return text + fmt::format("--- {}\n+++ {}\n", label(before, from), label(after, to)) +
         hunksOf(editScript(before.contents, after.contents));
}

} // namespace ral::drafts
