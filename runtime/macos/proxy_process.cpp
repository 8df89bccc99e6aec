#include "runtime/macos/proxy_process.h"

#include "ir/base/text.h"
#include "lowering/binding/admission.h"
#include "runtime/macos/processes.h"
#include "runtime/posix/gateway_program.h"

#include <csignal>
#include <sys/wait.h>

namespace ral::macos {
namespace {

[[noreturn]] void becomeGateway(const Path& program, int lifeline, int announcement, int artifact) {
  std::vector<std::string> words{std::string(gatewayProgram), "--proxy",
                                 "/dev/fd/" + std::to_string(artifact)};
  std::vector<std::string> environment = gatewayEnvironment();
  // A Ctrl-C is for the command, which may still want the network.
  if (dup2(lifeline, STDIN_FILENO) >= 0 && dup2(announcement, STDOUT_FILENO) >= 0 &&
      fcntl(artifact, F_SETFD, 0) == 0 && setsid() >= 0 && chdir("/") == 0)
    execve(program.c_str(), pointersInto(words).data(), pointersInto(environment).data());
  _exit(static_cast<int>(Failure::Setup));
}

std::string firstLine(int fd) {
  std::string line;
  for (char byte = 0; read(fd, &byte, 1) == 1 && byte != '\n';)
    line += byte;
  return line;
}

} // namespace

ProxyProcess::ProxyProcess(const Path& launcher, std::string_view artifact) {
  const Path program = gatewayBeside(launcher);
  Pipe lifeline;
  Pipe announcement;
  Pipe rules; // The artifact's file may have changed since the launcher read it.
  id_ = check(fork(), "start the gateway");
  if (id_ == 0)
    becomeGateway(program, lifeline.reading.get(), announcement.writing.get(), rules.reading.get());
  lifeline_ = std::move(lifeline.writing);
  announcement.writing.close();
  rules.reading.close();

  const auto callersAction = std::signal(SIGPIPE, SIG_IGN);
  writeAll(rules.writing.get(), artifact);
  std::signal(SIGPIPE, callersAction);
  rules.writing.close();

  url_ = firstLine(announcement.reading.get());
  const std::optional<std::uint16_t> port = parsePort(url_.substr(url_.rfind(':') + 1));
  if (!port)
    throw Error("the gateway " + printable(program.text()) + " did not start");
  port_ = *port;
}

void ProxyProcess::finish() {
  lifeline_.close();
  waitpid(id_, nullptr, 0);
}

} // namespace ral::macos
