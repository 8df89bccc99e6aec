// How `limits` is read, asked about and written.

#include "ir/base/text.h"
#include "ir/policy/fields/limits.h"

#include <algorithm>

namespace ral {
namespace {

/// What a limit of each `Resource` looks like.
struct Form {
  std::uint64_t most; ///< Fits every target's own counter.
  std::string_view help;
};

constexpr std::array<Form, allResources.size()> forms{{
    {1000ULL * 86'400'000, "a time has a unit, ms, s, m, h or d, as in 90s or 1h30m"},
    {1ULL << 50, "memory has a unit, such as KiB, MiB, GiB, MB or GB, as in 512MiB or 1.5GiB"},
    {1 << 22, "write a whole number, such as 512"},
}};

const Form& formOf(Resource resource) {
  return forms[static_cast<std::size_t>(resource)];
}

std::optional<Resource> resourceNamed(std::string_view name) {
  for (const Resource resource : allResources)
    if (nameOf(resource) == name)
      return resource;
  return std::nullopt;
}

/// Removes and returns the start of `text` that is made of `characters`.
std::string_view take(std::string_view& text, std::string_view characters) {
  const std::string_view taken = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(taken.size());
  return taken;
}

std::optional<std::uint64_t> sizeOfUnit(Resource resource, std::string_view name) {
  for (const AmountUnit& unit : unitsOf(resource)) {
    // Docker and systemd write 4g and 4G for 4GiB.
    const bool loosely =
        resource == Resource::Memory && (asciiUpper(unit.name) == asciiUpper(name) ||
                                         asciiUpper(unit.name) == asciiUpper(name) + "IB");
    if (unit.name == name || loosely)
      return unit.size;
  }
  return std::nullopt;
}

/// Removes one number and its unit from `text`. It rounds down, and stops growing past the most.
std::optional<std::uint64_t> takeTerm(Resource resource, std::string_view& text) {
  constexpr std::string_view digits = "0123456789";
  const std::string_view whole = take(text, digits);
  const std::string_view point = take(text, ".");
  const std::string_view fraction = take(text, digits);
  take(text, " ");
  const std::optional<std::uint64_t> unit = sizeOfUnit(resource, take(text, "bBdgGhiIkKmMstT"));
  take(text, " ");
  if (whole.empty() || !unit || point.size() != (fraction.empty() ? 0U : 1U) ||
      (!fraction.empty() && *unit == 1))
    return std::nullopt;
  std::uint64_t amount = 0;
  for (const char digit : whole)
    amount = std::min(amount * 10 + (digit - '0') * *unit, formOf(resource).most + 1);
  std::uint64_t part = 0;
  for (std::size_t index = fraction.size(); index-- > 0;)
    part = (part + (fraction[index] - '0') * *unit) / 10;
  return amount + part;
}

/// Only a time may have several terms. The result may be out of range.
std::optional<std::uint64_t> parseAmount(Resource resource, std::string_view text) {
  std::uint64_t sum = 0;
  do {
    const std::optional<std::uint64_t> term = takeTerm(resource, text);
    if (!term)
      return std::nullopt;
    sum = std::min(sum + *term, formOf(resource).most + 1);
  } while (resource == Resource::Time && !text.empty());
  return text.empty() ? std::optional(sum) : std::nullopt;
}

bool inRange(Resource resource, std::uint64_t amount) {
  return amount > 0 && amount <= formOf(resource).most;
}

/// `NAME=AMOUNT`, or `NAME` for any amount.
struct Use {
  static constexpr std::uint64_t any = UINT64_MAX;

  Resource resource;
  std::uint64_t amount;

