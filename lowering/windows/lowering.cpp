#include "lowering/windows/lowering.h"

#include "ir/base/wire.h"
#include "lowering/windows/check/fidelity.h"
#include "lowering/windows/check/model.h"
#include "lowering/windows/emit/listing.h"
#include "lowering/windows/emit/sha256.h"

namespace ral {
namespace {

using windows::Obstacle;

Code codeOf(Obstacle::Kind kind) {
  if (kind == Obstacle::Kind::EveryPath)
    return Code::WindowsEveryPath;
  if (kind == Obstacle::Kind::Pattern)
    return Code::WindowsPattern;
  return kind == Obstacle::Kind::NetworkShare ? Code::WindowsNetworkShare
                                              : Code::WindowsExcludedFloor;
}

/// Tries what a launch would on this host, so that it is the compiler that refuses.
bool fitsContainer(const windows::Plan& plan, const BoundPolicy& bound, Diagnostics& diagnostics) {
  const Fold fold = foldOf(Target::Windows);
  const std::vector<Obstacle> obstacles = windows::obstaclesOf(bound, fold);
  for (const Obstacle& obstacle : obstacles)
    diagnostics.report(codeOf(obstacle.kind), {}, obstacle.message, obstacle.remedy);
  if (!obstacles.empty())
    return false;
  try {
    windows::containerOf(plan, bound, fold, windows::llvmSha256);
    return true;
  } catch (const Error& error) {
    diagnostics.report(Code::WindowsCannotCarve, {}, error.what(),
                       "allow whole folders, and keep what is excluded outside them");
    return false;
  }
}

class WindowsLowering : public Lowering {
public:
  std::optional<std::string> lower(const Projection& projection, const Host& host,
                                   Diagnostics& diagnostics) const override {
    if (const auto net = projection.policy.field<NetField>(); net.needsGateway()) {
      diagnostics.report(
          Code::WindowsHostList, {},
          projection.policy.cite(net.entries().front().origin) +
              " names hosts or ports, and an AppContainer has the whole network or none",
          "for Windows, write net: `offline, or leave net out for the whole network");
      return std::nullopt;
    }
    windows::Plan plan{.processLimit = windows::usualProcessLimit};
    if (!projection.policy.offline())
      plan.networkCapabilities = {"internetClient", "privateNetworkClientServer"};
    if (windows::needsContainer(projection.policy) &&
        !fitsContainer(plan, BoundPolicy(projection, host, foldOf(Target::Windows)), diagnostics))
      return std::nullopt;
    return toWire(plan);
  }

  std::vector<FidelityNote> fidelity(const BoundPolicy& bound) const override {
    return windows::fidelityOf(bound);
  }

  std::vector<std::string> formats() const override { return {"aces"}; }

  Emitted emit(const std::string& plan, const BoundPolicy& bound, std::string_view /*format*/,
               bool raw) const override {
    Emitted emitted{windows::listingOf(fromWire<windows::Plan>(plan), bound)};
    if (raw)
      emitted.caveats = {"only ralrun carries out this plan, and it carves anew at each launch"};
    return emitted;
  }

  std::unique_ptr<Enforcement> readBack(const std::vector<std::string>& texts,
                                        const Host& host) const override {
    return windows::modelOf(texts.at(0), host);
  }
};

} // namespace

const Lowering& windowsLowering() {
  static const WindowsLowering lowering;
  return lowering;
}

} // namespace ral
