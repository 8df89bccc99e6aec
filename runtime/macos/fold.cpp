#include "runtime/macos/fold.h"

#include "ir/base/error.h"

#include <algorithm>
#include <cstdint>
#include <dlfcn.h>
#include <memory>

namespace ral::macos {
namespace {

using Object = const void*;
constexpr std::uint32_t utf8 = 0x08000100;   // kCFStringEncodingUTF8
constexpr long formD = 0;                    // kCFStringNormalizationFormD
constexpr unsigned long caseInsensitive = 1; // kCFCompareCaseInsensitive

/// Loaded on demand, so that a launch whose names are all ASCII does not pay for it.
template <class Signature>
Signature* coreFoundation(const char* name) {
  static void* const library =
      dlopen("/System/Library/Frameworks/CoreFoundation.framework/CoreFoundation", RTLD_LAZY);
  void* const function = library ? dlsym(library, name) : nullptr;
  if (!function)
    throw Error(std::string("cannot load ") + name + " from CoreFoundation");
  return reinterpret_cast<Signature*>(function);
}

std::string foldUnicode(const std::string& name) {
  using Owned = std::unique_ptr<const void, void (*)(Object)>;
  const auto release = coreFoundation<void(Object)>("CFRelease");
  const Owned given(coreFoundation<Object(Object, const char*, std::uint32_t)>(
                        "CFStringCreateWithCString")(nullptr, name.c_str(), utf8),
                    release);
  if (!given)
    return name; // Not UTF-8, so it has no other spelling.
  const Owned text(coreFoundation<Object(Object, long, Object)>("CFStringCreateMutableCopy")(
                       nullptr, 0, given.get()),
                   release);
  const auto normalise = coreFoundation<void(Object, long)>("CFStringNormalize");
  normalise(text.get(), formD);
  coreFoundation<void(Object, unsigned long, Object)>("CFStringFold")(text.get(), caseInsensitive,
                                                                      nullptr);
  normalise(text.get(), formD);

  // Each of the three steps at most triples the length.
  std::string folded((27 * name.size()) + 1, '\0');
  if (!coreFoundation<unsigned char(Object, char*, long, std::uint32_t)>("CFStringGetCString")(
          text.get(), folded.data(), static_cast<long>(folded.size()), utf8))
    throw Error("cannot fold a file name");
  folded.resize(folded.find('\0'));
  return folded;
}

} // namespace

std::string foldName(std::string_view name) {
  std::string folded(name);
  for (char& letter : folded)
    if (letter >= 'A' && letter <= 'Z')
      letter = static_cast<char>(letter | 0x20);
  const bool ascii = std::ranges::none_of(folded, [](char byte) { return (byte & 0x80) != 0; });
  return ascii ? folded : foldUnicode(folded);
}

} // namespace ral::macos
