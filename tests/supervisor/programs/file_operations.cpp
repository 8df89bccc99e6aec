// file_operations SEED COUNT THREADS: makes COUNT random file operations, and prints each call with
// its result. One thread works in the working directory; several share the count, each in a folder
// `tN`. The output depends only on the arguments, the tree and the kernel.
//
// No path leaves the folder: `..` only ever follows a name, and each link's target ends in a name.
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <fcntl.h>
#include <linux/openat2.h>
#include <random>
#include <sched.h>
#include <string>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/xattr.h>
#include <thread>
#include <unistd.h>
#include <vector>

namespace {

constexpr std::size_t pageSize = 65536; // A multiple of every real one.
constexpr long fchmodat2Call = 452;

/// A call's argument, and how it is printed. Addresses and descriptors differ from run to run.
struct Argument {
  Argument(long number) : value(number), shown(std::to_string(number)) {}
  Argument(long number, std::string text) : value(number), shown(std::move(text)) {}
  long value;
  std::string shown;
};

Argument pointer(const void* address, std::string shown = "&") {
  return {reinterpret_cast<long>(address), std::move(shown)};
}

class Player {
public:
  Player(unsigned seed, std::string top, bool alone)
      : random_(seed), top_(std::move(top)), alone_(alone) {
    edge_ = static_cast<char*>(
        mmap(nullptr, 2 * pageSize, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
    edge_ += pageSize;
    mprotect(edge_, pageSize, PROT_NONE);
  }

  std::string play(long count) {
    if (unshare(alone_ ? 0 : CLONE_FS) != 0 || chdir(top_.c_str()) != 0)
      return "cannot start\n";
    topFolder_ = open(".", O_PATH);
    held_ = dup(topFolder_);
    for (long index = 0; index < count; ++index) {
      texts_.clear();
      (this->*pick({&Player::openFile, &Player::openFile, &Player::openFile, &Player::openWithHow,
                    &Player::makeFolder, &Player::makeNode, &Player::makeSymlink, &Player::makeLink,
                    &Player::rename, &Player::rename, &Player::remove, &Player::change,
                    &Player::change, &Player::bindSocket, &Player::moveAbout}))();
    }
    return log_;
  }

private:
  bool chance(unsigned percent) { return random_() % 100 < percent; }
  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[random_() % choices.size()];
  }
  long maybe(unsigned percent, long flag) { return chance(percent) ? flag : 0; }
  long mode() {
    return pick({0777, 0777, 0777, 0755, 0755, 0700, 02775, 01777, 04755, 0555, 0311});
  }

  long call(const char* name, long number, const std::vector<Argument>& arguments,
            bool opens = false) {
    std::array<long, 6> raw{};
    log_ += name;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
      raw.at(index) = arguments[index].value;
      log_ += " " + arguments[index].shown;
    }
    const long result = syscall(number, raw[0], raw[1], raw[2], raw[3], raw[4], raw[5]);
    if (result < 0)
      log_ += std::string(" = ") + strerrorname_np(errno) + "\n";
    else
      log_ += opens && !alone_ ? " = 0\n" : " = " + std::to_string(result) + "\n";
    return result;
  }

  std::string recent(const std::vector<std::string>& names, std::size_t span) {
    return names[names.size() - 1 - random_() % std::min(span, names.size())];
  }
  std::string oldName() {
    if (chance(15))
      return pick({"file", "old", "old/file", "loop", "dangling", "a", ".envy"});
    return chance(15) ? recent(folders_, 4) : recent(names_, 12);
  }
  std::string newName() {
    if (chance(15))
      return oldName();
    const std::string parent = chance(60) ? "" : recent(folders_, 4) + "/";
    const char* stem = pick({"n", "n", "n", "n", "a b\xff", "x (deleted)"});
    names_.push_back(parent + std::to_string(names_.size()) + stem);
    return names_.back();
  }

