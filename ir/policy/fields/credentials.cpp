#include "ir/policy/fields/credentials.h"

#include "ir/base/name_pattern.h"
#include "ir/base/text.h"

#include <algorithm>
#include <span>

namespace ral {
namespace {

using Wildcards = std::span<const std::string_view>;
constexpr std::size_t none = std::string_view::npos;

// clang-format off
/// Words of a name that announce a secret.
constexpr std::string_view secretWords[] = {
    "*TOKEN", "*SECRET*", "*PASSWORD*", "*PASSWD*", "PASSPHRASE", "PASSCODE", "PASS", "SSHPASS",
    "PGPASS", "DBPASS", "*STOREPASS", "KEYPASS", "PWD", "PW", "PSW", "PIN", "PSK", "OTP", "TOTP",
    "KEY", "KEYS", "*APIKEY", "*ACCESSKEY", "*PRIVATEKEY", "PRIVKEY", "*AUTHKEY", "*LICENSEKEY",
    "CREDENTIAL", "CREDENTIALS", "CREDS", "AUTH", "OAUTH", "AUTHORIZATION", "BEARER", "PAT", "JWT",
    "COOKIE", "COOKIES", "WEBHOOK", "MNEMONIC"};
/// Last words that make it a name of where a secret is, or of how one is used.
constexpr std::string_view settingWords[] = {
    "FILE", "PATH", "DIR", "DIRECTORY", "FOLDER", "HOME", "SOCK", "SOCKET", "HELPER", "COMMAND",
    "CMD", "PROVIDER", "PROVIDERS", "BACKEND", "STORE", "TYPE", "METHOD", "MODE", "ENABLED",
    "DISABLED", "TIMEOUT", "TTL", "LIMIT", "LENGTH", "HOST", "PORT", "DOMAIN", "ENDPOINT", "USER",
    "USERNAME", "BINDINGS", "OPTS"};
/// Whole names that have such a word and mean something else.
constexpr std::string_view innocentNames[] = {"PWD", "GIT_CONFIG_KEY_*"};
/// Likewise for settings within a value, where `pwd` is a password.
constexpr std::string_view innocentSettings[] = {"--JOBSERVER-AUTH"};
/// Words of a name whose value is random, and public.
constexpr std::string_view identifierWords[] = {
    "SHA", "SHA1", "SHA256", "SHA512", "MD5", "*HASH", "*CHECKSUM", "DIGEST", "INTEGRITY", "*COMMIT",
    "REV", "REVISION", "*VERSION", "REF", "*BRANCH*", "TAG", "ID", "UUID", "GUID", "FINGERPRINT",
    "INSTANCE", "*NAME", "TRACEPARENT"};
/// How well-known issuers begin a token.
constexpr std::string_view tokenPrefixes[] = {
    "ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_", "glpat-", "sk-ant-", "sk-proj-",
    "sk_live_", "sk_test_", "rk_live_", "xoxb-", "xoxp-", "xapp-", "pypi-Ag", "dckr_pat_", "AKIA",
    "AIza", "eyJhbGci", "AGE-SECRET-KEY-"};
// clang-format on

constexpr std::size_t shortestToken = 20;

bool isLower(char c) {
  return c >= 'a' && c <= 'z';
}
bool isUpper(char c) {
  return c >= 'A' && c <= 'Z';
}
bool isDigit(char c) {
  return c >= '0' && c <= '9';
}
bool isAlphanumeric(char c) {
  return isLower(c) || isUpper(c) || isDigit(c);
}
bool isOneOf(char c, std::string_view set) {
  return set.find(c) != none;
}

/// Whether `test` holds for some longest run of characters that are `inRun`.
template <class InRun, class Test>
bool anyRun(std::string_view text, InRun inRun, Test test) {
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    for (end = begin; end < text.size() && inRun(text[end]);)
      ++end;
    if (end > begin && test(text.substr(begin, end - begin)))
      return true;
  }
  return false;
}

/// The words of `SNAKE_CASE`, `dotted.names` and `camelCase`.
std::vector<std::string_view> wordsOf(std::string_view name) {
  std::vector<std::string_view> words;
  anyRun(name, isAlphanumeric, [&](std::string_view run) {
    std::size_t begin = 0;
    for (std::size_t end = 1; end <= run.size(); ++end)
      if (end == run.size() || (isLower(run[end - 1]) && isUpper(run[end]))) {
        words.push_back(run.substr(begin, end - begin));
        begin = end;
      }
    return false;
  });
  return words;
}

bool fitsAny(std::string_view word, Wildcards wildcards) {
  const std::string upper = asciiUpper(word);
  return std::ranges::any_of(wildcards, [&](std::string_view wildcard) {
    return wildcard.starts_with('*') || wildcard.ends_with('*') ? fitsWildcard(upper, wildcard)
                                                                : upper == wildcard;
  });
}

bool namesSecret(std::string_view name) {
  const std::vector<std::string_view> words = wordsOf(name);
  const auto isSecret = [](std::string_view word) {
    // KEY2 is a second key.
    return fitsAny(word.substr(0, word.find_last_not_of("0123456789") + 1), secretWords);
  };
  return std::ranges::any_of(words, isSecret) && !fitsAny(words.back(), settingWords);
}

bool namesIdentifier(std::string_view name) {
  return std::ranges::any_of(wordsOf(name),
                             [](std::string_view word) { return fitsAny(word, identifierWords); });
}

/// `scheme://user:password@host`, a token in place of the user, or `user:password@host` alone.
bool holdsLogin(std::string_view value) {
  const auto isLogin = [](std::string_view rest, bool inUrl) {
    // People leave `#`, `?` and `@` in a password unescaped.
    const std::string_view authority = rest.substr(0, rest.find_first_of("/ \t\n"));
    const std::size_t at = authority.rfind('@');
    const std::string_view login = authority.substr(0, at == none ? 0 : at);
    const std::size_t colon = login.find(':');
    if (inUrl)
      return colon == none ? login.size() >= shortestToken : colon + 1 < login.size();
    const auto inUser = [](char c) { return isAlphanumeric(c) || isOneOf(c, "._-%\\"); };
    return colon != none && colon + 1 < login.size() && isAlphanumeric(login.front()) &&
           std::ranges::all_of(login.substr(0, colon), inUser) &&
           !authority.substr(at).starts_with("@sha256:");
  };
  for (std::size_t at = value.find("://"); at != none; at = value.find("://", at + 3))
    if (isLogin(value.substr(at + 3), true))
      return true;
  return isLogin(value, false);
}

/// `password=x`, `"token": "x"`, `--password x` or `Authorization: x` within a value.
bool holdsSecretSetting(std::string_view value) {
  const auto inKey = [](char c) { return isAlphanumeric(c) || isOneOf(c, "_-.*"); };
  return anyRun(value, inKey, [&](std::string_view key) {
    const std::string_view rest = value.substr(key.data() + key.size() - value.data());
    const bool assigned = rest.starts_with('=') || rest.starts_with("\":") ||
                          rest.starts_with(": ") ||
                          (key.starts_with("--") && rest.starts_with(' '));
    // `*.key=01` colours a file, `key=$1` is shell, and `HostKeyChecking=no` is about a key.
    return assigned && rest.size() > 1 && !isOneOf(rest[1], "$-;&") && !key.starts_with('*') &&
           namesSecret(key) && namesSecret(wordsOf(key).back()) && !fitsAny(key, innocentSettings);
  });
}

/// How often a capital or a digit interrupts the letters, or a letter the digits.
std::size_t breaksIn(std::string_view word) {
  std::size_t breaks = 0;
  for (std::size_t index = 1; index < word.size(); ++index) {
    const char before = word[index - 1];
    const char here = word[index];
    if (isAlphanumeric(before) && isAlphanumeric(here) &&
        (isDigit(before) != isDigit(here) || (isLower(before) && isUpper(here))))
      ++breaks;
  }
  return breaks;
}

/// Base 62 or base 64, as against words run together.
bool isRandomInBothCases(std::string_view word) {
  if (word.size() < shortestToken || 8 * std::ranges::count_if(word, isUpper) < std::ssize(word) ||
      std::ranges::none_of(word, isLower))
    return false;
  std::size_t spoken = 0;
  anyRun(word, isLower, [&](std::string_view letters) {
    spoken += letters.size() >= 3 && letters.find_first_of("aeiou") != none ? letters.size() : 0;
    return false;
  });
  return 5 * spoken < 2 * word.size() && 6 * breaksIn(word) >= word.size();
}

/// Base 64 has slashes too, but no plain word between two of them.
bool isPath(std::string_view item) {
  const auto isWord = [&](std::string_view name) {
    return name.size() >= (item.starts_with('/') ? 3 : 5) &&
           std::ranges::all_of(name.substr(1), isLower);
  };
  if (item.starts_with("//")) // What follows a URL's scheme.
    return false;
  return item.find('\\') != none ||
         (item.find('/') != none && (item.find_first_of(".~") != none ||
                                     anyRun(item, [](char c) { return c != '/'; }, isWord)));
}

bool inToken(char c) {
  return isAlphanumeric(c) || isOneOf(c, "+/_-");
}

/// Paths are full of hashes and of temporary names, so they are passed over.
bool holdsRandomWord(std::string_view value) {
  // Hexadecimal within a longer text is most often a hash.
  const auto isRandom = [](std::string_view word) {
    return word.size() >= 24 && 8 * breaksIn(word) >= word.size();
  };
  const auto inWord = [](char c) { return isAlphanumeric(c) || isOneOf(c, "_-"); };
  if (std::ranges::all_of(value, inWord) &&
      std::ranges::none_of(value, isUpper) != std::ranges::none_of(value, isLower) &&
      anyRun(value, isAlphanumeric, isRandom))
    return true;
  const auto inItem = [](char c) { return !isOneOf(c, " \t\n:;,=\"'"); };
  return anyRun(value, inItem, [&](std::string_view item) {
    return item.size() >= shortestToken && !isPath(item) &&
           (anyRun(item, inToken, isRandomInBothCases) ||
            anyRun(item, inWord, isRandomInBothCases));
  });
}

bool holdsIssuedToken(std::string_view value) {
  const auto inWord = [](char c) { return isAlphanumeric(c) || isOneOf(c, "_-"); };
  return anyRun(value, inWord, [](std::string_view word) {
    return word.size() >= shortestToken &&
           std::ranges::any_of(tokenPrefixes,
                               [&](std::string_view prefix) { return word.starts_with(prefix); });
  });
}

} // namespace

bool looksLikeCredential(std::string_view name, std::string_view value) {
  if (namesSecret(name) && !fitsAny(name, innocentNames))
    return true;
  return value.find("PRIVATE KEY") != none || holdsLogin(value) || holdsSecretSetting(value) ||
         holdsIssuedToken(value) || (holdsRandomWord(value) && !namesIdentifier(name));
}

} // namespace ral
