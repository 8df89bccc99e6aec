#include "frontend/host_description.h"

#include "frontend/embedded_files.h"
#include "frontend/toml/reader.h"
#include "ir/base/text.h"

#include <llvm/ADT/StringExtras.h>

namespace ral {
namespace {

using Kind = TomlNode::Kind;

constexpr std::array<std::string_view, 12> hostKeys{"target",   "arch",      "stock",   "cwd",
                                                    "home",     "tempdir",   "folders", "files",
                                                    "programs", "variables", "links",   "heads"};
constexpr std::array<std::string_view, 1> binaryHeadKeys{"hex"};

class HostReader {
public:
  explicit HostReader(Reporter& reporter) : reporter_(reporter), toml_(reporter) {}

  HostDescription read(const TomlNode& root) && {
    toml_.allowKeys(root, hostKeys);
    const TomlNode* name = toml_.require(root, "target", Kind::String,
                                         R"(start with target = "linux", "macos" or "windows")");
    const std::optional<Target> target = name != nullptr ? toml_.target(*name) : std::nullopt;
    if (!target)
      return {};
    const bool stock = toml_.flag(root, "stock");
    host_ = stock ? stockHostDescription(*target) : HostDescription{.target = *target};
    host_.arch = toml_.arch(root).value_or(host_.arch);
    readAnchors(root);
    readPaths(root, "folders", host_.folders);
    readPaths(root, "files", host_.files);
    readPaths(root, "programs", host_.programs);
    for (const TomlNode* variable : toml_.each(root, "variables", Kind::Table))
      host_.variables[variable->key] = withoutNul(*variable);
    readLinks(root);
    readHeads(root);
    return std::move(host_);
  }

private:
  void readAnchors(const TomlNode& root) {
    if (std::optional<Path> home = optionalPath(root, "home"))
      host_.home = std::move(home);
    const bool windows = host_.target == Target::Windows;
    const Path top = windows ? Path{} / "C:" : Path{};
    host_.cwd = optionalPath(root, "cwd").value_or(host_.home.value_or(top) / "project");
    if (windows)
      host_.tempdir = host_.home ? *host_.home / "AppData/Local/Temp" : top / "Windows/Temp";
    host_.tempdir = optionalPath(root, "tempdir").value_or(host_.tempdir);
  }

  void readPaths(const TomlNode& root, std::string_view key, std::vector<Path>& paths) {
    for (const TomlNode* node : toml_.each(root, key, Kind::Array)) {
      if (std::optional<Path> read = path(node->text, node->extent))
        paths.push_back(std::move(*read));
    }
  }

  void readLinks(const TomlNode& root) {
    for (const TomlNode* link : toml_.each(root, "links", Kind::Table)) {
      if (link->text.empty())
        reporter_.error(Code::BadValue, link->extent, "a link cannot be empty");
      if (const std::optional<Path> position = path(link->key, link->keyExtent))
        host_.links[*position] = withoutNul(*link);
    }
  }

  void readHeads(const TomlNode& root) {
    const TomlNode* heads = toml_.find(root, "heads", Kind::Table);
    if (heads == nullptr)
      return;
    for (const TomlNode& head : heads->children) {
      if (const std::optional<Path> file = path(head.key, head.keyExtent))
        host_.heads[*file] = head.kind == Kind::Table ? binaryHead(head) : textHead(head);
    }
  }

  std::string textHead(const TomlNode& head) {
    return toml_.expect(head, Kind::String) ? head.text : std::string();
  }

  std::string binaryHead(const TomlNode& head) {
    toml_.allowKeys(head, binaryHeadKeys);
    const TomlNode* hex =
        toml_.require(head, "hex", Kind::String, R"(bytes are written { hex = "7f454c46" })");
    std::string bytes;
    if (hex != nullptr && (hex->text.size() % 2 != 0 || !llvm::tryGetFromHex(hex->text, bytes)))
      reporter_.error(Code::BadValue, hex->extent, "expected pairs of hexadecimal digits");
    return bytes;
  }

