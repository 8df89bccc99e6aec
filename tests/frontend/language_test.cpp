#include "frontend/load_profile.h"
#include "frontend/render_diagnostics.h"
#include "ir/policy/spelling.h"
#include "tests/support/catch.h"

#include <random>

using namespace ral;
using Strings = std::vector<std::string>;

namespace {

Diagnostics diagnose(const std::string& text) {
  Diagnostics diagnostics;
  const bool loaded = parseProfile(makeSourceFile("p.ral", text), {}, diagnostics).has_value();
  CHECK(loaded == diagnostics.all().empty());
  return diagnostics;
}

Profile load(const std::string& text) {
  Diagnostics diagnostics;
  std::optional<Profile> profile = parseProfile(makeSourceFile("p.ral", text), {}, diagnostics);
  INFO(renderDiagnostics(diagnostics, Colour::Off));
  REQUIRE(profile);
  return *profile;
}

/// Each as "tag path:line".
Strings spell(const std::vector<Place>& places) {
  Strings spelled;
  spelled.reserve(places.size());
  for (const Place& place : places)
    spelled.push_back(std::string(tagOf(place.anchor)) + " " + place.path + ":" +
                      std::to_string(place.span.line));
  return spelled;
}

std::string pathOf(const std::string& written, const std::string& bindings = "") {
  return load(bindings + "\n[fs: [read: [`cwd " + written + "]]]").fs->read.at(0).path;
}

Strings codesOf(const std::string& text) {
  Strings codes;
  const Diagnostics diagnostics = diagnose(text);
  for (const Diagnostic& diagnostic : diagnostics.all())
    codes.emplace_back(infoOf(diagnostic.code).id);
  return codes;
}

} // namespace

