#include "lowering/binding/command.h"

#include "ir/base/error.h"
#include "ir/base/text.h"
#include "ir/completion/interpreters.h"
#include "lowering/binding/explanation.h"

namespace ral {
namespace {

Error refusal(const std::string& lead, const BoundPolicy& bound, const Resolution& subject) {
  std::string message = lead + explain(bound, Operation::Run, subject);
  message.pop_back();
  return Error(message, Failure::Refused);
}

/// The name under which the search found the file, before any link was followed.
std::string spellingOnPath(Resolver& resolver, const std::string& word, const Resolution& found) {
  for (const Path& folder : resolver.searchPath())
    if (const Path candidate = folder / word; resolver.resolve(candidate).real == found.real)
      return candidate.native(resolver.files().target());
  return found.real.native(resolver.files().target());
}

void admitInterpreters(const BoundPolicy& bound, Resolver& resolver, const Path& program) {
  Path script = program;
  for (std::size_t hop = 0; hop < maxInterpreterHops; ++hop) {
    const std::optional<Path> named = interpreterOf(script, resolver.files());
    if (!named)
      return;
    const Resolution interpreter = resolver.resolve(*named);
    const std::string lead =
        printable(script.text()) + " needs its interpreter " + printable(named->text());
    if (interpreter.status.kind == FileKind::Absent)
      throw Error(lead + ", which does not exist", Failure::Refused);
    const Decision decision = bound.judge().decide(Operation::Run, interpreter.real);
    const auto supports = [&](const Grant& grant) {
      return grant.basis == Grant::Basis::Startup && grant.path == interpreter.real;
    };
    if (decision.excluded() ||
        (!decision.supported() && hop >= interpretersOf(program, bound.judge(), resolver).size() &&
         std::ranges::none_of(bound.grants(), supports)))
      throw refusal(lead + "\n", bound, interpreter);
    script = interpreter.real;
  }
}

} // namespace

Program judgeProgram(const BoundPolicy& bound, Resolver& resolver, const std::string& word,
                     const Path& directory) {
  const bool windows = resolver.files().target() == Target::Windows;
  const bool isPath = word.find_first_of(windows ? "/\\" : "/") != std::string::npos;
  std::optional<Resolution> found;
  if (isPath) {
    found = resolver.resolve(directory, word);
    if (windows && found->status.kind == FileKind::Absent)
      found = resolver.resolve(directory, word + ".exe");
  } else if (!word.empty()) {
    found = resolver.findProgram(word);
  }
  if (!found || found->status.kind == FileKind::Absent)
    throw Error(printable(word) + (isPath ? ": no such file" : ": command not found"),
                Failure::NotFound);
  if (!bound.judge().permits(Operation::Run, found->real))
    throw refusal("", bound, *found);
  if (found->status.kind != FileKind::File || !found->status.executable)
    throw Error(printable(word) + ": not an executable file", Failure::Refused);
  if (bound.policy().confines())
    admitInterpreters(bound, resolver, found->real);
  return {found->real, isPath ? word : spellingOnPath(resolver, word, *found), found->links};
}

void checkStartingFolder(const BoundPolicy& bound, const Path& real) {
  if (const Decision decision = bound.judge().decide(Operation::Read, real); decision.excluded())
    throw Error("cannot start in " + printable(real.native(bound.policy().target)) + ": " +
                causeOfRefusal(bound.policy(), decision));
}

Program admitProgram(BoundPolicy& bound, const std::string& word, const Path& directory) {
  Program program = judgeProgram(bound, bound.resolver(), word, directory);
  if (bound.policy().confines())
    bound.grantInterpreters(program.real);
  return program;
}

} // namespace ral
