#include "ir/base/wire.h"
#include "ir/policy/artifact/artifact.h"
#include "ir/policy/questions.h"
#include "tests/support/catch.h"

#include <fstream>
#include <sstream>

namespace ral {
namespace {

std::string stored(const std::string& name) {
  std::ostringstream bytes;
  bytes << std::ifstream(RAL_SOURCE_DIR "/tests/cli/stored/" + name, std::ios::binary).rdbuf();
  return bytes.str();
}

std::string bodyOf(Fields fields) {
  Artifact artifact;
  artifact.projection.policy = {.sources = {"a.ral"}, .layers = {{.fields = std::move(fields)}}};
  return encodeArtifact(artifact).substr(artifactHeaderSize);
}

std::string section(const std::string& tag, const std::string& contents) {
  return toWire(tag) + toWire(contents);
}

std::string offlineAt(std::uint32_t layer, Origin origin) {
  return toWire(layer) + toWire(NetRules{origin});
}

std::string refusalOf(const std::string& body) {
  try {
    decodeArtifact(sealArtifact(body));
    return "";
  } catch (const Error& error) {
    return error.what();
  }
}

} // namespace

TEST_CASE("a_field_that_says_nothing_writes_no_section") {
  CHECK(bodyOf(Fields::of(NetField{Origin{0, 4}})) ==
        bodyOf({}) + section("net", offlineAt(0, {0, 4})));
  CHECK(bodyOf({}).find("net") == std::string::npos);
}

TEST_CASE("a_section_that_is_unknown_repeated_or_out_of_range_is_refused") {
  const std::string plain = bodyOf({});
  const std::string net = section("net", offlineAt(0, {0, 4}));
  CHECK(refusalOf(plain + net).empty());
  CHECK(refusalOf(net + plain).empty());
  CHECK(refusalOf(plain + section("later\x1b", "")).starts_with("it has a section 'later\\"));
  CHECK(refusalOf(plain + net + net).starts_with("it has a section 'net'"));
  for (const std::string& contents :
       {offlineAt(1, {0, 4}), offlineAt(0, {1, 4}), offlineAt(0, {0, 4}) + offlineAt(0, {0, 4})})
    CHECK(refusalOf(plain + section("net", contents)) == "its contents are malformed");
  CHECK(refusalOf(net) == "its contents are malformed");
}

TEST_CASE("version_1_keeps_each_field_of_each_layer") {
  const Artifact migrated = decodeArtifact(stored("fields/0.1.0.macos.ralx"));
  const Policy& policy = migrated.projection.policy;
  const Fields& base = policy.layers.at(0).fields;
  const Fields& restriction = policy.layers.at(1).fields;
  CHECK(base == Fields::of(GpuField{Origin{0, 2}}, EditorField{Origin{0, 3}, 0b101}));
  CHECK(restriction == Fields::of(NetField{Origin{1, 2}}, ShellField{Origin{1, 3}, 0b10}));
  CHECK(permits(policy, {"verb", "detach"}));
  CHECK_FALSE(permits(policy, {"verb", "chdir"}));

  const Artifact again = decodeArtifact(encodeArtifact(migrated));
  CHECK(again.projection.policy.layers.at(0).fields == base);
  CHECK(again.projection.policy.layers.at(1).fields == restriction);
}

} // namespace ral
