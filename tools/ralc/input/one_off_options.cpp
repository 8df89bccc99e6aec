#include "tools/ralc/input/one_off_options.h"

#include "ir/policy/editor_copies.h"
#include "ir/policy/spelling.h"
#include "runtime/posix/live_file_system.h"

#include <algorithm>

namespace ral {
namespace {

using MaybeProfile = std::optional<Profile>;

template <class F>
Profile saying(F field) {
  return {.fields = Fields::of(std::move(field))};
}

/// A relative path starts where the user stands, and moves with a relocatable artifact.
Place placeOf(const std::string& word, const Machine& machine) {
  const Host& host = *machine.host;
  if (Path::parse(word, host.target()))
    return {Anchor::Root, word};
  Anchors anchors;
  anchors[Anchor::Cwd] = host.cwd();
  anchors[Anchor::Home] = host.home().value_or(Path());
  auto [anchor, text] = tidiestPlace(
      anchors, host.target(), machine.place(word, machine.live ? workingDirectory() : host.cwd()));
  return {anchor, std::move(text)};
}

MaybeProfile reading(const std::string& path, const Machine& machine) {
  return Profile{.fs = FsField{.read = {placeOf(path, machine)}}};
}

MaybeProfile writing(const std::string& path, const Machine& machine) {
  return Profile{.fs = FsField{.write = {placeOf(path, machine)}}};
}

MaybeProfile hiding(const std::string& argument, const Machine& /*machine*/) {
  // A shell completes a name as `./NAME`, and a folder's as `NAME/`.
  std::string name = argument.substr(argument.starts_with("./") ? 2 : 0);
  if (name.ends_with('/'))
    name.pop_back();
  if (name.empty() || name == "." || name == ".." || name.find('/') != std::string::npos)
    return std::nullopt;
  NamePattern pattern{editorCopiesOf(name)};
  pattern.names.push_back(name);
  std::ranges::sort(pattern.names);
  return Profile{.fs = FsField{.deny = {{Anchor::Cwd, ".", {}, std::move(pattern)}}}};
}

MaybeProfile passing(const std::string& argument, const Machine& /*machine*/) {
  std::optional<EnvField> env = EnvField::ofOption(argument);
  return env ? MaybeProfile(saying(std::move(*env))) : std::nullopt;
}

MaybeProfile allowingHost(const std::string& argument, const Machine& /*machine*/) {
  std::optional<Endpoint> host = Endpoint::parse(argument);
  if (!host || !NetField::objectionTo(*host).empty())
    return std::nullopt;
  return saying(NetField::allowing(std::move(*host)));
}

template <Endpoint::Kind kind>
MaybeProfile allowingPort(const std::string& argument, const Machine& /*machine*/) {
  const std::optional<std::uint16_t> port = parsePort(argument);
  return port ? MaybeProfile(saying(NetField::allowing({.kind = kind, .port = port})))
              : std::nullopt;
}

MaybeProfile goingOffline(const std::string& /*argument*/, const Machine& /*machine*/) {
  return saying(NetField(Origin{}));
}

MaybeProfile usingSshAgent(const std::string& /*argument*/, const Machine& /*machine*/) {
  return Profile{.fs = FsField{.write = {{Anchor::Root, std::string(sshAgentPlace)}}}};
}

MaybeProfile limiting(const std::string& argument, const Machine& /*machine*/) {
  const std::optional<LimitsField> limits = LimitsField::ofOption(argument);
  return limits ? MaybeProfile(saying(*limits)) : std::nullopt;
}

constexpr std::string_view portAdvice = "a port is a number from 1 to 65535";

constexpr OneOffOption options[] = {
    {"--read", "PATH", "Allow reading; repeatable", reading},
    {"--write", "PATH", "Allow writing, or connecting to a socket; repeatable", writing},
    {"--hide", "NAME", "Hide this name throughout the project; repeatable", hiding,
     "a name holds no '/', and is hidden at every depth; --credential hides one path"},
    {"--env", "NAME[=VALUE]", "Pass or set a variable; repeatable", passing},
    {"--allow-host", "HOST[:PORT]", "Allow this host, and refuse unlisted ones; repeatable",
     allowingHost,
     "such as example.com, '*.example.com:8443' or 10.0.0.1:22; for localhost, --allow-local PORT"},
    {"--allow-local", "PORT", "Allow this port of the host's loopback; repeatable",
     allowingPort<Endpoint::Kind::Local>, portAdvice},
    {"--publish", "PORT", "Put this port on the host's loopback; repeatable",
     allowingPort<Endpoint::Kind::Publish>, portAdvice},
    {"--offline", "", "Exclude the whole network", goingOffline},
    {"--ssh-agent", "", "Allow the ssh agent's socket and your public keys", usingSshAgent},
    {"--limit", "NAME=AMOUNT", "Limit the sandbox's time, memory or processes; repeatable",
     limiting, "such as time=10m, memory=4GiB or processes=512"},
};

} // namespace

std::span<const OneOffOption> oneOffOptions() {
  return options;
}

std::vector<Profile> fragmentsOf(const std::vector<OneOff>& uses, const Machine& machine,
                                 Console& console) {
  std::vector<Profile> fragments;
  for (const OneOff& use : uses) {
    const OneOffOption& option = *std::ranges::find(options, use.option, &OneOffOption::name);
    MaybeProfile fragment = option.fragment(use.argument, machine);
    // The argument is not repeated, since it may hold a secret.
    if (!fragment)
      console.fail(Code::Usage, use.option + " takes " + std::string(option.argument),
                   std::string(option.advice));
    fragment->file = std::make_shared<SourceFile>(SourceFile{use.option});
    fragments.push_back(std::move(*fragment));
  }
  return fragments;
}

} // namespace ral
