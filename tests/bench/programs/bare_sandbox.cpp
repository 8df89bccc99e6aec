// bare_sandbox FILTER: runs /bin/true with the least work that shows it what the baseline does,
// under the seccomp program in the file FILTER. It reads no policy, and has no Landlock and no
// supervisor, so it bounds what a launcher can gain. It is no sandbox to rely on.
#include <array>
#include <csignal>
#include <cstdio>
#include <fcntl.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <net/if.h>
#include <sched.h>
#include <string>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

int must(long result, const char* what) {
  if (result < 0) {
    std::perror(what);
    _exit(1);
  }
  return static_cast<int>(result);
}

void writeSetting(const char* path, const std::string& text) {
  must(write(open(path, O_WRONLY | O_CLOEXEC), text.data(), text.size()), path);
}

void bindAt(const char* source, const char* point) {
  must(mount(source, point, nullptr, MS_BIND | MS_REC, nullptr), point);
}

void mountFresh(const char* type, const char* point) {
  mkdir(point, 0755);
  must(mount(type, point, type, MS_NOSUID | MS_NOEXEC, nullptr), point);
}

void makeRoot() {
  std::array<char, 4096> work{};
  must(getcwd(work.data(), work.size()) ? 0 : -1, "getcwd");
  must(mount("tmpfs", "/mnt", "tmpfs", 0, nullptr), "/mnt");
  must(chdir("/mnt"), "/mnt");
  for (const char* folder : {"usr", "etc", "dev", "work", "mask"})
    must(mkdir(folder, 0755), folder);
  bindAt("/usr", "usr");
  bindAt("/etc", "etc");
  bindAt(work.data(), "work");
  for (const char* hidden : {"work/h1", "work/h2", "work/h3"})
    bindAt("mask", hidden);
  for (const char* link : {"usr/bin", "usr/lib", "usr/lib64"})
    must(symlink(link, link + 4), link);
  for (const char* device :
       {"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty"}) {
    must(mknod(device + 1, S_IFREG, 0), device);
    bindAt(device, device + 1);
  }
  mountFresh("proc", "proc");
  mountFresh("tmpfs", "tmp");
  mountFresh("devpts", "dev/pts");
  must(chroot("."), "chroot");
}

void loadFilter(int file) {
  std::array<sock_filter, 512> program{};
  const int size = must(read(file, program.data(), sizeof program), "read the filter");
  const sock_fprog header{static_cast<unsigned short>(size / sizeof(sock_filter)), program.data()};
  must(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "prctl");
  must(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, 0, &header), "seccomp");
}

char runTrue() {
  // The C library's `posix_spawn` would first reset every signal.
  const auto become = [](void*) { return execl("/bin/true", "true", nullptr); };
  alignas(16) static std::array<char, 16384> stack;
  int status = 1;
  waitpid(must(clone(become, stack.end(), CLONE_VM | CLONE_VFORK | SIGCHLD, nullptr), "clone"),
          &status, 0);
  return status == 0 ? 0 : 1;
}

} // namespace

int main(int /*count*/, char** arguments) {
  const int filter = must(open(arguments[1], O_RDONLY | O_CLOEXEC), "open the filter");
  const std::string user = std::to_string(geteuid());
  const std::string group = std::to_string(getegid());
  std::array<int, 2> result{};
  must(pipe2(result.data(), O_CLOEXEC), "pipe");
  constexpr long namespaces = CLONE_NEWUSER | CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWNET |
                              CLONE_NEWIPC | CLONE_NEWUTS | CLONE_NEWCGROUP;
  char status = 1;
  if (must(syscall(SYS_clone, namespaces | SIGCHLD, 0, 0, 0, 0), "clone") > 0) {
    // Like `ralrun`, it does not wait for the mounts to be taken apart.
    close(result[1]);
    must(read(result[0], &status, 1), "read the status");
    return status;
  }
  writeSetting("/proc/self/setgroups", "deny");
  writeSetting("/proc/self/uid_map", user + ' ' + user + " 1");
  writeSetting("/proc/self/gid_map", group + ' ' + group + " 1");
  ifreq loopback{.ifr_ifrn = {"lo"}};
  loopback.ifr_flags = IFF_UP;
  must(ioctl(socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0), SIOCSIFFLAGS, &loopback), "lo");
  makeRoot();
  loadFilter(filter);
  status = runTrue();
  must(write(result[1], &status, 1), "write the status");
}
