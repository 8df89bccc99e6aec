#include "tools/ralc/output/files.h"

#include <llvm/Support/Error.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/raw_ostream.h>

namespace ral {
namespace {

std::error_code replaceFile(const std::string& path, std::string_view bytes) {
  namespace fs = llvm::sys::fs;
  // Renaming over a device or a pipe would remove it.
  if (path != "/dev/null" && fs::exists(path) && !fs::is_regular_file(path))
    return make_error_code(fs::is_directory(path) ? std::errc::is_a_directory
                                                  : std::errc::not_supported);
  const llvm::StringRef folder = llvm::sys::path::parent_path(path);
  if (const std::error_code error =
          folder.empty() ? std::error_code() : fs::create_directories(folder, true, fs::all_all))
    return error;
  return llvm::errorToErrorCode(llvm::writeToOutput(path, [&](llvm::raw_ostream& stream) {
    stream << bytes;
    stream.flush();
    // `writeToOutput` would keep a short file, and the stream aborts on an error left unread.
    if (stream.get_kind() != llvm::raw_ostream::OStreamKind::OK_FDStream)
      return llvm::errorCodeToError({});
    auto& file = static_cast<llvm::raw_fd_ostream&>(stream);
    const std::error_code error = file.error();
    file.clear_error();
    return llvm::errorCodeToError(error);
  }));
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

void writeFile(const std::string& path, std::string_view bytes, Console& console) {
  if (path == "-" || path == "/dev/stdout")
    console.print(bytes);
  else if (const std::error_code error = replaceFile(path, bytes))
    console.fail(Code::CannotWrite, "cannot write " + path + ": " + error.message());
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
