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
    read: [`home docs],
    write: [`cwd .],
    deny: [`cwd keys, `cwd .env, `cwd absent],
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
  void appendOption(const std::string& line) { texts()[0] += line + "\n"; }
  void appendRule(const std::string& line) { texts()[1] += line + "\n"; }

  /// Each as "leaks REQUEST" or "loses REQUEST", one to a line.
  std::string disagreements() {
    const auto rules = linuxLowering().readBack(texts(), host_);
    std::string lines;
    for (const Disagreement& each :
         verify(*rules, bound_, linuxLowering().fidelity(bound_)).disagreements)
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
    if (texts_.empty())
      texts_ = emitAll(linuxLowering(), plan_, bound_);
    return texts_;
  }

  DescribedHost host_;
  std::string plan_;
  BoundPolicy bound_;
  std::vector<std::string> texts_;
};

TEST_CASE_METHOD(Rules, "the Linux rules agree with the policy as generated") {
  CHECK(disagreements().empty());
}

TEST_CASE_METHOD(Rules, "verify catches a changed line of the Linux rules") {
  struct Fault {
    std::string mark, line, finding;
  };
  const Fault fault = GENERATE(values<Fault>({
      {"/w/keys", "", "leaks read /w/keys"},
      {"/w/.env", "", "leaks read /w/.env"},
      {"/w/absent", "", "leaks write /w/absent"},
      {"/w/lock", "", "leaks write /w/lock"},
      {"--ro-bind /h/docs", "", "loses read /h/docs"},
      {"--ro-bind /h/docs", "--bind /h/docs /h/docs", "leaks write /h/docs"},
      {"--ro-bind /h/docs", "--ro-bind /h /h", "leaks read /h"},
      {"--bind /w /w", "--ro-bind /w /w", "loses write /w"},
      {"--unshare-net", "", "leaks net"},
      {"noexec /usr/bin/wget", "", "leaks run /usr/bin/wget"},
      {"curl", "", "leaks run /usr/bin/curl"},
      {"handle ", "handle make", "leaks run /w"},
      {"allow execute /usr/bin", "", "loses run /usr/bin"},
  }));
  CAPTURE(fault.mark, fault.line);
  replace(fault.mark, fault.line);
  const std::string found = disagreements();
  CAPTURE(found);
  CHECK(found.find(fault.finding) != std::string::npos);
}

TEST_CASE_METHOD(Rules, "verify catches a line added to the Linux rules") {
  std::string finding;
  SECTION("a later bind uncovers an exclusion") {
    appendOption("--bind /w /w");
    finding = "leaks read /w/keys";
  }
  SECTION("a folder that the policy never mentions") {
    appendOption("--ro-bind /srv /srv");
    finding = "leaks read /srv";
  }
  SECTION("the host's devices") {
    appendOption("--dev-bind /dev /dev");
    finding = "leaks gpu";
  }
  SECTION("a runnable folder") {
    appendRule("allow execute /h/docs");
    finding = "leaks run /h/docs";
  }
  const std::string found = disagreements();
  CAPTURE(found);
  CHECK(found.find(finding) != std::string::npos);
}

TEST_CASE_METHOD(Rules, "a seccomp filter that lets a call through does not read back") {
  replace("umount2 ", "");
  CHECK_THROWS_AS(disagreements(), Error);
}

} // namespace
} // namespace ral