  /// `PID` and `TOP` stand for numbers that differ from run to run.
  std::string respell(const std::string& name) {
    if (chance(60))
      return name;
    if (chance(40))
      return top_ + "/" + name;
    if (chance(40))
      return pick({"/proc/self/fd/TOP/", "/dev/fd/TOP/", "/proc/PID/fd/TOP/",
                   "/proc/thread-self/cwd/", "/proc/thread-self/fd/TOP/", "/proc/./self//fd/TOP/",
                   alone_ ? "/proc/self/cwd/" : "./"}) +
             name;
    return pick<std::string>({name + "/", name + "//", name + "/.", name + "/../a", ".//" + name,
                              "", std::string(255, 'n'), std::string(256, 'n'),
                              std::string(256, 'n') + "/a",
                              "." + std::string(4094 - name.size(), '/') + name,
                              "." + std::string(4095 - name.size(), '/') + name});
  }
  std::string withNumbers(std::string text) const {
    for (const auto& [mark, number] : {std::pair{"/PID/", getpid()}, {"/TOP/", topFolder_}})
      if (const std::size_t at = text.find(mark); at != std::string::npos)
        text.replace(at + 1, 3, std::to_string(number));
    return text;
  }
  Argument text(const std::string& spelled) {
    texts_.reserve(8);
    texts_.push_back(withNumbers(spelled));
    const std::string tail = spelled.size() > 200 ? spelled.substr(spelled.size() - 20) : "";
    return pointer(texts_.back().c_str(), tail.empty()
                                              ? "'" + spelled + "'"
                                              : std::to_string(spelled.size()) + ":" + tail);
  }
  Argument path(const std::string& name) {
    if (!chance(4))
      return text(respell(name));
    if (chance(30))
      return pick({Argument(0, "NULL"), pointer(edge_, "unreadable")});
    if (!texts_.empty())
      return text(name);
    texts_.reserve(8);
    texts_.emplace_back();
    const bool ended = chance(70);
    char* start = edge_ - name.size() - (ended ? 1 : 0);
    std::memcpy(start, name.c_str(), edge_ - start);
    return pointer(start, (ended ? "at-edge:" : "unended:") + name);
  }
  Argument oldPath() { return path(oldName()); }
  Argument newPath() { return path(newName()); }
  /// For calls that cannot harm the top folder, which this may name.
  Argument anyPath() {
    if (chance(4))
      return text(oldName() + "/..");
    return chance(50) ? oldPath() : newPath();
  }
  Argument folder() {
    if (chance(65))
      return {AT_FDCWD, "cwd"};
    if (chance(65))
      return {topFolder_, "top"};
    // The kernel reads only the lower half of a descriptor's register.
    return pick<Argument>({{held_, "held"},
                           {held_, "held"},
                           {-1, "none"},
                           {900, "closed"},
                           {topFolder_ | 1L << 32, "wide"}});
  }

  /// Makes the call without `at`, where the machine has one.
  bool older([[maybe_unused]] const char* name, [[maybe_unused]] long x86Number,
             [[maybe_unused]] const std::vector<Argument>& arguments) {
#ifdef __x86_64__
    if (chance(30)) {
      call(name, x86Number, arguments);
      return true;
    }
#endif
    return false;
  }

  long openFlags() {
    long flags = pick({O_RDONLY, O_RDONLY, O_WRONLY, O_WRONLY, O_RDWR, O_RDWR, O_ACCMODE});
    for (const auto& [percent, flag] : {std::pair{55U, O_CREAT},
                                        {20U, O_EXCL},
                                        {25U, O_TRUNC},
                                        {20U, O_APPEND},
                                        {50U, O_CLOEXEC},
                                        {15U, O_NOFOLLOW},
                                        {6U, O_DIRECTORY},
                                        {4U, O_PATH},
                                        {4U, O_TMPFILE},
                                        {3U, O_NOATIME},
                                        {3U, O_NOCTTY},
                                        {1U, O_DSYNC},
                                        {1U, O_ASYNC},
                                        {1U, 1 << 30}})
      flags |= maybe(percent, flag);
    return flags | O_NONBLOCK;
  }
  void describe(const struct stat& status) {
    log_ += "is " + std::to_string(status.st_mode) + " " + std::to_string(status.st_nlink) + " " +
            std::to_string(S_ISREG(status.st_mode) ? status.st_size : 0) + " " +
            std::to_string(status.st_mtime < 1000 ? status.st_mtime : -1) + "\n";
  }
  void use(long opened) {
    if (opened < 0)
      return;
    const Argument file(opened, "it");
    const int descriptor = static_cast<int>(opened);
    struct stat status{};
    fstat(descriptor, &status);
    describe(status);
    call("getfd", SYS_fcntl, {file, F_GETFD});
    // O_NOFOLLOW and O_DIRECTORY steer the lookup, and mean nothing on the open file.
    log_ +=
        "flags " + std::to_string(fcntl(descriptor, F_GETFL) & ~(O_NOFOLLOW | O_DIRECTORY)) + "\n";
    if (S_ISREG(status.st_mode))
      call("write", SYS_write, {file, pointer("data"), 4});
    const std::string through = pick({"/proc/self/fd/", "/dev/fd/"}) + std::to_string(opened);
    const Argument itself = pointer(through.c_str(), "fd/it");
    if (chance(10))
      call("linkat", SYS_linkat, {AT_FDCWD, itself, folder(), newPath(), AT_SYMLINK_FOLLOW});
    else if (chance(10))
      use(call("reopen", SYS_openat, {AT_FDCWD, itself, openFlags(), 0600}, true));
    else if (chance(10))
      call("ftruncate", SYS_ftruncate, {file, 1});
    else if (chance(5) && S_ISREG(status.st_mode))
      call("fchmod", SYS_fchmod, {file, mode()});
    close(descriptor);
  }