  std::optional<Path> optionalPath(const TomlNode& root, std::string_view key) {
    const TomlNode* node = toml_.find(root, key, Kind::String);
    return node != nullptr ? path(node->text, node->extent) : std::nullopt;
  }

  std::optional<Path> path(std::string text, Extent where) {
    const bool windows = host_.target == Target::Windows;
    const bool inHome =
        text == "~" || text.starts_with("~/") || (windows && text.starts_with("~\\"));
    if (inHome && host_.home)
      text.replace(0, 1, host_.home->native(host_.target));
    std::optional<Path> parsed = Path::parse(text, host_.target);
    if (!parsed)
      reporter_.error(Code::BadValue, where,
                      excerpt(text) + " is not an absolute path on " +
                          std::string(nameOf(host_.target)),
                      "write it in full, or set 'home' and start it with ~/");
    return parsed;
  }

  const std::string& withoutNul(const TomlNode& string) {
    if (string.text.find('\0') != std::string::npos)
      reporter_.error(Code::NulInPath, string.extent, "this cannot hold a NUL character");
    return string.text;
  }

  Reporter& reporter_;
  TomlReader toml_;
  HostDescription host_;
};

/// TOML is Unicode, and so is every name that a policy can use; other names are left out.
class HostWriter {
public:
  explicit HostWriter(Target target) : target_(target) {}

  void value(std::string_view key, std::string_view text) {
    if (isUtf8(text))
      out_ += std::string(key) + " = " + tomlString(text) + "\n";
  }

  void paths(const std::string& key, const std::vector<Path>& paths) {
    if (paths.empty())
      return;
    out_ += "\n" + key + " = [\n";
    for (const Path& path : paths) {
      if (isUtf8(path.text()))
        out_ += "  " + tomlString(path.native(target_)) + ",\n";
    }
    out_ += "]\n";
  }

  template <typename Key>
  void table(const std::string& name, const std::map<Key, std::string>& entries) {
    if (!entries.empty())
      out_ += "\n[" + name + "]\n";
    for (const auto& [entry, text] : entries) {
      const std::string key = spell(entry);
      if (!isUtf8(key))
        continue;
      if (name == "heads" && (!isUtf8(text) || text.find('\0') != std::string::npos))
        out_ += tomlString(key) + " = { hex = \"" + llvm::toHex(text, true) + "\" }\n";
      else
        value(tomlString(key), text);
    }
  }

  std::string text() && { return std::move(out_); }

private:
  static std::string spell(const std::string& name) { return name; }
  std::string spell(const Path& path) const { return path.native(target_); }

  Target target_;
  std::string out_;
};

} // namespace

std::optional<HostDescription> parseHostDescription(const std::shared_ptr<const SourceFile>& file,
                                                    Diagnostics& diagnostics) {
  if (!checkEncoding(file, diagnostics))
    return std::nullopt;
  return Reporter::collect(file, diagnostics, [](Reporter& reporter) {
    return HostReader(reporter).read(parseToml(reporter));
  });
}

std::string formatHostDescription(const HostDescription& host) {
  HostWriter writer(host.target);
  writer.value("target", nameOf(host.target));
  writer.value("arch", nameOf(host.arch));
  writer.value("cwd", host.cwd.native(host.target));
  if (host.home)
    writer.value("home", host.home->native(host.target));
  writer.value("tempdir", host.tempdir.native(host.target));
  writer.paths("folders", host.folders);
  writer.paths("files", host.files);
  writer.paths("programs", host.programs);
  writer.table("variables", host.variables);
  writer.table("links", host.links);
  writer.table("heads", host.heads);
  return std::move(writer).text();
}

HostDescription stockHostDescription(Target target) {
  const std::string name = "hosts/" + std::string(nameOf(target)) + ".toml";
  Diagnostics none;
  return parseHostDescription(makeSourceFile(name, embeddedFile(name)), none).value();
}

} // namespace ral
