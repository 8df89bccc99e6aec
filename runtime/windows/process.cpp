#include "runtime/windows/process.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "runtime/windows/win32.h"

#include <algorithm>

namespace ral::windows {
namespace {

/// `PROC_THREAD_ATTRIBUTE_JOB_LIST`, which MinGW's headers lack.
constexpr DWORD_PTR jobListAttribute = ProcThreadAttributeValue(13, FALSE, TRUE, FALSE);

/// It points at the values that it is given, so they must outlive it.
class AttributeList {
public:
  AttributeList() {
    constexpr DWORD capacity = 3;
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(nullptr, capacity, 0, &size);
    storage_.resize(size);
    require(InitializeProcThreadAttributeList(get(), capacity, 0, &size), "describe a process");
  }
  AttributeList(const AttributeList&) = delete;
  AttributeList& operator=(const AttributeList&) = delete;
  ~AttributeList() { DeleteProcThreadAttributeList(get()); }

  LPPROC_THREAD_ATTRIBUTE_LIST get() {
    return reinterpret_cast<LPPROC_THREAD_ATTRIBUTE_LIST>(storage_.data());
  }
  template <class Value>
  void set(DWORD_PTR attribute, Value* values, std::size_t count, const char* action) {
    require(UpdateProcThreadAttribute(get(), 0, attribute, static_cast<void*>(values),
                                      count * sizeof(Value), nullptr, nullptr),
            action);
  }

private:
  std::vector<char> storage_;
};

class Capabilities {
public:
  explicit Capabilities(const Identity& identity) : package_(sidFromText(identity.package)) {
    for (const std::string& capability : identity.capabilities)
      groups_.push_back({sids_.emplace_back(sidFromText(capability)).get(), SE_GROUP_ENABLED});
    described_ = {package_.get(), groups_.data(), static_cast<DWORD>(groups_.size())};
  }
  void addTo(AttributeList& attributes) {
    attributes.set(PROC_THREAD_ATTRIBUTE_SECURITY_CAPABILITIES, &described_, 1,
                   "set up an AppContainer");
  }

private:
  LocalMemory package_;
  std::vector<LocalMemory> sids_;
  std::vector<SID_AND_ATTRIBUTES> groups_;
  SECURITY_CAPABILITIES described_{};
};

/// A handle list takes each handle once, and only inheritable ones.
std::vector<HANDLE> shareStreams(STARTUPINFOW& startup) {
  startup.dwFlags = STARTF_USESTDHANDLES;
  startup.hStdInput = GetStdHandle(STD_INPUT_HANDLE);
  startup.hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE);
  startup.hStdError = GetStdHandle(STD_ERROR_HANDLE);
  std::vector<HANDLE> streams;
  for (HANDLE stream : {startup.hStdInput, startup.hStdOutput, startup.hStdError})
    if (stream && stream != INVALID_HANDLE_VALUE && std::ranges::count(streams, stream) == 0 &&
        SetHandleInformation(stream, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT))
      streams.push_back(stream);
  return streams;
}

bool isInAppContainer(HANDLE process) {
  HANDLE opened = nullptr;
  if (!OpenProcessToken(process, TOKEN_QUERY, &opened))
    return false;
  const Handle token(opened);
  DWORD contained = 0;
  DWORD size = 0;
  return GetTokenInformation(token.get(), TokenIsAppContainer, &contained, sizeof contained,
                             &size) &&
         contained != 0;
}

/// Windows wants the names in order, whatever their case.
std::wstring environmentBlock(std::vector<std::string> entries) {
  std::ranges::sort(entries, {},
                    [](const std::string& entry) { return asciiUpper(Variable::of(entry).name); });
  std::wstring block;
  for (const std::string& entry : entries)
    (block += wide(entry)) += L'\0';
  return block + std::wstring(entries.empty() ? 2 : 1, L'\0');
}

PROCESS_INFORMATION createSuspended(const ProcessRequest& request, HANDLE job) {
  STARTUPINFOEXW startup{.StartupInfo = {.cb = sizeof startup}};
  std::vector<HANDLE> streams = shareStreams(startup.StartupInfo);
  std::optional<Capabilities> capabilities;
  AttributeList attributes;
  startup.lpAttributeList = attributes.get();
  if (!streams.empty())
    attributes.set(PROC_THREAD_ATTRIBUTE_HANDLE_LIST, streams.data(), streams.size(),
                   "pass on the standard streams");
  if (job)
    attributes.set(jobListAttribute, &job, 1, "start a process in a job");
  if (request.container)
    capabilities.emplace(*request.container).addTo(attributes);

  const std::wstring image = wide(request.image.native(Target::Windows));
  const std::wstring directory = wide(request.directory.native(Target::Windows));
  std::wstring line = wide(request.commandLine);
  std::wstring block =
      request.environment ? environmentBlock(*request.environment) : std::wstring();
  PROCESS_INFORMATION started{};
  if (!CreateProcessW(image.c_str(), line.data(), nullptr, nullptr, !streams.empty(),
                      EXTENDED_STARTUPINFO_PRESENT | CREATE_SUSPENDED | CREATE_UNICODE_ENVIRONMENT,
                      request.environment ? block.data() : nullptr, directory.c_str(),
                      &startup.StartupInfo, &started)) {
    const DWORD code = GetLastError();
    const bool noProgram = code == ERROR_BAD_EXE_FORMAT || code == ERROR_EXE_MACHINE_TYPE_MISMATCH;
    if (noProgram)
      throw Error(shown(request.image) + ": not an executable file", Failure::Refused);
    fail("start " + shown(request.image), code);
  }
  return started;
}

/// The command gets Ctrl-C from the console too, and it decides what that means.
BOOL WINAPI outliveInterrupt(DWORD event) {
  return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

} // namespace

std::vector<std::string> ownEnvironment() {
  const std::unique_ptr<wchar_t, decltype(&FreeEnvironmentStringsW)> block(GetEnvironmentStringsW(),
                                                                           FreeEnvironmentStringsW);
  require(block != nullptr, "read the environment");
  std::vector<std::string> entries;
  for (std::wstring_view entry = block.get(); !entry.empty();
       entry = entry.data() + entry.size() + 1) {
    try {
      entries.push_back(narrow(entry));
    } catch (const Error&) {
      continue;
    }
  }
  return entries;
}

void requireAppContainers() {
  Capabilities capabilities({.package = std::string(allApplicationPackages)});
  AttributeList attributes;
  capabilities.addTo(attributes);
}

Ending runProcess(const ProcessRequest& request) {
  std::optional<Job> job;
  if (request.job)
    job.emplace(*request.job);
  const PROCESS_INFORMATION started = createSuspended(request, job ? job->get() : nullptr);
  const Handle process(started.hProcess);
  const Handle thread(started.hThread);
  if (request.container && !isInAppContainer(process.get())) {
    TerminateProcess(process.get(), static_cast<UINT>(Failure::Setup));
    throw Error("cannot set up an AppContainer: the new process was not in one");
  }
  SetConsoleCtrlHandler(outliveInterrupt, TRUE);
  require(ResumeThread(thread.get()) != ~DWORD{0}, "run the command");
  if (const std::optional<Resource> reached = job ? job->watch(process.get()) : std::nullopt)
    return {.reached = reached};
  DWORD status = 0;
  require(WaitForSingleObject(process.get(), INFINITE) == WAIT_OBJECT_0 &&
              GetExitCodeProcess(process.get(), &status),
          "wait for the command");
  return {static_cast<int>(status)};
}

} // namespace ral::windows