TEST_CASE("every field is typed") {
  const Profile profile = load(R"(return [
    fs: [read: [`cwd ., `xdg-cache pip], write: [`tempdir .], deny: [`home .ssh],
         deny-write: [`gitdir hooks],],
    exec: [allow: [`dir `system, `dir `cwd build, `name g++, `absolute /opt/x], deny: [`name curl]],
    net: `offline, 'gpu': `withheld, editor: [`tui, `read], shell: [`detach],
  ])");
  CHECK(spell(profile.fs->read) == Strings{"cwd .:2", "xdg-cache pip:2"});
  CHECK(spell(profile.fs->write) == Strings{"tempdir .:2"});
  CHECK(spell(profile.fs->deny) == Strings{"home .ssh:2"});
  CHECK(spell(profile.fs->denyWrite) == Strings{"gitdir hooks:3"});
  using Kind = ExecTarget::Kind;
  const std::vector<ExecTarget>& allow = profile.exec->allow;
  REQUIRE(allow.size() == 4);
  CHECK((allow[0].kind == Kind::Selector && allow[0].name == "system"));
  CHECK((allow[1].kind == Kind::Dir && allow[1].place.path == "build"));
  CHECK((allow[2].kind == Kind::Name && allow[2].name == "g++"));
  CHECK((allow[3].kind == Kind::File && allow[3].place.anchor == Anchor::Root));
  CHECK(profile.exec->deny.at(0).name == "curl");
  CHECK(profile.fields.get<NetField>().offline == Origin{0, 5});
  CHECK_FALSE(profile.fields.get<GpuField>().permits());
  CHECK(profile.fields.get<EditorField>().spell() == "[`read, `tui]");
  CHECK(profile.fields.get<ShellField>().spell() == "[`detach]");
}

TEST_CASE("an omitted axis differs from an empty one") {
  const Profile omitted = load("return ()");
  CHECK_FALSE((omitted.fs || omitted.exec || omitted.fields != Fields()));
  const Profile empty = load("[fs: [], exec: [allow: []], shell: []]");
  CHECK((empty.fs && empty.exec && empty.fields.get<ShellField>().verbs == 0));
}

TEST_CASE("words and strings") {
  CHECK(pathOf("a#b") == "a#b");
  CHECK(pathOf(R"(C:\Users\me)") == R"(C:\Users\me)");
  CHECK(pathOf("a # comment ]\n") == "a");
  CHECK(pathOf("*?") == "*?");
  CHECK(pathOf("1.2.3") == "1.2.3");
  CHECK(pathOf("let") == "let");
  CHECK(pathOf("\u00A0.env\u200B") == ".env");
  CHECK(pathOf(R"('a\n $b')") == R"(a\n $b)");
  CHECK(pathOf("#'it's'#") == "it's");
  CHECK(pathOf("##'a'#b'##") == "a'#b");
  CHECK(pathOf(R"("\n\r\t\\\e\"\$\!\~\x41\u{e9}\u{1F600}")") == "\n\r\t\\\x1B\"$!~Aé\U0001F600");
  CHECK(pathOf("\"a\\\nb\"") == "ab");
  CHECK(pathOf(R"("cost $ 5!")") == "cost $ 5!");
}

TEST_CASE("bindings, fields and splices") {
  CHECK(pathOf("$a-b_1", "let a-b_1 = x,y") == "x,y");
  CHECK(pathOf(R"("$a/$(a)b$n")", "let a = 'x'; let n = 12") == "x/xb12");
  CHECK(pathOf("$a", "let a = x; let a = \"$a$a\"") == "xx");
  CHECK(pathOf("$r[a]['b c']", "let r = [a: ['b c': deep]]") == "deep");
  CHECK(pathOf(R"("$r[a]/$s[0]")", "let r = [a: x]; let s = y") == "x/y[0]");
}

TEST_CASE("spreads keep the line where an entry was written") {
  const Profile profile = load("let none = []\n"
                               "let a = [`cwd a]\n"
                               "let b = [...$a, ...$none, `cwd b]\n"
                               "[fs: [read: [...$b, ...[`cwd c], ...$b]]]");
  CHECK(spell(profile.fs->read) == Strings{"cwd a:2", "cwd b:3", "cwd c:4"});
}

TEST_CASE("a written field replaces a spread one, wherever it stands") {
  const std::string binding = "let r = [read: [`cwd old], deny: [`cwd kept]]\n";
  for (const char* record : {"[...$r, read: [`cwd new]]", "[read: [`cwd new], ...$r]"}) {
    const Profile profile = load(binding + "[fs: " + record + "]");
    CHECK(spell(profile.fs->read) == Strings{"cwd new:2"});
    CHECK(spell(profile.fs->deny) == Strings{"cwd kept:1"});
  }
  CHECK(codesOf("let r = [deny: []]\n[fs: [...$r, ...$r]]") == Strings{"duplicate-field"});
}

TEST_CASE("the way a file was saved changes nothing") {
  const Strings clean{"cwd a:3", "cwd b:4"};
  for (const std::string end : {"\n", "\r\n", "\r"}) {
    for (const std::string mark : {"", "\xEF\xBB\xBF"}) {
      const std::string text = mark + "#!/usr/bin/env ral" + end + "return\t[fs:\t[read: [" + end +
                               "\t`cwd\ta, # one" + end + "\t`cwd \"\\" + end + "b\"]]]";
      CHECK(spell(load(text).fs->read) == clean);
      CHECK(spell(load(text + end).fs->read) == clean);
    }
  }
}

TEST_CASE("one mistake is one error") {
  const auto [text, code] = GENERATE(table<std::string, std::string>({
      {"# nothing", "empty-profile"},
      {"return", "syntax-error"},
      {"return []", "wrong-type"},
      {"let a = []", "misplaced-result"},
      {"return ()\nreturn ()", "misplaced-result"},
      {"ls\nreturn ()", "runs-code"},
      {"let a = { ls }\n[fs: $a]", "runs-code"},
      {"let a = $(ls -l)\n[fs: [read: [...$a]]]", "runs-code"},
      {"[fs: [read: [`cwd \"!{pwd}\"]]]", "runs-code"},
      {"[fs: [read: [`cwd $[1 + 2]]]]", "runs-code"},
      {"[fs: [read: [,]]]", "syntax-error"},
      {"[fs: [read: [`cwd a,,]]]", "syntax-error"},
      {"[fs: [read: [`cwd a; `cwd b]]]", "syntax-error"},
      {"[fs: [read: ]]", "syntax-error"},
      {"[fs: read: []]", "syntax-error"},
      {"[fs: [read: [`cwd a]]]]", "unbalanced-bracket"},
      {"[fs: [read: [`cwd a", "unbalanced-bracket"},
      {"[fs: [deny: [`cwd a[1]]]]", "syntax-error"},
      {"[fs: [deny: [`cwd a `cwd b]]]", "missing-comma"},
      {"[fs: [deny: [`cwd a, read: []]]]", "wrong-type"},
      {"[fs: [deny: [], `cwd a]]", "wrong-type"},
      {"[fs: [deny: [[`cwd a]]]]", "wrong-type"},
      {"[fs: [deny: `cwd a]]", "wrong-type"},
      {"[fs: [deny: [`cwd \"\\x80\"]]]", "bad-escape"},
      {"[fs: [deny: [`cwd \"\\u{d800}\"]]]", "bad-escape"},
      {"let v = 3.10\n[fs: [deny: [`cwd \"python$v\"]]]", "unquoted-number"},
      {"let r = [a: b]\n[fs: $r[]]", "syntax-error"},
      {"let r = [a: b]\n[fs: $r[c]]", "unknown-field"},
      {"let bad = [`cdw a]\n[fs: [read: $bad, deny: [...$bad, ...$bad]]]", "unknown-tag"},
      {"[shell: [`tui]]", "unknown-verb"},
      {"[net: `withheld]", "unknown-tag"},
  }));
  INFO(text);
  CHECK(codesOf(text) == Strings{code});
}

TEST_CASE("independent errors of every stage come together, in the file's order") {
  CHECK(codesOf("[fs: [raed: [], deny: [`cwd a\n`cwd $b, , `cwd \"\\q\"]], net: true]") ==
        Strings{"unknown-field", "missing-comma", "unbound-name", "syntax-error", "bad-escape",
                "old-spelling"});
}

TEST_CASE("applying the fix for an older spelling gives a profile that loads") {
  std::string text =
      GENERATE(as<std::string>{}, "[fs: [read: ['cwd:']]]", "[fs: [read: ['cwd:/a b']]]",
               "[fs: [read: ['~/x']]]", "[fs: [read: [~]]]", "[fs: [read: ['xdg:config/git']]]",
               "[fs: [read: ['/usr']]]", "[exec: [git: 'allow']]", "[exec: ['/opt/bin/': 'deny']]",
               "[exec: ['system:': 'allow']]", "[exec: [allow: ['system:']]]", "[net: false]",
               "[shell: [chdir: true, detach: false]]");
  const Diagnostics diagnostics = diagnose(text);
  REQUIRE(diagnostics.all().size() == 1);
  const Diagnostic& error = diagnostics.all().front();
  CHECK(error.code == Code::OldSpelling);
  load(text.replace(error.span.begin, error.span.end - error.span.begin, error.replacement));
}

TEST_CASE("spelled text reads back as itself") {
  std::mt19937 random(1);
  constexpr std::string_view alphabet = "a1.'#\"\\ $[,:\n-";
  for (int round = 0; round < 500; ++round) {
    std::string text(1 + random() % 6, ' ');
    for (char& c : text)
      c = alphabet[random() % alphabet.size()];
    REQUIRE(pathOf(spellWord(text)) == text);
  }
}

TEST_CASE("rendering shows control characters, and counts columns in characters") {
  const Diagnostics diagnostics = diagnose("[fs: ['é\x1B[2J': [], x: []]]");
  const std::string plain = renderDiagnostics(diagnostics, Colour::Off);
  CHECK(plain.find("[2J") != std::string::npos);
  CHECK(plain.find('\x1B') == std::string::npos);
  CHECK(renderDiagnostics(diagnostics, Colour::On).find('\x1B') != std::string::npos);
  const Region region = regionOf(diagnostics.all().at(1).span);
  CHECK((region.line == 1 && region.column == 20 && region.endColumn == 21));
}
