#pragma once

#include "tools/ralc/console.h"

namespace ral {

struct OutputFile {
  std::string path; ///< `-` is standard output.
  std::string_view bytes;
};

/// Replaces each file in one step, keeping its permissions and making its folder if need be. None
/// is replaced until all are on the disk, so a full volume changes none.
void writeFiles(const std::vector<OutputFile>& files, Console& console);

inline void writeFile(const std::string& path, std::string_view bytes, Console& console) {
  writeFiles({{path, bytes}}, console);
}

/// One rule in the syntax that Make and Ninja share.
std::string formatDepfile(const std::vector<std::string>& outputs,
                          const std::vector<std::string>& inputs, Console& console);

} // namespace ral
