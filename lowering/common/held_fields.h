#pragma once

#include "ir/policy/fields/fields.h"

namespace ral {

/// How one target holds the field `F`. There is no default, so a target that leaves a field out of
/// its `HeldFields` fails to compile.
template <Field F>
class Held {
public:
  using Model = std::function<bool(std::string_view argument)>;

  /// By the generated rules, of which `model` says what they permit. `verify` compares the two.
  static Held byRules(Model model) { return Held(std::move(model)); }
  /// For rules that permit all of a field or none of it.
  static Held byRules(bool permitted) {
    return Held([permitted](std::string_view) { return permitted; });
  }
  /// Not at all. `verify` fails unless a `FidelityNote` whose id is the field's key declares that.
  static Held never() { return byRules(true); }
  /// By the launcher's own code, which no generated rule shows.
  static Held byLauncher() { return Held(nullptr); }
  /// By the program that embeds the library, which asks.
  static Held byEmbedder()
    requires F::advisory
  {
    return Held(nullptr);
  }

  /// Empty where no generated rule bears on the field.
  const Model& model() const { return model_; }

private:
  explicit Held(Model model) : model_(std::move(model)) {}

  Model model_;
};

template <class... Each>
using HeldEach = std::tuple<Held<Each>...>;
using HeldFields = WithEveryField<HeldEach>;

} // namespace ral
