#pragma once

#include "frontend/evaluation/value.h"

#include <llvm/ADT/StringMap.h>

namespace ral {

/// The names that `let` has bound so far.
class Bindings {
public:
  explicit Bindings(Reporter& reporter) : reporter_(reporter) {}

  void bind(std::string_view name, const Value& value) { values_[name] = &value; }

  /// Both report what is missing, and give an `Invalid` value in its place.
  const Value& read(std::string_view name, Extent where) const;
  const Value& readField(const Value& record, std::string_view field, Extent where) const;

private:
  Reporter& reporter_;
  llvm::StringMap<const Value*> values_;
};

} // namespace ral