  void openFile() {
    const Argument name = anyPath();
#ifdef __x86_64__
    if (chance(25))
      return use(call("open", SYS_open, {name, openFlags(), mode()}, true));
    // Without O_NONBLOCK, so only for a name that cannot be a FIFO.
    if (chance(5))
      return use(
          call("creat", SYS_creat, {text("c" + std::to_string(random_() % 9)), mode()}, true));
#endif
    use(call("openat", SYS_openat, {folder(), name, openFlags(), mode()}, true));
  }
  void openWithHow() {
    struct {
      open_how how;
      std::uint64_t more;
    } given{};
    // The kernel lets no supervisor hand over a mere handle, so `situations.py` tries O_PATH.
    given.how.flags = openFlags() & ~O_PATH;
    given.how.mode = (given.how.flags & O_CREAT) != 0 || chance(5) ? mode() : 0;
    for (const long rule :
         {RESOLVE_BENEATH, RESOLVE_IN_ROOT, RESOLVE_NO_SYMLINKS, RESOLVE_NO_MAGICLINKS})
      given.how.resolve |= maybe(15, rule);
    given.how.resolve |= maybe(1, 1 << 20);
    given.more = maybe(30, 1);
    const long size = chance(90) ? sizeof given.how : pick({8, 32, 32, 1 << 20});
    const std::string shown = std::to_string(given.how.flags) + "," +
                              std::to_string(given.how.mode) + "," +
                              std::to_string(given.how.resolve) + "," + std::to_string(given.more);
    const std::vector<Argument> arguments{
        folder(), anyPath(), chance(2) ? pointer(edge_, "unreadable") : pointer(&given, shown),
        size};
    // A rename anywhere on the machine makes a scoped `..` ask to be tried again.
    const std::size_t logged = log_.size();
    long opened = -1;
    do {
      log_.resize(logged);
      opened = call("openat2", SYS_openat2, arguments, true);
    } while (log_.ends_with("EAGAIN\n"));
    use(opened);
  }
  void makeFolder() {
    const std::string name = newName();
    if (name.size() < 60)
      folders_.push_back(name);
    const Argument spelled = path(name);
    if (!older("mkdir", 83, {spelled, mode()}))
      call("mkdirat", SYS_mkdirat, {folder(), spelled, mode()});
  }
  void makeNode() {
    const long kind = pick({S_IFIFO, S_IFREG, S_IFSOCK, 0, S_IFDIR, S_IFLNK});
    const Argument name = anyPath();
    if (!older("mknod", 133, {name, kind | mode(), 0}))
      call("mknodat", SYS_mknodat, {folder(), name, kind | mode(), 0});
  }
  void makeSymlink() {
    const std::string name = chance(70) ? oldName() : newName();
    const Argument target =
        chance(3)
            ? pointer(edge_, "unreadable")
            : text(pick<std::string>({name, name, name + "/", top_ + "/" + name,
                                      "/proc/thread-self/cwd/" + name, "old/../" + name, ""}));
    const Argument link = newPath();
    if (!older("symlink", 88, {target, link}))
      call("symlinkat", SYS_symlinkat, {target, folder(), link});
  }
  void makeLink() {
    const Argument from = oldPath();
    const Argument to = newPath();
    if (!older("link", 86, {from, to}))
      call("linkat", SYS_linkat,
           {folder(), from, folder(), to, pick({0, 0, AT_SYMLINK_FOLLOW, AT_SYMLINK_FOLLOW, 1})});
  }
  void rename() {
    const Argument from = chance(90) ? oldPath() : anyPath();
    const Argument to = anyPath();
    if (older("rename", 82, {from, to}))
      return;
    if (chance(20))
      call("renameat", SYS_renameat, {folder(), from, folder(), to});
    else
      call("renameat2", SYS_renameat2,
           {folder(), from, folder(), to,
            pick({0, 0, 0, RENAME_NOREPLACE, RENAME_EXCHANGE, RENAME_EXCHANGE,
                  RENAME_NOREPLACE | RENAME_EXCHANGE, 64})});
  }
  void remove() {
    const Argument name = chance(90) ? oldPath() : anyPath();
    if (!older("unlink", 87, {name}) && !older("rmdir", 84, {name}))
      call("unlinkat", SYS_unlinkat,
           {folder(), name, pick({0, 0, 0, AT_REMOVEDIR, AT_REMOVEDIR, 1})});
  }
  void change() {
    const Argument name = oldPath();
    const long noFollow = maybe(30, AT_SYMLINK_NOFOLLOW);
    const std::array<timespec, 2> times{{{1, 0}, {static_cast<long>(random_() % 999), 0}}};
    const Argument attribute = text(pick({"user.a", "user.a", "user.b", "", "odd.a"}));
    switch (random_() % 8) {
    case 0:
      call("truncate", SYS_truncate, {name, pick({0, 2, 9000, -1})});
      break;
    case 1:
      if (!older("chmod", 90, {name, mode()}))
        call("fchmodat", SYS_fchmodat, {folder(), name, mode()});
      break;
    case 2:
      call("fchmodat2", fchmodat2Call, {folder(), name, mode(), noFollow});
      break;
    case 3:
      call("utimensat", SYS_utimensat,
           {folder(), name,
            pick({pointer(&times), pointer(&times), Argument(0), pointer(edge_, "unreadable")}),
            noFollow});
      break;
    case 4:
      call("setxattr", noFollow != 0 ? SYS_lsetxattr : SYS_setxattr,
           {name, attribute, pointer("value"), 5, pick<long>({0, 0, XATTR_CREATE, XATTR_REPLACE})});
      break;
    case 5:
      call("removexattr", noFollow != 0 ? SYS_lremovexattr : SYS_removexattr, {name, attribute});
      break;
    case 6:
      call("fchownat", SYS_fchownat, {folder(), name, pick<long>({-1, getuid()}), -1, noFollow});
      break;
    default:
      struct stat status{};
      if (call("stat", SYS_newfstatat, {folder(), name, pointer(&status), noFollow}) == 0)
        describe(status);
    }
  }
  void bindSocket() {
    sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
    const std::string name = pick<std::string>({"", "", "./", top_ + "/"}) + newName();
    name.copy(address.sun_path, sizeof address.sun_path - 1);
    const int server = socket(AF_UNIX, SOCK_STREAM, 0);
    const long size = chance(90) ? sizeof address : pick({1, 500});
    if (name.size() < sizeof address.sun_path &&
        call("bind", SYS_bind, {{server, "socket"}, pointer(&address, name), size}) == 0) {
      socklen_t length = sizeof address;
      getsockname(server, reinterpret_cast<sockaddr*>(&address), &length);
      // Through a link into /proc, a socket learns only its last name.
      const bool direct =
          name.find('/', name.starts_with(top_) ? top_.size() + 1 : 2) == std::string::npos;
      log_ += std::string("bound ") + (direct ? address.sun_path : "") + "\n";
    }
    close(server);
  }
  void moveAbout() {
    if (chance(25)) {
      call("umask", SYS_umask, {pick({0, 022, 027, 077})});
    } else if (chance(15)) {
      call("chdir", SYS_chdir, {text(recent(folders_, 4))});
    } else if (chance(70)) {
      call("fchdir", SYS_fchdir, {{topFolder_, "top"}});
    } else if (const int next = open(oldName().c_str(), O_PATH); next >= 0) {
      dup2(next, held_);
      close(next);
    }
  }

