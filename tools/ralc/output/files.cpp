#include "tools/ralc/output/files.h"

#include "runtime/posix/descriptor.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/Error.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include <unistd.h>

namespace ral {
namespace {

namespace fs = llvm::sys::fs;

/// A complete file that waits beside the one that it will replace.
struct StagedFile {
  fs::TempFile temporary;
  std::string path;
};

std::error_code stage(const OutputFile& file, std::vector<StagedFile>& staged) {
  fs::file_status old;
  const bool replaces = !fs::status(file.path, old);
  // Renaming over a device or a pipe would remove it.
  if (replaces && !fs::is_regular_file(old))
    return make_error_code(fs::is_directory(old) ? std::errc::is_a_directory
                                                 : std::errc::not_supported);
  const std::string folder = llvm::sys::path::parent_path(file.path).str();
  if (const std::error_code error =
          folder.empty() ? std::error_code() : fs::create_directories(folder, true, fs::all_all))
    return error;
  llvm::Expected<fs::TempFile> temporary = fs::TempFile::create(file.path + ".%%%%%%.tmp");
  if (!temporary)
    return llvm::errorToErrorCode(temporary.takeError());
  const int fd = temporary->FD;
  staged.push_back({std::move(*temporary), file.path});
  if (replaces) // Some file systems have no permissions to set.
    std::ignore = fs::setPermissions(fd, old.permissions() & fs::all_all);
  // A network volume may admit that it is full only at `fsync`.
  return writeAll(fd, file.bytes) && fsync(fd) == 0
             ? std::error_code()
             : std::error_code(errno, std::generic_category());
}

std::string escapeForMake(const std::string& path, Console& console) {
  if (path.find_first_of("\n\r\t") != std::string::npos)
    console.fail(Code::CannotWrite, "a depfile cannot name " + path,
                 "rename it without the control character");
  std::string escaped;
  for (const char character : path) {
    if (character == '$')
      escaped += '$';
    else if (character == ' ' || character == '#' || character == ':')
      escaped += '\\';
    escaped += character;
  }
  return escaped;
}

} // namespace

void writeFiles(const std::vector<OutputFile>& files, Console& console) {
  const auto require = [&](const std::string& path, std::error_code error) {
    if (error)
      console.fail(Code::CannotWrite, "cannot write " + path + ": " + error.message());
  };
  std::vector<StagedFile> staged;
  const auto tidy = llvm::make_scope_exit([&] {
    for (StagedFile& file : staged)
      llvm::consumeError(file.temporary.discard());
  });
  for (const OutputFile& file : files) {
    if (file.path == "-" || file.path == "/dev/stdout")
      console.print(file.bytes);
    else if (file.path != "/dev/null")
      require(file.path, stage(file, staged));
  }
  // Not `keep(path)`, which copies over the old file where it cannot rename.
  for (StagedFile& file : staged) {
    require(file.path, fs::rename(file.temporary.TmpName, file.path));
    llvm::consumeError(file.temporary.keep());
  }
}

std::string formatDepfile(const std::vector<std::string>& outputs,
                          const std::vector<std::string>& inputs, Console& console) {
  std::string rule;
  for (const std::string& output : outputs)
    rule += (rule.empty() ? "" : " ") + escapeForMake(output, console);
  rule += ':';
  for (const std::string& input : inputs)
    rule += " \\\n  " + escapeForMake(input, console);
  return rule + '\n';
}

} // namespace ral
