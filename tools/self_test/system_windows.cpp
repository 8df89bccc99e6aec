#include "lowering/windows/plan/command_line.h"
#include "runtime/windows/live_file_system.h"
#include "runtime/windows/win32.h"
#include "tools/self_test/system.h"

// Unlike `GetVersionEx`, it does not answer by the program's manifest.
extern "C" LONG NTAPI RtlGetVersion(OSVERSIONINFOW* version);

namespace ral::self_test {
namespace {

using windows::Handle;
using windows::require;

Handle inheritable(const fs::path& path, DWORD access, DWORD disposition) {
  SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
  HANDLE file = CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE, &inherited,
                            disposition, 0, nullptr);
  require(file != INVALID_HANDLE_VALUE, "open a program's streams");
  return Handle(file);
}

} // namespace

fs::path ownFile() {
  return pathOf(windows::launcherPath().native(Target::Windows));
}

std::string describeMachine() {
  OSVERSIONINFOW version{sizeof version};
  RtlGetVersion(&version);
  return "Windows " + std::to_string(version.dwMajorVersion) + ", build " +
         std::to_string(version.dwBuildNumber);
}

std::optional<std::string> variable(const std::string& name) {
  return windows::LiveFileSystem().variable(name);
}

int execute(const Words& command, const Setting* setting) {
  const std::wstring image = pathOf(command.front()).make_preferred();
  std::wstring line = windows::wide(windows::commandLine({.spelling = command.front()}, command));
  STARTUPINFOW startup{.cb = sizeof startup,
                       .dwFlags = STARTF_USESTDHANDLES,
                       .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                       .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
  Handle input;
  Handle output;
  std::wstring environment;
  if (setting) {
    input = inheritable("NUL", GENERIC_READ, OPEN_EXISTING);
    output = inheritable(setting->output, GENERIC_WRITE, CREATE_ALWAYS);
    startup.hStdInput = input.get();
    startup.hStdOutput = startup.hStdError = output.get();
    for (const std::string& entry : setting->environment)
      (environment += windows::wide(entry)) += L'\0';
  }
  PROCESS_INFORMATION started{};
  require(CreateProcessW(image.c_str(), line.data(), nullptr, nullptr, TRUE,
                         CREATE_UNICODE_ENVIRONMENT, setting ? environment.data() : nullptr,
                         setting ? setting->directory.c_str() : nullptr, &startup, &started) != 0,
          "start a process");
  const Handle process(started.hProcess);
  const Handle thread(started.hThread);
  if (WaitForSingleObject(process.get(), patience.count() * 1000) == WAIT_TIMEOUT) {
    TerminateProcess(process.get(), 137);
    WaitForSingleObject(process.get(), INFINITE);
  }
  DWORD status = 0;
  require(GetExitCodeProcess(process.get(), &status) != 0, "wait for a process");
  return static_cast<int>(status);
}

} // namespace ral::self_test

int wmain(int count, wchar_t** arguments) {
  ral::self_test::Words words;
  for (int index = 1; index < count; ++index)
    words.push_back(ral::windows::narrow(arguments[index]));
  return ral::self_test::run(words);
}
