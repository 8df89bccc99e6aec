#include "runtime/keeper/roster.h"

#include "ir/base/resolver.h"
#include "ir/base/text.h"
#include "runtime/keeper/description.h"
#include "runtime/linux/named/keeper_messages.h"
#include "runtime/linux/named/way_in.h"
#include "runtime/posix/live_file_system.h"

#include <set>

namespace ral {
namespace {

struct Entry {
  Description description;
  Channel keeper;
};

std::set<std::string> addressesInUse() {
  const std::string sockets = readPath("/proc/net/unix");
  const std::string mark = " @" + addressPrefix();
  std::set<std::string> addresses;
  for (const std::string_view line : split(sockets, '\n'))
    if (const std::size_t at = line.find(mark); at != std::string_view::npos)
      addresses.emplace(line.substr(at + 2));
  return addresses;
}

std::vector<Entry> roster() {
  std::vector<Entry> entries;
  for (const std::string& address : addressesInUse()) {
    try {
      Channel keeper = enterKeeper(address);
      keeper.send(KeeperRequest{KeeperRequest::Kind::Describe});
      if (std::optional<Description> description = keeper.receive<Description>())
        entries.push_back({std::move(*description), std::move(keeper)});
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): it is not this process's to enter.
    }
  }
  std::ranges::sort(entries, {}, [](const Entry& entry) {
    return std::tie(entry.description.project, entry.description.name, entry.description.state);
  });
  return entries;
}

} // namespace

std::string listSandboxes() {
  std::string text;
  for (const auto& [description, keeper] : roster())
    text += description.name + '\t' + description.state + '\t' + std::to_string(peerOf(keeper)) +
            '\t' + printable(description.project.text()) + '\n';
  return text;
}

void stopSandbox(const std::string& name, const std::string& directory) {
  const LiveFileSystem files;
  const Path here = Resolver(files).resolve(workingDirectory(), directory).real;
  std::vector<Entry> entries = roster();
  std::erase_if(entries, [&](const Entry& entry) { return entry.description.name != name; });

  // Another project's sandbox of the same name is left alone. Outer projects come first.
  std::optional<Path> project;
  for (const Entry& entry : entries)
    if (entry.description.project.contains(here))
      project = entry.description.project;
  std::string others;
  bool stopped = false;
  for (const auto& [description, keeper] : entries) {
    if (project ? description.project != *project : description.startedIn != here) {
      others += "\n  there is one for --cwd " + printable(description.project.text());
      continue;
    }
    keeper.send(KeeperRequest{KeeperRequest::Kind::Stop});
    keeper.receive<Message>();
    stopped = true;
  }
  if (!stopped)
    throw Error("no sandbox is named '" + printable(name) + "' in " + printable(here.text()) +
                others);
}

} // namespace ral
