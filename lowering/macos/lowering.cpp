#include "lowering/macos/lowering.h"

#include "ir/base/wire.h"
#include "lowering/common/held_limits.h"
#include "lowering/macos/check/evaluator.h"
#include "lowering/macos/check/fidelity.h"
#include "lowering/macos/emit/fixed_rules.h"

namespace ral {
namespace {

class MacosLowering : public Lowering {
public:
  std::optional<std::string> lower(const Projection& projection, const Host& host,
                                   Diagnostics& diagnostics) const override {
    if (!holdsLimits(projection.policy, {Resource::Time}, diagnostics))
      return std::nullopt;
    const macos::Plan plan = macos::fixedRules(projection.policy);
    try {
      macos::profileOf(plan, BoundPolicy(projection, host, fold()), fold());
    } catch (const Error& error) {
      diagnostics.report(Code::SeatbeltTooLarge, {}, error.what(),
                         "name fewer, shorter paths: a folder in place of the files in it");
      return std::nullopt;
    }
    return toWire(plan);
  }

  std::vector<FidelityNote> fidelity(const BoundPolicy& bound) const override {
    return macos::fidelityOf(bound);
  }

  std::vector<std::string> formats() const override { return {"sbpl"}; }

  Emitted emit(const std::string& plan, const BoundPolicy& bound, std::string_view /*format*/,
               bool raw) const override {
    Emitted emitted{macos::profileOf(fromWire<macos::Plan>(plan), bound, fold())};
    if (raw && bound.policy().confines())
      emitted.caveats = {"exclusions and bare names are as they resolve now, not at each launch",
                         "the file that holds this profile is not protected from the command"};
    if (raw && bound.policy().field<NetField>().needsGateway())
      emitted.caveats.emplace_back("there is no gateway, so no listed host can be reached");
    if (raw && bound.policy().field<LimitsField>().confines())
      emitted.caveats.emplace_back("the time limit is not held");
    return emitted;
  }

  std::unique_ptr<Enforcement> readBack(const std::vector<std::string>& texts,
                                        const Host& /*host*/) const override {
    return std::make_unique<macos::Evaluator>(texts.at(0));
  }

private:
  static Fold fold() { return foldOf(Target::MacOS); }
};

} // namespace

const Lowering& macosLowering() {
  static const MacosLowering lowering;
  return lowering;
}

} // namespace ral
