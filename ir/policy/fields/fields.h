#pragma once

#include "ir/policy/fields/editor.h"
#include "ir/policy/fields/env.h"
#include "ir/policy/fields/gpu.h"
#include "ir/policy/fields/home.h"
#include "ir/policy/fields/limits.h"
#include "ir/policy/fields/net.h"
#include "ir/policy/fields/shell.h"

#include <tuple>

namespace ral {

/// The one list of the fields that are not about paths, in the order in which they are printed.
/// docs/fields.md says how to add one.
template <template <class...> class Use>
using WithEveryField =
    Use<NetField, GpuField, HomeField, EditorField, ShellField, EnvField, LimitsField>;

template <Field... Each>
class FieldValues {
public:
  /// The others are omitted.
  template <class... Some>
  static FieldValues of(Some... some) {
    FieldValues values;
    ((values.get<Some>() = std::move(some)), ...);
    return values;
  }

  template <class F>
  F& get() {
    return std::get<F>(values_);
  }
  template <class F>
  const F& get() const {
    return std::get<F>(values_);
  }
  template <class Visit>
  void forEach(Visit visit) {
    (visit(get<Each>()), ...);
  }
  template <class Visit>
  void forEach(Visit visit) const {
    (visit(get<Each>()), ...);
  }
  /// Calls `visit.operator()<F>()` for each type of field.
  template <class Visit>
  static void forEachType(Visit visit) {
    (visit.template operator()<Each>(), ...);
  }

  bool operator==(const FieldValues&) const = default;

private:
  std::tuple<Each...> values_;
};

/// What one profile or one layer says in each field.
using Fields = WithEveryField<FieldValues>;

bool confines(const Fields& fields);
void adaptTo(Fields& fields, Target target);
void forEachOrigin(Fields& fields, const std::function<void(Origin&)>& visit);

} // namespace ral
