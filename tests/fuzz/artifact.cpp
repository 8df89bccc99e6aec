#include "ir/policy/artifact/artifact.h"
#include "frontend/host_description.h"
#include "ir/base/error.h"
#include "lowering/binding/explanation.h"

#include <cstdlib>

using namespace ral;

namespace {

const Host& hostOf(Target target) {
  static const std::array hosts{DescribedHost(stockHostDescription(Target::Linux)),
                                DescribedHost(stockHostDescription(Target::MacOS)),
                                DescribedHost(stockHostDescription(Target::Windows))};
  return hosts[static_cast<std::size_t>(target)];
}

/// Does with a decoded artifact what a launcher does before it touches the kernel.
void judgeItsOwnRules(const Artifact& artifact) {
  const Policy& policy = artifact.projection.policy;
  BoundPolicy bound(artifact.projection, hostOf(policy.target), foldOf(policy.target));
  const std::size_t step = 1 + policy.rules.size() / 4;
  for (std::size_t index = 0; index < policy.rules.size(); index += step) {
    const Resolution subject = bound.resolver().resolve(policy.rules[index].path);
    bound.grantInterpreters(subject.real);
    for (const Operation operation : allOperations)
      explain(bound, operation, subject);
  }
  for (const Question& question : questionsAbout({&policy}))
    describe(policy, examine(policy, question));
}

} // namespace

/// The input is tried as a whole file, and as a body under a valid checksum.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  for (const std::string& bytes : {std::string(data, size), sealArtifact({data, size})}) {
    try {
      const Artifact artifact = decodeArtifact(bytes);
      const std::string encoded = encodeArtifact(artifact);
      if (encodeArtifact(decodeArtifact(encoded)) != encoded)
        std::abort();
      judgeItsOwnRules(artifact);
    } catch (const Error&) {
      continue;
    }
  }
  return 0;
}
