#include "frontend/host_description.h"
#include "frontend/manifest.h"
#include "frontend/render_diagnostics.h"
#include "tests/support/catch.h"

using namespace ral;
using Strings = std::vector<std::string>;

namespace {

template <typename Parse>
auto load(Parse parse, const std::string& text) {
  Diagnostics diagnostics;
  auto result = parse(makeSourceFile("f.toml", text), diagnostics);
  INFO(renderDiagnostics(diagnostics, Colour::Off));
  REQUIRE(result);
  return *result;
}

/// Each as "line:code".
template <typename Parse>
Strings errorsOf(Parse parse, const std::string& text) {
  Diagnostics diagnostics;
  CHECK_FALSE(parse(makeSourceFile("f.toml", text), diagnostics));
  Strings errors;
  for (const Diagnostic& error : diagnostics.all())
    errors.push_back(std::to_string(error.span.line) + ":" + std::string(infoOf(error.code).id));
  return errors;
}

std::string textAt(const Span& span) {
  return span.file->text.substr(span.begin, span.end - span.begin);
}

} // namespace

TEST_CASE("a manifest with a byte-order mark, CRLF and accents is read in full") {
  const Manifest manifest =
      load(parseManifest, "\xEF\xBB\xBFgolden = \"doré\"\r\n"
                          "hosts = { linux = \"é.toml\", macos = \"mac.toml\" }\r\n"
                          "[profile.\"équipe\"]\r\n"
                          "base = \"minimal\"\r\n"
                          "restrict = [\"é.ral\", \"b.ral\"]\r\n"
                          "targets = [\"windows\", \"linux\", \"windows\"]\r\n"
                          "relocatable = true\r\n"
                          "hosts.linux = \"own.toml\"\r\n"
                          "expect.refused = [\"net\", \"verb detach\"]\r\n"
                          "expect.allowed = [\"write  a b/ç\"]");
  CHECK(manifest.golden->text == "doré");
  const ManifestProfile& profile = manifest.profiles.at(0);
  CHECK(profile.name == "équipe");
  CHECK(profile.base->text == "minimal");
  CHECK(textAt(profile.restrictions.at(1).span) == "\"b.ral\"");
  CHECK(profile.targets == std::vector{Target::Windows, Target::Linux});
  CHECK(profile.relocatable);
  CHECK(profile.hosts.at(Target::Linux).text == "own.toml");
  CHECK(profile.hosts.at(Target::MacOS).text == "mac.toml");
  REQUIRE(profile.expectations.size() == 3);
  CHECK(profile.expectations[0].question == Question{"net"});
  CHECK(profile.expectations[1].question == Question{"verb", "detach"});
  const Expectation& write = profile.expectations[2];
  CHECK((write.allowed && write.operation == Operation::Write && write.path == "a b/ç"));
  CHECK(write.written.span.line == 10);
}

TEST_CASE("every error of a manifest has its line") {
  CHECK(errorsOf(parseManifest, "gold = 1\n"
                                "[profile.\"../a\"]\n"
                                "restrict = \"x\"\n"
                                "targets = [\"darwin\"]\n"
                                "base = \"\"\n"
                                "hosts.bsd = \"x\"\n"
                                "expect.refused = [\"read\"]\n") ==
        Strings{"1:unknown-key", "2:bad-value", "3:bad-value", "4:bad-value", "5:bad-value",
                "6:unknown-key", "7:bad-value"});
  CHECK(errorsOf(parseManifest, "") == Strings{"1:missing-key"});
  CHECK(errorsOf(parseManifest, "\n[profile.a]\nbase = minimal") == Strings{"3:toml-syntax"});
}

TEST_CASE("a host description needs little") {
  const HostDescription host = load(parseHostDescription, R"(target = "windows"
    home = 'D:\Zoë'
    programs = ['~\bin\t.exe'])");
  CHECK(host.cwd.native(Target::Windows) == R"(D:\Zoë\project)");
  CHECK(host.tempdir.native(Target::Windows) == R"(D:\Zoë\AppData\Local\Temp)");
  CHECK(host.programs.at(0).native(Target::Windows) == R"(D:\Zoë\bin\t.exe)");
}

TEST_CASE("a host description can add to the stock one") {
  const HostDescription host =
      load(parseHostDescription, "target = 'linux'\nstock = true\nfolders = ['~/.cargo/bin']");
  CHECK(host.folders.back().text() == "/home/user/.cargo/bin");
  CHECK(host.links.at(Path{} / "bin") == "usr/bin");
}

TEST_CASE("every error of a host description has its line") {
  CHECK(errorsOf(parseHostDescription, "target = 'linux'\n"
                                       "cwd = 'relative'\n"
                                       "folder = []\n"
                                       "files = ['~/no-home']\n"
                                       "variables.N = 1\n"
                                       "heads.'/a' = { hex = 'abc' }\n") ==
        Strings{"2:bad-value", "3:unknown-key", "4:bad-value", "5:bad-value", "6:bad-value"});
}

TEST_CASE("a formatted host reads back the same") {
  HostDescription host =
      stockHostDescription(GENERATE(Target::Linux, Target::MacOS, Target::Windows));
  host.files.push_back(host.cwd / "it's é");
  host.variables["A.B"] = "quote \" backslash \\ newline \n escape \x1B";
  host.variables["C"] = "back\\slash ' \t \x7F";
  host.heads[host.cwd / "script"] = "#!/bin/sh\r\n";
  host.heads[host.cwd / "binary"] = std::string("\x7F"
                                                "ELF\0\xFF",
                                                6);
  const HostDescription read = load(parseHostDescription, formatHostDescription(host));
  CHECK((read.target == host.target && read.arch == host.arch));
  CHECK((read.cwd == host.cwd && read.home == host.home && read.tempdir == host.tempdir));
  CHECK((read.folders == host.folders && read.files == host.files));
  CHECK((read.programs == host.programs && read.links == host.links));
  CHECK(read.variables == host.variables);
  CHECK((read.heads == host.heads));
}
