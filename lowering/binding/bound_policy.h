#pragma once

#include "ir/policy/judge.h"
#include "ir/policy/planted_links.h"
#include "lowering/binding/git_programs.h"
#include "lowering/binding/redaction.h"

namespace ral {

/// An exclusion by place, as its name resolves now.
struct LiveExclusion {
  RuleIndex rule;
  Resolution target;
};

/// A projection completed with what is settled at each launch: where each exclusion now leads, and
/// which file each bare name is. Launchers enforce it; `ralc` explains, emits and verifies it.
class BoundPolicy {
public:
  /// `ownFiles` (the artifact and the launcher) are excluded from writing where `fs` restricts.
  /// `files` must outlive this object.
  BoundPolicy(Projection projection, const FileSystem& files, Fold fold = nullptr,
              const std::vector<Path>& ownFiles = {});

  /// Adds start-up grants for the launched program's interpreters.
  void grantInterpreters(const Path& real);

  /// Adds a folder of the sandbox's own, of which the judge knows nothing.
  void grant(Grant own) { projection_.grants.push_back(std::move(own)); }

  /// Whether the bare name that led to `found` admits nothing.
  bool distrusts(const Resolution& found) const;

  /// With the rules found at binding appended, each keeping the origin of the rule behind it.
  const Policy& policy() const { return projection_.policy; }
  const Judge& judge() const { return judge_; }
  Resolver& resolver() const { return resolver_; }
  std::uint8_t privateScratch() const { return projection_.privateScratch; }

  /// The projection's grants, then those found at binding.
  const std::vector<Grant>& grants() const { return projection_.grants; }
  std::size_t frozenGrantCount() const { return frozenGrantCount_; }
  /// One for each exclusion by place, and one for each file that an excluded name was found to be.
  const std::vector<LiveExclusion>& exclusions() const { return exclusions_; }
  /// One for each `match`, with its `under` as it resolves now. They are not among `exclusions`.
  const std::vector<LiveExclusion>& patterns() const { return patterns_; }
  /// What the floor does not give of /etc, though this user could open it.
  const std::vector<Path>& floorGaps() const { return floorGaps_; }
  /// The settings files that cannot be read for their tokens, as the own home is to have them.
  const std::vector<Seed>& redacted() const { return redacted_; }
  /// Where the user's own Git settings have a checkout write, under the project guard.
  const std::vector<Path>& gitWorkTrees() const { return gitLeads_.workTrees; }
  const std::vector<TemplateHook>& templateHooks() const { return gitLeads_.templateHooks; }

private:
  RuleIndex append(Rule rule);
  void protect(const std::vector<Path>& ownFiles);
  void protectManifest(Rule rule);
  void guardFilesGitObeys();
  void resolveExclusions();
  void resolveNames();
  void showLinks(const std::vector<Link>& links);

  Projection projection_;
  std::vector<Seed> redacted_;
  Judge judge_;
  mutable Resolver resolver_;
  std::size_t frozenGrantCount_;
  std::vector<Path> floorGaps_;
  GitLeads gitLeads_;
  std::vector<LiveExclusion> exclusions_;
  std::vector<LiveExclusion> patterns_;
};

} // namespace ral
