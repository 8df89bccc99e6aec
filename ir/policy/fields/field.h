#pragma once

// What every field that is not about paths must provide. Nothing here is virtual, so the launcher
// links only the members that it calls, and none of the wording.

#include "ir/base/origin.h"

#include <concepts>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace ral {

using FieldWords = std::span<const std::string_view>;

/// One value of a profile, as a field reads it. Each reading reports a value of another shape.
class WrittenValue {
public:
  enum class Shape : std::uint8_t { Tag, Text, List, Record, Other };
  using Visit = std::function<void(const WrittenValue&)>;
  using VisitKeyed = std::function<void(std::string_view key, const WrittenValue&)>;

  virtual ~WrittenValue() = default;
  virtual Shape shape() const = 0;
  /// The line of its key, or of the value itself in a list. Freezing fills in the source.
  virtual Origin origin() const = 0;

  virtual bool isTag(std::string_view name) const = 0; ///< Reports nothing.
  /// Which of `known` a tag with no payload is.
  virtual std::optional<std::size_t> tag(FieldWords known) const = 0;
  /// Which of `known` a tag is, and then its payload.
  virtual void tagged(FieldWords known, const VisitKeyed& visit) const = 0;
  virtual std::optional<std::string> text() const = 0;
  virtual void list(const Visit& visit) const = 0;
  /// Any key is taken if `known` is empty.
  virtual void record(FieldWords known, std::string_view example,
                      const VisitKeyed& visit) const = 0;
  /// As `tag` and `list`, with the help that ral's older spellings of these two need.
  virtual void withholdingTag(std::string_view only) const = 0;
  virtual std::vector<std::size_t> verbs(FieldWords known) const = 0;

  virtual void reject(const std::string& message, const std::string& help) const = 0;
  /// Under `--strict`, refuses what ral `lacks`: by default the value's key.
  void notInRal(const std::string& help, const std::string& lacks = {}) const {
    refuseIfStrict(help, lacks);
  }

private:
  virtual void refuseIfStrict(const std::string& help, const std::string& lacks) const = 0;
};

/// Why one layer permits or refuses one request. Nothing set: the layer sets no limit.
struct Reasons {
  std::optional<Citation> allowance;
  std::optional<Citation> exclusion;
  std::optional<Origin> unlistedAt; ///< The list that would have to name the request.
  std::string remedy;               ///< What to add to the layer if it is unlisted.
};

/// One line of the `policy` format, after its layer's label.
struct ListedLine {
  std::string keyword;
  std::string value;
};

/// What one layer says in one field. The default value is the omitted field, which permits
/// everything and is not stored. A request is the field's `topic` and an argument, as `ralc
/// explain` takes them. `transfer(wire, field)` is its encoding, and must reach each `Origin`.
///
/// Two members are optional. `adaptTo(Target)` is called once the target is known. With the static
/// `covers(wider, narrower)`, `diff` lets a change in one argument stand for those that it covers.
template <class F>
concept Field = std::regular<F> && requires(F field, const F said, std::string_view argument,
                                            const WrittenValue& written, const ListedLine& line) {
  /// Its key in a profile, and the tag of its section in an artifact.
  { F::key } -> std::convertible_to<std::string_view>;
  /// No launcher acts on it: it is only answered, for the program that embeds the library.
  { F::advisory } -> std::convertible_to<bool>;

  // Meaning.
  field.extend(said); ///< A base, by a fragment.
  field.meet(said);   ///< A stack, with its next layer.
  { said.permits(argument) } -> std::same_as<bool>;
  { said.confines() } -> std::same_as<bool>; ///< A launch needs a sandbox for it.

  // Questions and comparison.
  { F::topic } -> std::convertible_to<std::string_view>;
  { F::isArgument(argument) } -> std::same_as<bool>;
  /// Those that always exist. The empty one is the topic asked alone.
  { F::arguments } -> std::convertible_to<FieldWords>;
  /// Further arguments, enough for `diff` and `verify` to tell this value from any other.
  { said.examples() } -> std::same_as<std::vector<std::string>>;
  { said.reasons(argument) } -> std::same_as<Reasons>;
  { F::describe(argument) } -> std::same_as<std::string>; ///< Such as "use the network".

  // Text.
  { F::parse(written) } -> std::same_as<F>;
  { said.spell() } -> std::same_as<std::string>; ///< As a fragment's value; empty if it is idle.
  { said.entries() } -> std::same_as<std::vector<Citation>>;
  { said.listing() } -> std::same_as<std::vector<ListedLine>>;
  { field.readListed(line, Origin{}) } -> std::same_as<bool>; ///< False if it is another's line.
};

} // namespace ral
