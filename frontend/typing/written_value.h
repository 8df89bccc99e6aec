#pragma once

#include "frontend/evaluation/value.h"
#include "frontend/load_profile.h"
#include "ir/policy/fields/field.h"

namespace ral {

/// A value of the profile being typed, which reports what is wrong with its shape.
class ProfileValue final : public WrittenValue {
public:
  /// Of a record's field. `options` and `reporter` must outlive it.
  ProfileValue(std::string_view key, const Record::Field& field, const LoadOptions& options,
               Reporter& reporter)
      : key_(key), where_(field.key), value_(*field.value), options_(options), reporter_(reporter) {
  }

  Shape shape() const override;
  Origin origin() const override { return {0, where_.line}; }
  bool isTag(std::string_view name) const override;
  std::optional<std::size_t> tag(FieldWords known) const override;
  void tagged(FieldWords known, const VisitKeyed& visit) const override;
  std::optional<std::string> text() const override;
  void list(const Visit& visit) const override;
  void record(FieldWords known, std::string_view example, const VisitKeyed& visit) const override;
  void withholdingTag(std::string_view only) const override;
  std::vector<std::size_t> verbs(FieldWords known) const override;
  void reject(const std::string& message, const std::string& help) const override;

private:
  void refuseIfStrict(const std::string& help, const std::string& lacks) const override;
  ProfileValue part(const Value& value) const {
    return {key_, {value.extent, &value}, options_, reporter_};
  }
  std::optional<std::size_t> tagIn(FieldWords known, Code unknown, std::string_view what) const;
  std::optional<std::size_t> bareTagIn(FieldWords known, Code unknown, std::string_view what) const;

  std::string_view key_;
  Extent where_;
  const Value& value_;
  const LoadOptions& options_;
  Reporter& reporter_;
};

/// The fields of a record; none, once that is reported, of anything else.
const Record& recordOf(const Value& value, std::string_view example, Reporter& reporter);

/// Lists are sets, so an entry that spreads repeat is visited once.
void forEachEntry(const Value& value, Reporter& reporter,
                  llvm::function_ref<void(const Value&)> visit);

} // namespace ral
