#include "ir/policy/artifact/artifact.h"

#include "ir/policy/artifact/records.h"
#include "ir/policy/artifact/sections.h"
#include "ir/policy/artifact/version1.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace ral {

/// Its fields have sections of their own.
template <class Wire>
void transfer(Wire& wire, Layer& layer) {
  wire.bounded(layer.role, LayerRole::Guard);
  wire(layer.source, layer.limitsFs, layer.limitsExec, layer.privateScratch,
       layer.excludesScratchPrograms);
}

namespace {

constexpr std::string_view magic("\x89ralx\r\n\0", 8);
constexpr std::uint32_t formatVersion = 2;

/// This is the format. Users keep artifacts, so a released section never changes: add a `sparse`
/// one, which needs no new `formatVersion`.
template <class Sections>
void transferSections(Sections& sections, Artifact& artifact) {
  Projection& projection = artifact.projection;
  Policy& policy = projection.policy;
  sections.always("stack", [&](auto& wire) { transferHeading(wire, policy); });
  sections.always("layers", [&](auto& wire) { wire(policy.layers); });
  sections.always("rules", [&](auto& wire) { wire(policy.rules, policy.links, policy.omissions); });
  sections.always("grants",
                  [&](auto& wire) { wire(projection.grants, projection.privateScratch); });
  sections.always("plan", [&](auto& wire) { wire(artifact.plan); });
  sections.sparse("copy", policy.rules, &Rule::copy);
  sections.sparse("withholds-tokens", policy.rules, &Rule::withholdsTokens);
  sections.sparse("made-from", policy.layers, &Layer::madeFrom);
  Fields::forEachType([&]<class F>() {
    sections.sparse(F::key, policy.layers,
                    [](Layer& layer) -> F& { return layer.fields.get<F>(); });
  });
}

Artifact readSections(std::string_view body) {
  Artifact artifact;
  SectionReader sections(body);
  transferSections(sections, artifact);
  sections.finish();
  return artifact;
}

/// Each step is a bijection of the state, so a change confined to one word is always noticed.
std::uint64_t checksum(std::string_view body) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t state = body.size();
  const auto mix = [&](const char* bytes, std::size_t count) {
    std::uint64_t word = 0;
    std::memcpy(&word, bytes, count);
    state = std::rotl((state ^ word) * 0x9E3779B97F4A7C15ULL, 29);
  };
  for (; body.size() >= 8; body.remove_prefix(8))
    mix(body.data(), 8);
  if (!body.empty())
    mix(body.data(), body.size());
  return state;
}

void checkReferences(Projection& projection) {
  Policy& policy = projection.policy;
  const auto cites = [&](Origin origin) {
    WireReader::require(origin.source < policy.sources.size());
  };
  // Each child's stack may add a protection and a self layer, and the launcher adds one more.
  WireReader::require(!policy.layers.empty() && policy.layers.size() < 255);
  for (std::size_t index = 0; index < policy.layers.size(); ++index) {
    Layer& layer = policy.layers[index];
    WireReader::require(index < maxLayers || !(layer.limitsFs || layer.limitsExec));
    cites({layer.source});
    forEachOrigin(layer.fields, cites);
  }
  for (const Rule& rule : policy.rules) {
    cites(rule.origin);
    WireReader::require(!rule.yieldsToSh || rule.kind == RuleKind::DenyRunName);
    WireReader::require(rule.layer < policy.layers.size() &&
                        rule.name.find_first_of(std::string_view("/\0", 2)) == std::string::npos);
  }
  for (const FrozenLink& frozen : policy.links)
    WireReader::require(frozen.link.text.find('\0') == std::string::npos);
  for (const Omission& omission : policy.omissions)
    cites(omission.origin);
  for (const Grant& grant : projection.grants)
    cites(grant.origin);
}

} // namespace

std::string sealArtifact(std::string_view body) {
  WireWriter header;
  header(formatVersion, std::uint64_t{body.size()}, checksum(body));
  return std::string(magic).append(header.take()).append(body);
}

std::string encodeArtifact(const Artifact& artifact) {
  SectionWriter sections;
  transferSections(sections, const_cast<Artifact&>(artifact)); // Writing never modifies it.
  return sealArtifact(sections.take());
}

Artifact decodeArtifact(std::string_view bytes) {
  if (bytes.empty())
    throw Error("it is empty");
  if (!magic.starts_with(bytes.substr(0, magic.size())))
    throw Error("it is not a ralc artifact; `ralc build -o FILE` makes one");
  if (bytes.size() < artifactHeaderSize)
    throw Error("it is truncated");

  std::uint32_t version = 0;
  std::uint64_t size = 0;
  std::uint64_t sum = 0;
  WireReader(bytes.substr(magic.size()))(version, size, sum);
  if (version == 0 || version > formatVersion)
    throw Error("it has format version " + std::to_string(version) +
                ", and this release reads 1 to " + std::to_string(formatVersion) +
                "; upgrade, or build it again");
  const std::string_view body = bytes.substr(artifactHeaderSize);
  if (body.size() < size)
    throw Error("it is truncated");
  if (body.size() > size || checksum(body) != sum)
    throw Error("it has been altered: its checksum does not match");

  Artifact artifact = version == 1 ? migrateVersion1(body) : readSections(body);
  checkReferences(artifact.projection);
  return artifact;
}

} // namespace ral