  static std::optional<Use> of(std::string_view argument) {
    const std::size_t equals = argument.find('=');
    const std::optional<Resource> named = resourceNamed(argument.substr(0, equals));
    if (!named)
      return std::nullopt;
    if (equals == std::string_view::npos)
      return Use{*named, any};
    const std::optional<std::uint64_t> parsed = parseAmount(*named, argument.substr(equals + 1));
    return parsed && inRange(*named, *parsed) ? std::optional(Use{*named, *parsed}) : std::nullopt;
  }
};

Citation citationOf(const LimitsField& field, Resource resource) {
  return {"limits: [" + field.spell(resource) + "]", field[resource]->origin};
}

} // namespace

bool LimitsField::permits(std::string_view argument) const {
  const std::optional<Use> use = Use::of(argument);
  return use && (!(*this)[use->resource] || use->amount <= (*this)[use->resource]->amount);
}

bool LimitsField::isArgument(std::string_view argument) {
  return Use::of(argument).has_value();
}

std::vector<std::string> LimitsField::examples() const {
  std::vector<std::string> uses;
  for (const Resource resource : allResources)
    if (const std::optional<Limit>& limit = (*this)[resource])
      uses.push_back(std::string(nameOf(resource)) + '=' + spellAmount(resource, limit->amount));
  return uses;
}

bool LimitsField::covers(std::string_view wider, std::string_view narrower) {
  const std::optional<Use> more = Use::of(wider);
  const std::optional<Use> less = Use::of(narrower);
  return more && less && more->resource == less->resource && more->amount >= less->amount;
}

Reasons LimitsField::reasons(std::string_view argument) const {
  const std::optional<Use> use = Use::of(argument);
  if (!use || !(*this)[use->resource])
    return {};
  const Citation rule = citationOf(*this, use->resource);
  return permits(argument) ? Reasons{.allowance = rule} : Reasons{.exclusion = rule};
}

std::string LimitsField::describe(std::string_view argument) {
  const std::optional<Use> use = Use::of(argument);
  if (!use)
    return {};
  if (use->amount == Use::any)
    return "run with no limit of " + std::string(nameOf(use->resource));
  const std::string amount = spellAmount(use->resource, use->amount);
  if (use->resource == Resource::Time)
    return "run for " + amount;
  return use->resource == Resource::Memory ? "use " + amount + " of memory"
                                           : "have " + amount + " processes at once";
}

LimitsField LimitsField::parse(const WrittenValue& written) {
  written.notInRal("leave it out, and limit the command from outside");
  LimitsField field;
  const auto parseLimit = [&](std::string_view name, const WrittenValue& value) {
    const Resource resource = *resourceNamed(name);
    const std::optional<std::string> text = value.text();
    if (!text)
      return;
    const std::optional<std::uint64_t> amount = parseAmount(resource, *text);
    if (!amount)
      value.reject("this is not a limit of " + std::string(name),
                   std::string(formOf(resource).help));
    else if (!inRange(resource, *amount))
      value.reject("a limit of " + std::string(name) + " is from " + spellAmount(resource, 1) +
                       " to " + spellAmount(resource, formOf(resource).most),
                   "for no limit, leave it out");
    else
      field[resource] = Limit{*amount, value.origin()};
  };
  written.record(arguments, "[time: 10m, memory: 4GiB, processes: 512]", parseLimit);
  return field;
}

std::optional<LimitsField> LimitsField::ofOption(std::string_view argument) {
  LimitsField field;
  return field.readListed({std::string(topic), std::string(argument)}, {}) ? std::optional(field)
                                                                           : std::nullopt;
}

std::string LimitsField::spell() const {
  std::string text;
  for (const Resource resource : allResources)
    if ((*this)[resource])
      text.append(text.empty() ? "[" : ", ").append(spell(resource));
  return text.empty() ? text : text + "]";
}

std::vector<Citation> LimitsField::entries() const {
  std::vector<Citation> cited;
  for (const Resource resource : allResources)
    if ((*this)[resource])
      cited.push_back(citationOf(*this, resource));
  return cited;
}

std::vector<ListedLine> LimitsField::listing() const {
  std::vector<ListedLine> lines;
  for (std::string& use : examples())
    lines.push_back({std::string(topic), std::move(use)});
  return lines;
}

bool LimitsField::readListed(const ListedLine& line, Origin origin) {
  const std::optional<Use> use = line.keyword == topic ? Use::of(line.value) : std::nullopt;
  if (!use || use->amount == Use::any)
    return false;
  (*this)[use->resource] = Limit{use->amount, origin};
  return true;
}

} // namespace ral
