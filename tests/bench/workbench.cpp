#include "tests/bench/workbench.h"

#include <memory>

namespace ral::bench {

using testing::Process;

Workbench::Workbench(const Programs& programs, double thoroughness, bool quick)
    : stopwatch_(quick ? 0 : thoroughness), quick_(quick) {
  for (const char* folder : {"bin", "home", "policies", "work/h1", "work/h2", "work/h3"})
    testing::makeFolder(path(folder));
  for (const auto& [name, contents] : programs)
    testing::writeFile(program(name), contents, 0755);
}

std::size_t Workbench::sized(std::size_t count) const {
  return quick_ ? std::max<std::size_t>(count / 100, 10) : count;
}

Words Workbench::environment() const {
  return {"PATH=/usr/bin:/bin", "HOME=" + path("home"), "LC_ALL=C"};
}

std::string Workbench::build(const std::string& name, const Words& policy) const {
  std::string artifact = artifactPath(name);
  process(Words{program("ralc"), "build", "-o", artifact} + policy).expect();
  return artifact;
}

std::string Workbench::standardArtifact(const std::string& name, const Additions& additions) const {
  const std::string profile = path("policies/" + name + ".ral");
  testing::writeFile(profile, "[fs: [read: [" + additions.read + "], write: [`cwd .], " +
                                  "deny: [`cwd h1, `cwd h2, `cwd h3, " + additions.deny + "]], " +
                                  "exec: [allow: [`dir `system, " + additions.allow + "]], " +
                                  "net: `offline]\n");
  return build(name, {"--base", profile});
}

std::string Workbench::artifactExcluding(const std::string& name,
                                         const std::string& exclusions) const {
  const std::string profile = path("policies/" + name + ".ral");
  testing::writeFile(profile, "[fs: [write: [`cwd .], " + exclusions + "], " +
                                  "exec: [allow: [`dir `system, `absolute '" +
                                  program("create-files") + "']], net: `offline]\n");
  return build(name, {"--base", profile});
}

Words Workbench::ralrun(const std::string& artifact, const Words& command,
                        const Words& options) const {
  return Words{program("ralrun")} + options + Words{artifact, "--"} + command;
}

Contender Workbench::bubblewrap(const Words& moreBinds) const {
  // clang-format off
  Words words{"/usr/bin/bwrap",
              "--unshare-user", "--unshare-pid", "--unshare-ipc", "--unshare-uts", "--unshare-net",
              "--die-with-parent",
              "--ro-bind", "/usr", "/usr", "--ro-bind", "/etc", "/etc",
              "--symlink", "usr/bin", "/bin", "--symlink", "usr/lib", "/lib",
              "--symlink", "usr/lib64", "/lib64",
              "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--bind", work(), work()};
  // clang-format on
  for (const char* hidden : {"/h1", "/h2", "/h3"})
    words = words + Words{"--tmpfs", work() + hidden, "--remount-ro", work() + hidden};
  return contender("bubblewrap", words + moreBinds + Words{"--chdir", work(), "/bin/true"});
}

Process Workbench::process(const Words& words) const {
  return {words, work(), environment()};
}

Contender Workbench::contender(const std::string& name, const Words& words, int status) const {
  return {name, [command = std::make_shared<Process>(process(words)), status] {
            command->expect(status);
          }};
}

double Workbench::peakBytes(const Words& words, int status) const {
  Process measured = process(Words{program("peak-memory")} + words);
  measured.expect(status);
  const std::string errors = measured.errors();
  return 1024 * std::stod(errors.substr(errors.rfind('\n')));
}

} // namespace ral::bench
