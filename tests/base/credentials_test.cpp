#include "ir/base/text.h"
#include "ir/policy/fields/credentials.h"
#include "ir/policy/fields/env.h"
#include "tests/support/catch.h"

#include <fstream>
#include <random>

namespace ral {
namespace {

/// Each line of a sample file is `NAME=VALUE`, or names alone between blanks.
void checkSamples(const std::string& file, bool credentials) {
  std::ifstream lines(RAL_SOURCE_DIR "/tests/base/variables/" + file);
  std::size_t count = 0;
  for (std::string line; std::getline(lines, line);) {
    for (const std::string_view entry : line.find('=') == std::string::npos
                                            ? split(line, ' ')
                                            : std::vector<std::string_view>{line}) {
      CAPTURE(entry);
      const Variable variable = Variable::of(entry);
      CHECK(looksLikeCredential(variable.name, variable.value.value_or("")) == credentials);
      ++count;
    }
  }
  CHECK(count > 150);
}

} // namespace

TEST_CASE("credentials_are_recognised") {
  checkSamples("credentials.txt", true);
}

TEST_CASE("ordinary_variables_are_not_taken_for_credentials") {
  checkSamples("ordinary.txt", false);
}

// Built here, so that no file holds what a scanner would take for a real token.
TEST_CASE("issued_tokens_and_private_keys_are_recognised_under_any_name") {
  for (const std::string prefix : {"ghp_", "github_pat_", "glpat-", "sk-ant-", "xoxb-", "AKIA"})
    CHECK(looksLikeCredential("BUILD_ID", prefix + std::string(30, 'x')));
  CHECK(looksLikeCredential("DEPLOY", std::string("-----BEGIN OPENSSH PRIVATE") + " KEY-----\nx"));
}

TEST_CASE("nearly_every_long_random_word_is_recognised") {
  const std::string digits = "0123456789";
  const std::string lower = "abcdefghijklmnopqrstuvwxyz";
  const std::string both = digits + lower + asciiUpper(lower);
  std::mt19937 random(1);
  for (const std::string& alphabet : {digits + "abcdef", digits + lower, digits + asciiUpper(lower),
                                      both, both + "+/", both + "-_"}) {
    for (const std::size_t length : {32, 40, 64}) {
      unsigned missed = 0;
      for (int trial = 0; trial < 1000; ++trial) {
        std::string word;
        while (word.size() < length)
          word += alphabet[random() % alphabet.size()];
        missed += looksLikeCredential("THING", word) ? 0 : 1;
      }
      CAPTURE(alphabet, length);
      CHECK(missed <= 20);
    }
  }
}

} // namespace ral
