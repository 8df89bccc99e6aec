#include "tests/differential/testbed.h"

#include <algorithm>
#include <sstream>
#include <sys/stat.h>
#include <unistd.h>

namespace ral::differential {

using namespace oracle;
using namespace testing;

namespace {

constexpr long absent = -1;

void layOut(const World& world, const std::string& root) {
  const std::string program = readFile(RAL_EXIT_ZERO);
  for (const auto& [path, node] : world.nodes) {
    if (!covers(root, path))
      continue;
    if (node.kind == Node::Kind::Folder)
      makeFolder(path);
    else if (node.kind == Node::Kind::Link)
      check(symlink(node.text.c_str(), path.c_str()), "make the link", path);
    else
      writeFile(path, program, 0755);
  }
}

/// A folder counts as one byte.
long sizeOnHost(const std::string& real) {
  struct stat status{};
  if (lstat(real.c_str(), &status) != 0)
    return absent;
  return S_ISDIR(status.st_mode) ? 1 : status.st_size;
}

/// Undoes what was written, and returns how many bytes each path had gained. A new one gained some.
std::map<std::string, long> takeBackGrowth(const std::map<std::string, long>& sizeBefore) {
  std::map<std::string, long> growth;
  for (const auto& [real, size] : sizeBefore) {
    const long now = sizeOnHost(real);
    if (now != size)
      growth[real] = size == absent ? std::max(now, 1L) : now - size;
  }
  for (const auto& [real, bytes] : growth) {
    if (sizeBefore.at(real) == absent)
      removeTree(real);
    else
      check(truncate(real.c_str(), sizeBefore.at(real)), "truncate", real);
  }
  return growth;
}

/// The first line of each answer is not indented.
std::vector<bool> answersIn(const std::string& output) {
  std::vector<bool> answers;
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("allowed") || line.starts_with("refused"))
      answers.push_back(line.starts_with("allowed"));
  }
  return answers;
}

} // namespace

Testbed::Testbed(const std::string& parentFolder)
    : folder_(parentFolder), scene_(sceneUnder(folder_.path())),
      probe_(folder_.path() + "/probe/probe"), artifact_(folder_.path() + "/built/stack.ralx") {
  layOut(scene_.world, folder_.path());
  makeFolder(parentOf(artifact_));
  makeFolder(parentOf(probe_));
  writeFile(probe_, readFile(RAL_PROBE), 0755);
}

Stack Testbed::admittingProbe(Stack stack) const {
  const auto admit = [&](Profile& profile) {
    if (profile.fs)
      profile.fs->read.push_back(probe_);
    if (profile.exec)
      profile.exec->allow.push_back({Program::Shape::File, probe_});
  };
  admit(stack.base);
  std::ranges::for_each(stack.restrictions, admit);
  return stack;
}

Process Testbed::process(Words words) const {
  std::string path = "PATH=";
  for (const std::string& entry : scene_.world.searchPath)
    path += entry + ":";
  return {std::move(words), folder_.path(), {path + "/usr/bin", "HOME=" + scene_.world.home}};
}

void Testbed::launchWriter() {
  scene_.world.written = {scene_.top};
  if (const auto refusal = build(admittingProbe({.base = {.fs = Fs{.write = {scene_.top}}}})))
    throw std::runtime_error(*refusal);
  attempt({}, "native");
}

std::optional<std::string> Testbed::build(const Stack& stack) {
  static constexpr std::array options{"--base", "--extend", "--restrict"};
  policy_ = {"--cwd", scene_.world.cwd};
  for (const ProfileFile& file : filesOf(stack, scene_.world)) {
    writeFile(file.path, file.text);
    policy_ = policy_ + Words{options[static_cast<std::size_t>(file.role)], file.path};
  }
  for (const std::string& credential : stack.credentials)
    policy_ = policy_ + Words{"--credential", credential};
  if (stack.self)
    policy_ = policy_ + Words{"--self", *stack.self};

  unlink(artifact_.c_str());
  Process ralc = process(Words{RAL_RALC, "build", "-o", artifact_} + policy_);
  const int status = ralc.run();
  if (status != 0 && status != 2)
    throw std::runtime_error("ralc build exited " + std::to_string(status) + "\n" + ralc.errors());
  return status == 0 ? std::nullopt : std::optional(ralc.errors());
}

std::vector<bool> Testbed::explain(const Requests& requests, bool fromArtifact) const {
  std::vector<bool> allowed(requests.size());
  for (const Action action : allActions) {
    Words words = Words{RAL_RALC, "explain"} +
                  (fromArtifact ? Words{"--artifact", artifact_} : policy_) + Words{nameOf(action)};
    std::vector<std::size_t> asked;
    for (std::size_t index = 0; index < requests.size(); ++index) {
      if (requests[index].action == action) {
        asked.push_back(index);
        words.push_back(requests[index].path);
      }
    }
    Process ralc = process(words);
    const int status = ralc.run();
    const std::vector<bool> answers = answersIn(ralc.output());
    const bool anyRefused = std::find(answers.begin(), answers.end(), false) != answers.end();
    if (answers.size() != asked.size() || status != (anyRefused ? 1 : 0))
      throw std::runtime_error("ralc explain exited " + std::to_string(status) + "\n" +
                               ralc.errors() + ralc.output());
    for (std::size_t answer = 0; answer < answers.size(); ++answer)
      allowed[asked[answer]] = answers[answer];
  }
  return allowed;
}

char Testbed::probeLetter(const Request& request) const {
  if (request.action != Action::Write)
    return request.action == Action::Read ? 'r' : 'x';
  if (std::ranges::count(scene_.folders, request.path) != 0)
    return 'm';
  return sizeOnHost(scene_.world.walk(request.path).real) == absent ? 'c' : 'w';
}

std::vector<Outcome> Testbed::attempt(const Requests& requests, const std::string& engine) const {
  Words words{RAL_RALRUN, "--engine", engine, artifact_, "--", probe_};
  std::map<std::string, long> sizeBefore;
  for (const Request& request : requests) {
    words.push_back(probeLetter(request) + request.path);
    const std::string real = scene_.world.walk(request.path).real;
    if (request.action == Action::Write)
      sizeBefore[real] = sizeOnHost(real);
  }
  Process ralrun = process(words);
  ralrun.expect(0);
  if (scene_.world.written.empty()) // Forget the launch, so that each stack is the first.
    removeTree(scene_.world.home + "/.local");
  const std::string marks = ralrun.output();
  if (marks.size() != requests.size() || !ralrun.errors().empty())
    throw std::runtime_error("the probe printed " + marks + "\n" + ralrun.errors());

  // Each write that worked accounts for one byte.
  std::map<std::string, long> surplus = takeBackGrowth(sizeBefore);
  for (std::size_t index = 0; index < requests.size(); ++index) {
    if (requests[index].action == Action::Write && marks[index] == '1')
      --surplus[scene_.world.walk(requests[index].path).real];
  }

  std::vector<Outcome> outcomes;
  for (std::size_t index = 0; index < requests.size(); ++index) {
    const auto& [action, path] = requests[index];
    const long extra = action == Action::Write ? surplus[scene_.world.walk(path).real] : 0;
    if (marks[index] == '1')
      outcomes.push_back(extra < 0 ? Outcome::Vanished : Outcome::Done);
    else
      outcomes.push_back(extra > 0 ? Outcome::Littered : Outcome::Refused);
  }
  return outcomes;
}

} // namespace ral::differential
