#include "tools/ralc/commands/commands.h"
#include "tools/ralc/compilation.h"
#include "tools/ralc/input/workspace.h"
#include "tools/ralc/output/json.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "ir/policy/anchors.h"
#include "runtime/posix/folder_tree.h"
#include "runtime/posix/home_furniture.h"
#include "runtime/posix/live_file_system.h"

#include <fcntl.h>
#include <fmt/format.h>

namespace ral {
namespace {

/// Those of this user, but for any that a later release made.
template <class Visit>
void forEachHome(Visit visit) {
  const LiveFileSystem files;
  Policy user;
  user.anchors[Anchor::Home] = homeOf(files).value_or(Path());
  const std::optional<Path> root = stateRootOf(user.anchors, files);
  if (!root)
    return;
  for (const FolderEntry& entry : files.list(*root / "homes").value_or(std::vector<FolderEntry>{}))
    if (const std::optional<StateFolder> home = StateFolder::existing(*root / "homes" / entry.name);
        home && home->about().starts_with(homeFormat))
      visit(*home, projectOf(home->about()).value_or(Path()));
}

std::uint64_t bytesIn(const StateFolder& home) {
  std::uint64_t bytes = 0;
  for (const std::string& name : namesIn(home.fd()))
    walkTree(home.fd(), name, [&](int, const std::string&, const struct stat& status) {
      bytes += static_cast<std::uint64_t>(status.st_blocks) * 512;
      return true;
    });
  return bytes;
}

std::string roughSize(std::uint64_t bytes) {
  double size = static_cast<double>(bytes) / 1024;
  std::size_t unit = 0;
  for (; size >= 1000 && unit < 3; ++unit)
    size /= 1024;
  return fmt::format("{:5.1f} {}iB", size, "KMGT"[unit]);
}

Status list(Style style, Console& console) {
  std::string text;
  json::Array homes;
  forEachHome([&](const StateFolder& home, const Path& project) {
    const std::uint64_t bytes = bytesIn(home);
    const std::string folder = (home.path() / "home").text();
    text += roughSize(bytes) + "  " + printable(project.text()) + "  " + printable(folder) + '\n';
    homes.push_back(json::Object{
        {"folder", toJson(folder)}, {"project", toJson(project.text())}, {"bytes", bytes}});
  });
  console.print(style == Style::Json ? formatJson(std::move(homes)) : text);
  return Status::Yes;
}

Status prune(Console& console) {
  forEachHome([&](const StateFolder& home, const Path& project) {
    if (LiveFileSystem().status(project).kind != FileKind::Absent || !home.takeOver())
      return;
    home.empty(); // `about` goes last, so that a second try can finish.
    removeTree(openFolder(AT_FDCWD, home.path().parent().text()).get(),
               std::string(home.path().name()));
    console.print("removed the home of " + printable(project.text()) + '\n');
  });
  return Status::Yes;
}

} // namespace

Status execute(const HomeOptions& options, Console& console) {
  if (options.list || options.prune) {
    if (options.list == options.prune || options.reset || options.state ||
        options.policy != PolicyOptions{})
      console.fail(Code::Usage, "--list and --prune are about every own home, and stand alone");
    return options.list ? list(options.style, console) : prune(console);
  }

  const Compilation compilation = compileStack(chooseRecipe(options.policy, console), console);
  if (!compilation.machine.live)
    console.fail(Code::Usage, "a described host has no own home on this machine");
  const BoundPolicy bound = compilation.bind();
  console.flushDiagnostics();
  const std::optional<StateFolder> home =
      openOwnHome(bound.policy(), bound.resolver(),
                  options.state ? std::optional(realPathOf(*options.state)) : std::nullopt);
  if (!home) {
    constexpr const char* reasons[] = {"this policy has no own home",
                                       "the state folder cannot be made, so the home is fresh",
                                       "this policy's home is fresh at each launch"};
    Console::note(reasons[static_cast<int>(homeKindOf(bound.policy()))]);
    return Status::No;
  }
  if (options.reset) {
    if (!home->takeOver())
      throw Error("a launch is using " + printable(home->path().text()) + "; end it first");
    home->empty();
  }
  if (!openFolder(home->fd(), "home"))
    furnish(home->fd(), firstPoints());
  const std::string folder = (home->path() / "home").text();
  if (!options.reset)
    console.print(options.style == Style::Json
                      ? formatJson(json::Object{{"folder", toJson(folder)}})
                      : folder + '\n');
  return Status::Yes;
}

} // namespace ral
