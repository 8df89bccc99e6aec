#include "frontend/host_description.h"
#include "frontend/load_profile.h"
#include "ir/base/error.h"
#include "ir/passes/pipeline.h"
#include "lowering/common/verify.h"
#include "lowering/linux/lowering.h"
#include "tests/support/catch.h"

namespace ral {
namespace {

constexpr std::string_view profile = R"([
  fs: [
    read: [`home docs, `cwd a.key],
    write: [`cwd ., `home new],
    deny: [`cwd keys, `cwd .env, `cwd absent, `match [under: `cwd ., names: [*.key]]],
    deny-write: [`cwd lock],
  ],
  exec: [allow: [`dir `system], deny: [`name curl, `absolute /usr/bin/wget]],
  net: `offline,
  gpu: `withheld,
])";

/// The rules of one policy on a described host, for a test to damage.
class Rules {
public:
  Rules() : host_(describeHost()), bound_(compile(), host_) {}

  /// Replaces every line that holds `mark`, of which there must be one.
  void replace(const std::string& mark, const std::string& line) {
    bool found = false;
    for (std::string& text : texts()) {
      for (std::size_t at = 0; (at = text.find(mark, at)) != std::string::npos; found = true) {
        const std::size_t begin = text.rfind('\n', at) + 1;
        text.replace(begin, text.find('\n', at) - begin, line);
        at = begin + line.size();
      }
    }
    REQUIRE(found);
  }
  void append(const std::string& line) { texts()[2] += line + "\n"; }
  void useBwrapEngine() { rules_ = linuxLowering().fallback(plan_, bound_).value(); }

  /// Each as "leaks REQUEST" or "loses REQUEST", one to a line.
  std::string disagreements() {
    texts();
    std::string lines;
    for (const Disagreement& each :
         verify(linuxLowering(), rules_, bound_, host_, linuxLowering().fidelity(bound_))
             .disagreements)
      lines += (each.rulesPermit ? "leaks " : "loses ") + each.request + "\n";
    return lines;
  }

private:
  static HostDescription describeHost() {
    HostDescription host = stockHostDescription(Target::Linux);
    host.home = Path() / "h";
    host.cwd = Path() / "w";
    host.folders.insert(host.folders.end(), {host.cwd / "keys", Path() / "h/docs"});
    host.files.insert(host.files.end(), {host.cwd / ".env", host.cwd / "lock"});
    return host;
  }

  Projection compile() {
    Diagnostics diagnostics;
    const StackSources sources{.base =
                                   parseProfile(makeSourceFile("p.ral", profile), {}, diagnostics)};
    Projection projection = project(sources, host_, diagnostics).value_or(Projection());
    plan_ = linuxLowering().lower(projection, host_, diagnostics).value_or("");
    REQUIRE(diagnostics.errorCount() == 0);
    return projection;
  }

  std::vector<std::string>& texts() {
    if (rules_.texts.empty())
      rules_.texts = emitAll(linuxLowering(), plan_, bound_);
    return rules_.texts;
  }

  DescribedHost host_;
  std::string plan_;
  BoundPolicy bound_;
  Fallback rules_;
};

TEST_CASE_METHOD(Rules, "the Linux rules agree with the policy as generated") {
  CHECK(disagreements().empty());
  useBwrapEngine();
  CHECK(disagreements().empty());
}

struct Fault {
  std::string mark; ///< Of the lines to replace; if empty, `line` is added.
  std::string line, finding;
};

void requireFinding(Rules& rules, const Fault& fault) {
  CAPTURE(fault.mark, fault.line);
  if (fault.mark.empty())
    rules.append(fault.line);
  else
    rules.replace(fault.mark, fault.line);
  const std::string found = rules.disagreements();
  CAPTURE(found);
  CHECK(found.find(fault.finding) != std::string::npos);
}

TEST_CASE_METHOD(Rules, "verify catches a fault in the native engine's mounts") {
  requireFinding(*this, GENERATE(values<Fault>({
                            {"bind ro /h/docs", "", "loses read /h/docs"},
                            {"bind ro /h/docs", "bind rw /h/docs", "leaks write /h/docs"},
                            {"bind ro /h/docs", "bind ro /h", "leaks read /h"},
                            {"bind rw /w", "bind ro /w", "loses write /w"},
                            {"bind ro /usr", "bind ro,noexec /usr", "loses run /usr/bin"},
                            {"create rw /h/new", "", "loses write /h/new"},
                            {"/usr/bin/wget", "", "leaks run /usr/bin/wget"},
                            {"unshare net", "", "leaks net"},
                            {"", "bind ro /srv", "leaks read /srv"},
                            {"", "bind rw,dev /dev", "leaks gpu"},
                        })));
}

TEST_CASE_METHOD(Rules, "verify catches a fault in the bwrap engine's mounts") {
  useBwrapEngine();
  requireFinding(*this, GENERATE(values<Fault>({
                            {"--ro-bind /h/docs", "", "loses read /h/docs"},
                            {"--ro-bind /h/docs", "--bind /h/docs /h/docs", "leaks write /h/docs"},
                            {"--ro-bind /h/docs", "--ro-bind /h /h", "leaks read /h"},
                            {"--bind /w /w", "--ro-bind /w /w", "loses write /w"},
                            {"--unshare-net", "", "leaks net"},
                            {"", "allow execute /usr/bin", "leaks run /usr/bin/wget"},
                            {"", "--ro-bind /srv /srv", "leaks read /srv"},
                            {"", "--dev-bind /dev /dev", "leaks gpu"},
                        })));
}

TEST_CASE_METHOD(Rules, "verify catches a fault in either engine's Landlock rules or supervision") {
  if (GENERATE(false, true))
    useBwrapEngine();
  requireFinding(*this,
                 GENERATE(values<Fault>({
                     {"handle ", "handle refer", "leaks run /w"},
                     {"allow execute /usr/libexec", "", "loses run /usr/libexec"},
                     {"", "allow execute /h/docs", "leaks run /h/docs"},
                     // A mask alone is not enough: the host can replace what it covers.
                     {"keep hidden /w/.env", "", "leaks read /w/.env"},
                     {"keep hidden /w/keys", "keep read-only /w/keys", "leaks read /w/keys"},
                     {"keep read-only /w/lock", "", "leaks write /w/lock"},
                     {"/w/absent", "", "leaks write /w/absent"},
                     {"match hidden /w", "", "leaks read /w/a.key"},
                     {"trap openat2 ", "", "leaks read /w/.env"},
                     {"trap openat ", "trap openat 257 if arg2 has 0x243", "leaks read /w/.env"},
                     {"trap openat ", "trap openat 257 if arg2 has 0x40", "leaks write /w/lock"},
                     {"trap renameat2 ", "", "leaks write /w/absent"},
                     {"trap mkdirat ", "", "loses write /h/new"},
                     {"backstop handle", "", "leaks write /w/absent"},
                     {"", "backstop allow make /w", "leaks write /w/absent"},
                     {"veto curl", "", "leaks run /usr/libexec/curl"},
                     // The line that names a veto counts for nothing unless running is trapped.
                     {"trap execveat ", "", "leaks run /usr/libexec/curl"},
                 })));
}

TEST_CASE_METHOD(Rules, "a seccomp filter that lets a call through does not read back") {
  replace("umount2 ", "");
  CHECK_THROWS_AS(disagreements(), Error);
}

} // namespace
} // namespace ral
