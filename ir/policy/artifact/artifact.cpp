#include "ir/policy/artifact/artifact.h"

#include "ir/base/wire.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace ral {

// These functions are the format. Users keep artifacts, so a change needs a new `formatVersion`
// and a migration from the old one.

template <class Wire>
void transfer(Wire& wire, Origin& origin) {
  wire(origin.source, origin.line);
}

template <class Wire>
void transfer(Wire& wire, Layer& layer) {
  wire.bounded(layer.role, LayerRole::Self);
  wire(layer.source, layer.limitsFs, layer.limitsExec, layer.privateScratch, layer.offline,
       layer.gpuWithheld, layer.verbs, layer.editorOrigin, layer.shellOrigin,
       layer.excludesScratchPrograms);
}

template <class Wire>
void transfer(Wire& wire, Omission& omission) {
  wire(omission.origin, omission.spelling, omission.reason);
}

template <class Wire>
void transfer(Wire& wire, Rule& rule) {
  wire.bounded(rule.kind, RuleKind::DenyWriteMatch);
  wire.bounded(rule.anchor, Anchor::Scratch);
  wire(rule.layer, rule.path, rule.name, rule.origin, rule.spelling, rule.yieldsToSh);
  if (isPattern(rule.kind))
    wire(rule.pattern);
}

template <class Wire>
void transfer(Wire& wire, FrozenLink& frozen) {
  wire.bounded(frozen.anchor, Anchor::Scratch);
  wire(frozen.onFloor, frozen.link.at, frozen.link.text);
}

template <class Wire>
void transfer(Wire& wire, Grant& grant) {
  wire.bounded(grant.anchor, Anchor::Scratch);
  wire.bounded(grant.basis, Grant::Basis::Startup);
  wire(grant.rights, grant.path, grant.origin);
}

template <class Wire>
void transfer(Wire& wire, Artifact& artifact) {
  Policy& policy = artifact.projection.policy;
  wire.bounded(policy.target, Target::Windows);
  wire.bounded(policy.arch, Arch::Aarch64);
  wire(policy.relocatable, policy.allowHome, policy.restrictsFs, policy.restrictsExec);
  for (Path& anchor : policy.anchors.paths)
    wire(anchor);
  wire(policy.sources, policy.layers, policy.rules, policy.links, policy.omissions);
  wire(artifact.projection.grants, artifact.projection.privateScratch, artifact.plan);
}

namespace {

constexpr std::string_view magic("\x89ralx\r\n\0", 8);
constexpr std::uint32_t formatVersion = 1;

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

void checkReferences(const Projection& projection) {
  const Policy& policy = projection.policy;
  const auto cites = [&](Origin origin) {
    WireReader::require(origin.source < policy.sources.size());
  };
  // Each child's stack may add a protection and a self layer, and the launcher adds one more.
  WireReader::require(!policy.layers.empty() && policy.layers.size() < 255);
  for (std::size_t index = 0; index < policy.layers.size(); ++index) {
    const Layer& layer = policy.layers[index];
    WireReader::require(index < maxLayers || !(layer.limitsFs || layer.limitsExec));
    for (const Origin origin :
         {Origin{layer.source}, layer.offline.value_or(Origin{}),
          layer.gpuWithheld.value_or(Origin{}), layer.editorOrigin, layer.shellOrigin})
      cites(origin);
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
  return sealArtifact(toWire(artifact));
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
  if (version != formatVersion)
    throw Error("it has format version " + std::to_string(version) + ", and this release reads " +
                std::to_string(formatVersion) + "; upgrade, or build it again");
  const std::string_view body = bytes.substr(artifactHeaderSize);
  if (body.size() < size)
    throw Error("it is truncated");
  if (body.size() > size || checksum(body) != sum)
    throw Error("it has been altered: its checksum does not match");

  auto artifact = fromWire<Artifact>(body);
  checkReferences(artifact.projection);
  return artifact;
}

} // namespace ral
