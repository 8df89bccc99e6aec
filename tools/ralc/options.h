#pragma once

#include "ir/base/target.h"

#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace ral {

/// One use of an option that adds an entry to the base, such as `--env`.
struct OneOff {
  std::string option;
  std::string argument;
  bool operator==(const OneOff&) const = default;
};

/// The options that choose a policy: profiles, an entry of the manifest, or an artifact.
struct PolicyOptions {
  std::optional<std::string> base, agent;
  std::vector<OneOff> oneOffs;
  std::vector<std::string> extensions, restrictions, credentials;
  std::optional<std::string> self, scratch;
  bool allowHome = false;
  bool unguarded = false;
  std::optional<Target> target;
  std::optional<Arch> arch;
  std::optional<std::string> host, cwd, home;
  std::optional<std::string> profile, manifest;
  std::optional<std::string> artifact;

  bool operator==(const PolicyOptions&) const = default;
};

enum class Style : std::uint8_t { Text, Json, Markdown, Sarif };

struct BuildOptions {
  PolicyOptions policy;
  std::optional<std::string> output, depfile;
  bool relocatable = false;
  bool strict = false;
};

struct RunOptions {
  PolicyOptions policy;
  std::optional<std::string> engine, chdir, report, state, name;
  bool detach = false;
  bool draft = false;
  std::vector<std::string> keptFds;
  bool masksOnly = false;
  std::vector<std::string> command;
  std::optional<std::string> commandLine; ///< `-c`, in place of `command`.
};

struct CheckOptions {
  PolicyOptions policy;
  bool relocatable = false;
  bool strict = false;
  Style style = Style::Text;
};

struct ExplainOptions {
  PolicyOptions policy;
  std::vector<std::string> question;
  Style style = Style::Text;
};

struct EmitOptions {
  PolicyOptions policy;
  std::optional<std::string> format;
  bool raw = false;
};

struct AuditOptions {
  PolicyOptions policy;
  Style style = Style::Text;
};

struct DiffOptions {
  std::vector<std::string> artifacts;
  bool failOnlyOnWider = false;
  Style style = Style::Text;
};

struct GoldenOptions {
  std::optional<std::string> manifest;
  bool update = false;
  Style style = Style::Text;
};

struct VerifyOptions {
  PolicyOptions policy;
  bool live = false;
  Style style = Style::Text;
};

struct SuggestOptions {
  std::vector<std::string> reports;
  std::optional<std::string> extend, output;
  Style style = Style::Text;
};

struct ImportOptions {
  std::vector<std::string> files;
  std::optional<std::string> output;
};

struct HomeOptions {
  PolicyOptions policy;
  std::optional<std::string> state;
  bool list = false;
  bool reset = false;
  bool prune = false;
  Style style = Style::Text;
};

enum class DraftAction : std::uint8_t { Status, Diff, Apply, Discard };

struct DraftOptions {
  std::vector<std::string> words; ///< The action, and then paths.
  std::optional<std::string> cwd;
  bool force = false;
  Style style = Style::Text;
};

struct HostOptions {
  PolicyOptions policy;
};

struct DoctorOptions {
  Style style = Style::Text;
};

struct InitOptions {
  std::optional<std::string> agent;
};

/// What `--help` and `--version` ask for.
struct Notice {
  std::string text;
};

using Invocation =
    std::variant<Notice, BuildOptions, RunOptions, CheckOptions, ExplainOptions, EmitOptions,
                 AuditOptions, DiffOptions, GoldenOptions, VerifyOptions, SuggestOptions,
                 ImportOptions, HomeOptions, DraftOptions, HostOptions, DoctorOptions, InitOptions>;

} // namespace ral
