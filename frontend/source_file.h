#pragma once

#include "ir/diagnostics/diagnostic.h"

namespace ral {

inline constexpr std::size_t maxSourceBytes = std::size_t{16} << 20;

/// Drops a byte-order mark and turns CRLF and lone CR into LF, so that later stages see one form.
std::shared_ptr<const SourceFile> makeSourceFile(std::string name, std::string_view bytes,
                                                 std::optional<Path> path = {});

/// Where a file's name came from, when that was not the command line.
struct SourceReference {
  std::string name; ///< What to cite the file as, if not as its path.
  Span span;        ///< Where to point if it cannot be read.
};

/// Reads a profile, manifest or host description. Null if it reported an error.
std::shared_ptr<const SourceFile> readSourceFile(const std::string& path, Diagnostics& diagnostics,
                                                 const SourceReference& reference = {});

/// Reports the first byte of `file` that is not UTF-8, if there is one.
bool checkEncoding(const std::shared_ptr<const SourceFile>& file, Diagnostics& diagnostics);

/// True for the bytes of a UTF-8 character after its first.
constexpr bool isContinuationByte(char byte) {
  return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80U;
}

} // namespace ral
