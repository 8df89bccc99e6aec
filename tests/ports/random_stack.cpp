#include "tests/ports/random_stack.h"

#include "tests/ports/compiled.h"

#include <array>
#include <random>

namespace ral::test {
namespace {

constexpr int treeDepth = 3;

class Generator {
public:
  Generator(HostDescription& host, unsigned seed) : host_(host), random_(seed) {}

  void growTree(const Path& folder, int depth) {
    for (const char* name : {"a", "b", "c"}) {
      const Path path = folder / name;
      const unsigned roll = below(20);
      if (roll < 13 && depth > 1) {
        host_.folders.push_back(path);
        growTree(path, depth - 1);
      } else if (roll < 17) {
        host_.programs.push_back(path);
      } else if (roll < 18) {
        host_.links[path] = (host_.cwd / subpath()).native(host_.target);
      }
    }
  }

  std::string profile() {
    std::string fields;
    if (below(6) != 0) {
      fields += "fs: [read: " + list(3, &Generator::place);
      fields += ", write: " + list(3, &Generator::place);
      fields += ", deny: " + list(2, &Generator::exclusion);
      fields += ", deny-write: " + list(1, &Generator::exclusion) + "], ";
    }
    if (below(2) == 0) {
      fields += "exec: [allow: " + list(4, &Generator::program);
      fields += ", deny: " + list(1, &Generator::program) + "], ";
    }
    const bool offline = below(4) == 0;
    fields += offline ? "net: `offline, " : "";
    if (host_.target == Target::MacOS)
      fields += macosFields(offline);
    fields += below(4) == 0 ? "gpu: `withheld, " : "";
    return fields.empty() ? "return ()" : "[" + fields + "]";
  }

  unsigned below(unsigned bound) { return random_() % bound; }

private:
  std::string macosFields(bool offline) {
    std::string fields;
    if (!offline && below(3) == 0) {
      fields += "net: [allow: " + list(3, &Generator::endpoint);
      fields += ", deny: " + list(1, &Generator::endpoint) + "], ";
    }
    for (const char* field :
         {"guard: `project, ", "home: `own, ", "env: [deny: [A*]], ", "limits: [time: 1m], "})
      fields += below(12) == 0 ? field : "";
    return fields;
  }

  std::string endpoint() {
    return std::array{"`host a.test", "`host *.b.test:1",     "`local 1",
                      "`local 2",     "`address 127.0.0.1:1", "`address '[::1]:2'"}[below(6)];
  }

  std::string name() { return below(25) == 0 ? "A" : std::string(1, "abc"[below(3)]); }

  std::string subpath() {
    std::string path = name();
    for (unsigned more = below(treeDepth); more > 0; --more)
      path += '/' + name();
    return path;
  }

  std::string place() { return below(4) == 0 ? "`cwd ." : innerPlace(); }
  std::string innerPlace() { return "`cwd " + subpath(); }

  std::string wildcard() {
    // As a regular expression each of these would match one of the tree's names, or end its string.
    if (host_.target == Target::MacOS && below(4) == 0)
      return std::array{"'.*'",  "'[ab]'", "'a|b'",  "'(a)'",    "'b?'",
                        "'^a$'", "'c+'",   "'a{1}'", R"('")*\')"}[below(9)];
    return std::array{"a", "B", "c*", "*b", "*"}[below(5)];
  }

  std::string exclusion() {
    if (host_.target == Target::Windows || below(4) != 0)
      return innerPlace();
    std::string entry = "`match [under: " + place();
    entry += ", names: [" + wildcard();
    return entry + "], except: " + list(1, &Generator::wildcard) + "]";
  }

  std::string program() {
    const unsigned roll = below(6);
    if (roll == 0)
      return "`name " + name();
    if (roll == 1 && !host_.programs.empty()) {
      const Path& file = host_.programs[below(static_cast<unsigned>(host_.programs.size()))];
      return "`cwd " + file.relativeTo(host_.cwd);
    }
    return "`dir " + place();
  }

  std::string list(unsigned most, std::string (Generator::*item)()) {
    std::string items = "[";
    for (unsigned count = below(most + 1); count > 0; --count)
      items += (this->*item)() + ", ";
    return items + "]";
  }

  HostDescription& host_;
  std::mt19937 random_;
};

} // namespace

RandomStack::RandomStack(Target target, unsigned seed) : host(smallHost(target)) {
  Generator generator(host, seed);
  generator.growTree(host.cwd, treeDepth);
  for (unsigned layers = 1 + generator.below(3); layers > 0; --layers)
    profiles.push_back(generator.profile());
}

} // namespace ral::test
