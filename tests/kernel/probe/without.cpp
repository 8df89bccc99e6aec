#include "tests/kernel/probe/probe.h"

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <unistd.h>

namespace ral::probe {
namespace {

void refuse(const char* rule) {
  const long number = callNumber({rule, std::strcspn(rule, "&=")});
  const char* maskText = std::strchr(rule, '&');
  const char* errorText = std::strchr(rule, '=');
  if (number < 0 || errorText == nullptr)
    die(rule);
  const auto parse = [](const char* text) {
    return static_cast<std::uint32_t>(std::strtoul(text + 1, nullptr, 10));
  };
  const std::uint32_t mask = maskText == nullptr ? 0 : parse(maskText);
  const auto whenNoBitIsSet = static_cast<std::uint8_t>(mask == 0 ? 0 : 1);
  std::array<sock_filter, 6> filter{{
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, static_cast<std::uint32_t>(number), 0, 3),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, args)),
      BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, mask, 0, whenNoBitIsSet),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | parse(errorText)),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
  }};
  sock_fprog program{filter.size(), filter.data()};
  if (prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0)
    die("loading a filter");
}

} // namespace

int runWithout(char** arguments) {
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0)
    die("no_new_privs");
  for (; *arguments != nullptr && std::strcmp(*arguments, "--") != 0; ++arguments)
    refuse(*arguments);
  if (*arguments != nullptr && arguments[1] != nullptr)
    execv(arguments[1], arguments + 1);
  die("starting the command");
}

} // namespace ral::probe
