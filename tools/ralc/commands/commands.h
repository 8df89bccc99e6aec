#pragma once

#include "tools/ralc/console.h"
#include "tools/ralc/options.h"

namespace ral {

/// Each command is in the file of its name.
Status execute(const BuildOptions& options, Console& console);
Status execute(const RunOptions& options, Console& console);
Status execute(const CheckOptions& options, Console& console);
Status execute(const ExplainOptions& options, Console& console);
Status execute(const EmitOptions& options, Console& console);
Status execute(const AuditOptions& options, Console& console);
Status execute(const DiffOptions& options, Console& console);
Status execute(const GoldenOptions& options, Console& console);
Status execute(const VerifyOptions& options, Console& console);
Status execute(const SuggestOptions& options, Console& console);
Status execute(const ImportOptions& options, Console& console);
Status execute(const HomeOptions& options, Console& console);
Status execute(const DraftOptions& options, Console& console);
Status execute(const HostOptions& options, Console& console);
Status execute(const DoctorOptions& options, Console& console);
Status execute(const InitOptions& options, Console& console);

inline Status execute(const Notice& notice, Console& console) {
  console.print(notice.text);
  return Status::Yes;
}

} // namespace ral
