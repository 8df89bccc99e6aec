#include "frontend/source_file.h"

#include <fmt/format.h>
#include <llvm/ADT/ScopeExit.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/FileSystem.h>

#include <algorithm>

namespace ral {
namespace {

/// Stops one byte past the limit, so that a device or an endless pipe is refused too.
llvm::Expected<std::string> readUpToLimit(const std::string& path) {
  llvm::Expected<llvm::sys::fs::file_t> file = llvm::sys::fs::openNativeFileForRead(path);
  if (!file)
    return file.takeError();
  const auto close = llvm::make_scope_exit([&] { (void)llvm::sys::fs::closeFile(*file); });
  std::string bytes;
  while (bytes.size() <= maxSourceBytes) {
    char chunk[16384];
    llvm::Expected<std::size_t> count = llvm::sys::fs::readNativeFile(*file, chunk);
    if (!count)
      return count.takeError();
    if (*count == 0)
      break;
    bytes.append(chunk, *count);
  }
  return bytes;
}

/// Links are kept, since protecting a file means protecting the name that it was read by. But `..`
/// cannot be folded as text: it leads out of wherever a link before it went.
std::optional<Path> locate(const std::string& path) {
  llvm::SmallString<256> absolute;
  const std::size_t climb = ("/" + path).rfind("/../");
  const std::size_t rest = climb == std::string::npos ? 0 : climb + 3;
  if (!path.starts_with('/') || rest != 0) {
    if (llvm::sys::fs::real_path(rest == 0 ? "." : path.substr(0, rest), absolute))
      return std::nullopt;
  }
  return Path::parse(std::string(absolute) + "/" + path.substr(rest));
}

} // namespace

std::shared_ptr<const SourceFile> makeSourceFile(std::string name, std::string_view bytes,
                                                 std::optional<Path> path) {
  constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
  if (bytes.starts_with(byteOrderMark))
    bytes.remove_prefix(byteOrderMark.size());
  std::string text;
  text.reserve(bytes.size());
  for (std::size_t end = 0; (end = bytes.find('\r')) != std::string_view::npos;) {
    text.append(bytes.substr(0, end)).push_back('\n');
    bytes.remove_prefix(end + (bytes.substr(end).starts_with("\r\n") ? 2 : 1));
  }
  text.append(bytes);
  return std::make_shared<SourceFile>(
      SourceFile{std::move(name), std::move(text), std::move(path)});
}

std::shared_ptr<const SourceFile> readSourceFile(const std::string& path, Diagnostics& diagnostics,
                                                 const SourceReference& reference) {
  const std::string& name = reference.name.empty() ? path : reference.name;
  llvm::Expected<std::string> bytes = readUpToLimit(path);
  if (!bytes) {
    diagnostics.report(Code::UnreadableFile, reference.span,
                       fmt::format("cannot read '{}': {}", name, toString(bytes.takeError())));
    return nullptr;
  }
  if (bytes->size() > maxSourceBytes) {
    diagnostics.report(Code::SourceTooLarge, reference.span,
                       fmt::format("'{}' is larger than the limit of 16 MiB", name));
    return nullptr;
  }
  return makeSourceFile(name, *bytes, locate(path));
}

bool checkEncoding(const std::shared_ptr<const SourceFile>& file, Diagnostics& diagnostics) {
  const std::string& text = file->text;
  const auto* const begin = reinterpret_cast<const llvm::UTF8*>(text.data());
  const llvm::UTF8* cursor = begin;
  if (llvm::isLegalUTF8String(&cursor, begin + text.size()))
    return true;
  const auto offset = static_cast<std::uint32_t>(cursor - begin);
  const auto line = static_cast<std::uint32_t>(std::count(begin, cursor, '\n') + 1);
  const bool utf16 = llvm::hasUTF16ByteOrderMark({text.data(), text.size()});
  diagnostics.report(Code::InvalidEncoding, {file, offset, offset + 1, line},
                     utf16 ? "this file is UTF-16, not UTF-8" : "this byte is not UTF-8",
                     "save the file as UTF-8");
  return false;
}

} // namespace ral
