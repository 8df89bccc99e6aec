#include "tools/self_test/world.h"

#include "ir/base/text.h"

#include <fstream>
#include <iostream>
#include <random>
#include <sstream>

namespace ral::self_test {
namespace {

constexpr bool onWindows = thisSystem == Target::Windows;

/// Git makes read-only files, and an overlay a folder that nobody may enter.
void removeTree(const fs::path& path) {
  const fs::file_status status = fs::symlink_status(path);
  if (fs::is_directory(status) || (onWindows && fs::is_regular_file(status)))
    fs::permissions(path, fs::perms::owner_all, fs::perm_options::add);
  if (fs::is_directory(status))
    for (const fs::path& entry : std::vector<fs::path>(fs::directory_iterator(path), {}))
      removeTree(entry);
  fs::remove(path);
}

Words environmentIn(const fs::path& home, const std::string& searchPath) {
  Words entries{"PATH=" + searchPath, "PASSED=host", "UNLISTED=host", "REPLACED=host",
                "SERVICE_TOKEN=host"};
  for (const char* name :
       {"TMPDIR", "TEMP", "TMP", "LANG", "SystemRoot", "SystemDrive", "windir", "ComSpec",
        "PATHEXT", "ProgramData", "ProgramFiles", "ProgramFiles(x86)"})
    if (const std::optional<std::string> value = variable(name))
      entries.push_back(std::string(name) + '=' + *value);
  entries.push_back((onWindows ? "USERPROFILE=" : "HOME=") + textOf(home));
  if (onWindows) {
    entries.push_back("APPDATA=" + textOf(home / "AppData" / "Roaming"));
    entries.push_back("LOCALAPPDATA=" + textOf(home / "AppData" / "Local"));
  }
  return entries;
}

} // namespace

World::Folder::Folder() {
  // A sandbox may have a /tmp of its own, which would hide a file for the wrong reason.
  std::error_code error;
  for (const fs::path& parent :
       {fs::path(onWindows ? "" : "/var/tmp"), fs::temp_directory_path(error)}) {
    const fs::path folder = parent / ("ralrun-self-test-" + std::to_string(std::random_device()()));
    if (!parent.empty() && fs::create_directory(folder, error)) {
      fs::permissions(folder, fs::perms::owner_all);
      path = fs::canonical(folder);
      return;
    }
  }
  throw std::system_error(error, "cannot make a temporary folder");
}

World::Folder::~Folder() {
  try {
    removeTree(path);
  } catch (const std::exception& error) {
    std::cerr << "ralrun-self-test: " << printable(error.what()) << '\n';
  }
}

World::World()
    : searchPath_(onWindows ? variable("PATH").value_or("")
                            : "/usr/bin:/bin:/usr/local/bin:/opt/homebrew/bin"),
      setting_{project(), environmentIn(home(), searchPath_), root() / "output"} {
  fs::create_directories(project() / "bin");
  for (const std::string name : {"probe", "vetoed"})
    fs::copy_file(ownFile(), project() / "bin" / (name + programSuffix));
  if (onWindows)
    for (const char* name : {"Local", "Roaming"})
      fs::create_directories(home() / "AppData" / name);
  reset();
}

void World::reset() const {
  for (const char* name : {"shown", "hidden", "work", ".git"})
    removeTree(project() / name);
  removeTree(home() / ".history");
  for (const char* name :
       {"shown/file", "hidden/file", "work/keys/secret", "work/keys/frozen",
        "work/open/deep/key.pem", "work/open/deep/key.txt", ".git/hooks/pre-push"})
    writeFile(project() / name, "text\n");
  writeFile(project() / "work/open/main.c", "#include <stdio.h>\nint main(void) { puts(\"\"); }\n");
  writeFile(project() / "work/open/Makefile", "made: main.c\n\tcp main.c made\n");
  writeFile(project() / ".git/HEAD", "ref: refs/heads/main\n");
  writeFile(project() / ".git/config", "[user]\n\tname = Test\n\temail = test@example.com\n");
  for (const char* name : {".git/objects", ".git/refs"})
    fs::create_directory(project() / name);
  writeFile(home() / ".ssh/id_ed25519", "not a key\n");
  listed_.wasReached();
  unlisted_.wasReached();
}

Outcome World::run(const Words& command) const {
  try {
    const int status = execute(command, &setting_);
    return {status, contentsOf(setting_.output)};
  } catch (const std::runtime_error& error) {
    return {127, error.what()};
  }
}

std::optional<fs::path> World::findProgram(const std::string& name) const {
  for (const std::string_view folder : split(searchPath_, onWindows ? ';' : ':')) {
    fs::path file = pathOf(folder) / (name + programSuffix);
    if (std::error_code error; fs::is_regular_file(file, error))
      return file;
  }
  return std::nullopt;
}

void writeFile(const fs::path& path, std::string_view contents) {
  fs::create_directories(path.parent_path());
  if (std::ofstream file(path, std::ios::binary); !(file << contents << std::flush))
    throw std::system_error(errno, std::generic_category(), "cannot write " + textOf(path));
}

std::string contentsOf(const fs::path& path) {
  std::ostringstream contents;
  contents << std::ifstream(path, std::ios::binary).rdbuf();
  return contents.str();
}

} // namespace ral::self_test