  std::mt19937 random_;
  std::string top_;
  bool alone_;
  char* edge_ = nullptr; ///< Where readable memory ends.
  int topFolder_ = -1;
  int held_ = -1; ///< Any file or folder, perhaps moved or removed since.
  std::vector<std::string> names_{"file"};
  std::vector<std::string> folders_{"old"};
  std::vector<std::string> texts_; ///< What the present operation's arguments point at.
  std::string log_;
};

} // namespace

int main(int /*count*/, char** arguments) {
  const unsigned seed = std::stoul(arguments[1]);
  const long count = std::stol(arguments[2]);
  const unsigned threads = std::stoul(arguments[3]);
  std::array<char, 4096> here{};
  const std::string top = getcwd(here.data(), here.size());
  std::vector<std::string> logs(threads);
  if (threads == 1) {
    logs[0] = Player(seed, top, true).play(count);
  } else {
    std::vector<std::jthread> players;
    players.reserve(threads);
    for (unsigned index = 0; index < threads; ++index)
      players.emplace_back([&, index] {
        logs[index] = Player(seed * threads + index, top + "/t" + std::to_string(index), false)
                          .play(count / threads);
      });
  }
  for (const std::string& log : logs)
    std::fwrite(log.data(), 1, log.size(), stdout);
}
