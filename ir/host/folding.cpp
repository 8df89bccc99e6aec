#include "ir/host.h"

#include <llvm/ADT/StringExtras.h>
#include <utf8proc.h>

#include <cstdlib>
#include <memory>

namespace ral {
namespace {

/// Text that is not UTF-8 comes back as it is.
std::string mapped(std::string_view text, unsigned options) {
  utf8proc_uint8_t* bytes = nullptr;
  const utf8proc_ssize_t size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                             static_cast<utf8proc_ssize_t>(text.size()), &bytes,
                                             static_cast<utf8proc_option_t>(options));
  const std::unique_ptr<utf8proc_uint8_t, decltype(&std::free)> owner(bytes, std::free);
  return size < 0 ? std::string(text) : std::string(reinterpret_cast<const char*>(bytes), size);
}

/// Decomposes, folds case and decomposes again, as Unicode's caseless matching does.
std::string caseless(std::string_view name, unsigned decomposition) {
  if (llvm::isASCII(name))
    return llvm::StringRef(name).lower();
  return mapped(mapped(name, decomposition), decomposition | UTF8PROC_CASEFOLD);
}

std::string foldForMacOS(std::string_view name) {
  return caseless(name, UTF8PROC_DECOMPOSE);
}

std::string foldForWindows(std::string_view name) {
  std::string folded = caseless(name, UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT);
  constexpr std::string_view dotlessI = "\u0131"; // Its capital is a plain I.
  for (std::size_t at = 0; (at = folded.find(dotlessI, at)) != std::string::npos;)
    folded.erase(at, dotlessI.size() - 1)[at] = 'i';
  return folded;
}

} // namespace

Fold foldOf(Target target) {
  if (target == Target::Linux)
    return nullptr;
  return target == Target::MacOS ? foldForMacOS : foldForWindows;
}

} // namespace ral
