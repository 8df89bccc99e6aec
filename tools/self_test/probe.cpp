#include "tools/self_test/probe.h"

#include "ir/base/text.h"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <thread>

namespace ral::self_test {
namespace {

void require(bool done, const std::string& cause) {
  if (!done)
    throw std::runtime_error(cause);
}

fs::path place(const std::string& word) {
  if (!word.starts_with("~/"))
    return pathOf(word);
  const char* home = thisSystem == Target::Windows ? "USERPROFILE" : "HOME";
  return pathOf(variable(home).value_or("") + word.substr(1));
}

void readFile(const Words& words) {
  std::ifstream file(place(words.at(1)));
  const bool read = file.get() != EOF;
  require(read, std::strerror(errno));
}

void appendToFile(const Words& words) {
  std::ofstream file(place(words.at(1)), std::ios::app);
  const bool written = (file << "more\n" << std::flush).good();
  require(written, std::strerror(errno));
}

void runProgram(const Words& command) {
  const int status = execute(command);
  require(status == 0, "exit status " + std::to_string(status));
}

/// Each process starts the next, and waits for it.
void nest(const Words& words) {
  if (const int more = std::stoi(words.at(1)) - 1; more > 0)
    runProgram(
        {std::string("bin/probe") + programSuffix, probeOption, "nest " + std::to_string(more)});
}

void fillMemory(const Words& words) {
  std::vector<char> block(std::stoul(words.at(1)) << 20U);
  for (std::size_t at = 0; at < block.size(); at += 512)
    static_cast<volatile char&>(block[at]) = 1;
}

/// To a port of the loopback address, by SOCKS5, through `http://USER:PASSWORD@127.0.0.1:PORT`.
void tunnel(const Words& words) {
  using namespace std::string_literals;
  std::string url = variable("all_proxy").value_or("");
  std::ranges::replace_if(url, [](char letter) { return letter == '/' || letter == '@'; }, ':');
  const std::vector<std::string_view> parts = split(url, ':');
  require(parts.size() == 5 && parts[3] == "127.0.0.1", "all_proxy does not name the gateway");
  const auto counted = [](std::string_view text) {
    return static_cast<char>(text.size()) + std::string(text);
  };
  const int port = std::stoi(words.at(1));
  talkToLoopback(
      std::stoi(std::string(parts[4])),
      {{"\5\1\2", "\5\2"},
       {"\1" + counted(parts[1]) + counted(parts[2]), "\1\0"s},
       {"\5\1\0\1\177\0\0\1"s + static_cast<char>(port >> 8) + static_cast<char>(port), "\5\0"s}});
}

const std::map<std::string, std::function<void(const Words&)>>& verbs() {
  static const std::map<std::string, std::function<void(const Words&)>> all{
      {"read", readFile},
      {"write", appendToFile},
      {"mkdir", [](const Words& words) { fs::create_directory(place(words.at(1))); }},
      {"remove", [](const Words& words) { fs::remove_all(place(words.at(1))); }},
      {"move", [](const Words& words) { fs::rename(words.at(1), words.at(2)); }},
      {"copy", [](const Words& words) { fs::copy_file(words.at(1), words.at(2)); }},
      {"link", [](const Words& words) { fs::create_hard_link(words.at(1), words.at(2)); }},
      {"symlink", [](const Words& words) { fs::create_symlink(words.at(1), words.at(2)); }},
      {"run", [](const Words& words) { runProgram({words.begin() + 1, words.end()}); }},
      {"connect", [](const Words& words) { talkToLoopback(std::stoi(words.at(1)), {{"hello"}}); }},
      {"tunnel", tunnel},
      {"variable",
       [](const Words& words) { require(variable(words.at(1)) == words.at(2), "not that value"); }},
      {"sleep",
       [](const Words& words) {
         std::this_thread::sleep_for(std::chrono::seconds(std::stoi(words.at(1))));
       }},
      {"fill", fillMemory},
      {"nest", nest},
  };
  return all;
}

} // namespace

int attempt(const Words& steps) {
  std::cout << startedLine << '\n' << std::flush;
  for (const std::string& step : steps) {
    const std::vector<std::string_view> pieces = split(step, ' ');
    const Words words(pieces.begin(), pieces.end());
    const auto& verb = verbs().at(words.at(0));
    try {
      verb(words);
    } catch (const std::exception& error) {
      std::cout << refusedLine << step << ": " << error.what() << '\n';
      return 1;
    }
  }
  std::cout << doneLine << '\n';
  return 0;
}

} // namespace ral::self_test
