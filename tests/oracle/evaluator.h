#pragma once

#include "tests/oracle/stack.h"

#include <array>

namespace ral::oracle {

enum class Action : unsigned char { Read, Write, Run };
inline constexpr std::array allActions{Action::Read, Action::Write, Action::Run};
std::string nameOf(Action action);

struct Bits {
  bool supported = false;
  bool excluded = false;
  bool permitted() const { return supported && !excluded; }
  bool operator==(const Bits&) const = default;
};

/// What a stack means, worked out for one request at a time by scanning every rule. It builds no
/// table and never meets two: being obviously right is its only job.
class Evaluator {
public:
  /// Whether freezing may follow the links that the stack's places cross.
  enum class Links : unsigned char {
    Sound,
    Planted, ///< The stack must be refused.
    /// One link's trust hangs on another's, and the meaning does not say which is weighed first.
    Unsettled
  };

  /// `world` must outlive this object.
  Evaluator(const Stack& stack, const World& world);

  Bits evidence(Action action, const std::string& path) const {
    return evidenceAt(action, world_.walk(path).real);
  }
  /// Follows no link.
  Bits evidenceAt(Action action, const std::string& real) const;
  bool permits(Action action, const std::string& path) const {
    return evidence(action, path).permitted();
  }
  /// Whether every layer would run any program that it could read and did not exclude.
  bool runsAnywhere() const { return runnable(layers_.size(), "/", allowances_); }
  /// Whether an allowance was spelled through the link at `position`.
  bool crosses(const std::string& position) const;

  Links links() const { return links_; }
  /// Whether a bare name admits nothing because the stack could have planted a link on its way.
  bool distrustsName() const { return distrustsName_; }
  bool restrictsFs() const;
  bool restrictsExec() const;
  bool offline() const;
  bool gpuWithheld() const;
  bool hasVerb(const std::string& verb) const;
  bool mayUse(const Limit& use) const;

private:
  struct Allowance {
    std::size_t layer;
    Action action;
    Walk place;
  };
  using Allowances = std::vector<Allowance>;

  struct Layer {
    Profile profile;
    bool everyPath;
    bool everyProgram;
  };

  struct PlacesOnly {};
  Evaluator(const Stack& stack, const World& world, PlacesOnly tag);

  void freeze(std::size_t layer);
  void protect(const Stack& stack);
  void exclude(Paths& exclusions, const std::string& written) const;
  void exclude(std::vector<Match>& exclusions, const Match& written) const;
  void weighLinks();
  void admitNames(const Stack& stack);
  bool couldPlant(const Walk& place, const Allowances& given) const;

  bool supported(Action action, const std::string& real, const Allowances& given) const;
  bool layerSupports(std::size_t layer, Action action, const std::string& real,
                     const Allowances& given) const;
  bool runnable(std::size_t layerCount, const std::string& real, const Allowances& given) const;
  bool excludedByPlace(Action action, const std::string& real) const;
  bool vetoed(const std::string& real) const;

  const World& world_;
  std::vector<Layer> layers_;
  Allowances allowances_;
  Allowances names_; ///< Found, and still to be admitted.
  Paths hidden_, unwritable_, unrunnable_;
  std::vector<Match> hiddenMatches_, unwritableMatches_;
  std::vector<std::string> vetoes_;
  Links links_ = Links::Sound;
  bool distrustsName_ = false;
};

} // namespace ral::oracle
