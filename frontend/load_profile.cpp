#include "frontend/load_profile.h"

#include "frontend/bases.h"
#include "frontend/evaluation/evaluate.h"
#include "frontend/typing/type_profile.h"
#include "ir/diagnostics/suggestion.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>

namespace ral {

std::optional<Profile> parseProfile(const std::shared_ptr<const SourceFile>& file,
                                    LoadOptions options, Diagnostics& diagnostics) {
  if (!checkEncoding(file, diagnostics))
    return std::nullopt;
  return Reporter::collect(file, diagnostics, [&](Reporter& reporter) {
    ValueStore store;
    return typeProfile(evaluate(store, reporter), options, reporter);
  });
}

std::optional<Profile> loadProfileFile(const std::string& path, LoadOptions options,
                                       Diagnostics& diagnostics, const SourceReference& reference) {
  const std::shared_ptr<const SourceFile> file = readSourceFile(path, diagnostics, reference);
  return file ? parseProfile(file, options, diagnostics) : std::nullopt;
}

std::optional<Profile> loadBaseOrFile(const std::string& nameOrPath, LoadOptions options,
                                      Diagnostics& diagnostics, const SourceReference& reference) {
  if (const std::shared_ptr<const SourceFile> base = baseSource(nameOrPath))
    return parseProfile(base, options, diagnostics);
  const std::string& written = reference.name.empty() ? nameOrPath : reference.name;
  if (written.find_first_of("/.") != std::string::npos || llvm::sys::fs::exists(nameOrPath))
    return loadProfileFile(nameOrPath, options, diagnostics, reference);
  const std::string near = nearest(written, baseNames);
  diagnostics.report(Code::UnknownBase, reference.span,
                     excerpt(written) + " is neither a built-in base nor a file",
                     near.empty() ? "the bases are " + llvm::join(baseNames, ", ")
                                  : "did you mean '" + near + "'?");
  return std::nullopt;
}

} // namespace ral
