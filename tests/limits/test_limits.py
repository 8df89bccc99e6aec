"""Input past a limit is refused, with the limit named, inside a 2 GiB cap on memory."""

import resource

from harness import ProgramTest

MIB = 1 << 20


def cap_memory():
    resource.setrlimit(resource.RLIMIT_AS, (2048 * MIB, 2048 * MIB))


def reading(entries):
    return f"return [fs: [read: [{entries}]]]\n"


class LimitTest(ProgramTest):
    def check(self, *arguments, status):
        return self.ralc("check", *arguments, status=status, preexec_fn=cap_memory)

    def accepts(self, text):
        self.check("--base", self.write("p.ral", text), status=0)

    def refuses(self, text, limit):
        errors = self.check("--base", self.write("p.ral", text), status=2).stderr
        self.assertIn(f"limit of {limit}", errors)
        self.assertLess(len(errors), 2000)

    def test_source_size(self):
        profile = "return ()\n#"
        self.accepts(profile.ljust(16 * MIB, "x"))
        self.refuses(profile.ljust(16 * MIB + 1, "x"), "16 MiB")

    def test_endless_source(self):
        self.assertIn("16 MiB", self.check("--base", "/dev/zero", status=2).stderr)

    def test_nested_brackets(self):
        self.accepts("let a = " + "[" * 64 + "]" * 64 + "\nreturn ()")
        self.refuses("let a = " + "[" * 65 + "]" * 65 + "\nreturn ()", "64 levels")
        self.refuses("[" * (15 * MIB), "64 levels")

    def test_nested_tags(self):
        self.refuses("`a" * (7 * MIB), "64 levels")

    def test_written_entries(self):
        self.accepts("let a = [" + "a," * 1_000_000 + "]\nreturn ()")
        self.refuses(reading("`cwd a," * 1_000_001), "1,000,000 entries")

    def test_source_that_is_all_tokens(self):
        for unit in ("a,", "a: ", "`a`a`a`a`a`a`a`a,", "$a[b][b][b][b],", "[],"):
            with self.subTest(unit):
                self.refuses("[" + unit * (15 * MIB // len(unit)) + "]", "1,000,000 entries")
        self.refuses("a;" * (7 * MIB), "1,000,000 entries")

    def test_doubling_spreads(self):
        def doubled(times):
            return "let a = [`cwd a]\n" + "let a = [...$a, ...$a]\n" * times + reading("...$a")
        self.accepts(doubled(19))
        self.refuses(doubled(20), "1,000,000 entries")
        self.refuses(doubled(1000), "1,000,000 entries")

    def test_doubling_nothing_costs_nothing(self):
        self.accepts("let a = []\n" + "let a = [...$a, ...$a]\n" * 1000 + reading("...$a"))

    def test_a_long_chain_of_spreads(self):
        self.accepts("let e = `cwd a; let a = []\n" + "let a = [...$a, $e]\n" * 100_000
                     + reading("...$a"))

    def test_doubling_splices(self):
        def doubled(times):
            return "let a = x\n" + 'let a = "$a$a"\n' * times + "return ()"
        self.accepts(doubled(24))
        self.refuses(doubled(1000), "64 MiB")

    def test_text_repeated_by_spreads(self):
        self.refuses(f"let a = [`cwd {'x' * MIB}]\n" + reading("...$a, " * 65), "64 MiB")

    def test_copied_records(self):
        fields = "".join(f"k{index}: v, " for index in range(10_000))
        self.refuses(f"let r = [{fields}]\n" + "let r = [...$r]\n" * 1000 + "return ()",
                     "1,000,000 entries")

    def test_layers(self):
        self.write("r.ral", "return [net: `offline]")
        self.check("--base", "minimal", *["--restrict", "r.ral"] * 63, status=0)
        refusal = self.check("--base", "minimal", *["--restrict", "r.ral"] * 64, status=2)
        self.assertIn("64", refusal.stderr)

    def test_deep_toml(self):
        for text in ("a = " + "[" * MIB, "a" + ".a" * MIB + " = 1", "[a" + ".'a'" * MIB + "]"):
            with self.subTest(text[:10]):
                refusal = self.check("--host", self.write("h.toml", text), status=2)
                self.assertIn("64", refusal.stderr)
