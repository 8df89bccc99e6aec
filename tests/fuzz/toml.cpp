#include "frontend/host_description.h"
#include "frontend/manifest.h"
#include "frontend/render_diagnostics.h"

#include <cstdlib>

using namespace ral;

/// Reads the input as a manifest and as a host description, which must survive formatting.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  Diagnostics diagnostics;
  const auto file = makeSourceFile("fuzz.toml", {data, size});
  parseManifest(file, diagnostics);
  if (const std::optional<HostDescription> host = parseHostDescription(file, diagnostics)) {
    const std::string text = formatHostDescription(*host);
    const auto again = parseHostDescription(makeSourceFile("again.toml", text), diagnostics);
    if (!again || formatHostDescription(*again) != text)
      std::abort();
  }
  if (renderDiagnostics(diagnostics, Colour::Off).find('\x1B') != std::string::npos)
    std::abort();
  return 0;
}
