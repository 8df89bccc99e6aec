#include "frontend/typing/places.h"

#include "frontend/typing/match.h"
#include "frontend/typing/older_spellings.h"
#include "ir/freezing/selectors.h"

#include <llvm/ADT/STLExtras.h>

#include <algorithm>

namespace ral {
namespace {

constexpr auto targetTags = [] {
  std::array<std::string_view, anchorTags.size() + 2> tags{"name", "dir"};
  std::ranges::copy(anchorTags, tags.begin() + 2);
  return tags;
}();

std::optional<Anchor> anchorOf(std::string_view tag) {
  const auto* const found = std::ranges::find(anchorTags, tag);
  if (found == anchorTags.end())
    return std::nullopt;
  return static_cast<Anchor>(found - anchorTags.begin());
}

/// The text that follows a tag; `what` is "a path" or "a name".
std::optional<std::string> payloadText(const Value& value, const std::string& what,
                                       Reporter& reporter) {
  const Tagged& tag = *value.as<Tagged>();
  if (tag.payload == nullptr) {
    const std::string spelling = "`" + std::string(tag.name);
    const bool anchored = anchorOf(tag.name).value_or(Anchor::Root) != Anchor::Root;
    reporter.error(Code::WrongType, value.extent, "expected " + what + " after " + spelling,
                   anchored ? "the folder itself is '.'" : "", anchored ? spelling + " ." : "");
    return std::nullopt;
  }
  const auto* text = tag.payload->as<Text>();
  if (text == nullptr)
    reportWrongType(*tag.payload, value.extent, what + " after the tag", reporter);
  else if (text->number)
    reportNumber(*tag.payload, reporter);
  else if (text->text.find('\0') != std::string_view::npos)
    reporter.error(Code::NulInPath, tag.payload->extent, what + " cannot hold a NUL character");
  else
    return std::string(text->text);
  return std::nullopt;
}

std::optional<Place> taggedPlace(const Value& value, std::span<const std::string_view> known,
                                 Reporter& reporter) {
  const Tagged& tag = *value.as<Tagged>();
  const std::optional<Anchor> anchor = anchorOf(tag.name);
  if (!anchor) {
    if (isMatch(value))
      reporter.error(Code::BadMatch, tagExtent(value),
                     "`match stands only in the 'deny' and 'deny-write' of fs",
                     "name a file or a folder here");
    else if (tag.name == "name")
      reporter.error(
          Code::UnknownTag, tagExtent(value), "`name is a program's name, not a place",
          "for one file of the project write `cwd; to exclude a name at any depth, `match");
    else if (llvm::is_contained(selectorNames(), tag.name))
      reporter.error(
          Code::UnknownTag, tagExtent(value),
          "`" + std::string(tag.name) + " is a selector, not a place",
          selectsUserFiles(tag.name)
              ? "it stands alone in 'read' or 'copy', or after `dir in exec"
              : "a selector stands only after `dir, in exec; what may run may also be read");
    else
      reporter.unknown(Code::UnknownTag, tagExtent(value), "tag", tag.name, known, "`");
    return std::nullopt;
  }
  std::optional<std::string> path = payloadText(value, "a path", reporter);
  if (!path)
    return std::nullopt;
  return Place{*anchor, std::move(*path), reporter.span(value.extent)};
}

std::optional<ExecTarget> nameTarget(const Value& value, Reporter& reporter) {
  std::optional<std::string> name = payloadText(value, "a name", reporter);
  if (!name)
    return std::nullopt;
  if (name->empty() || name == "." || name == ".." ||
      name->find_first_of("/\\") != std::string::npos) {
    reporter.error(Code::BadProgramName, value.extent, excerpt(*name) + " is not a bare name",
                   "`name looks a program up on PATH; one file is a place, such as `absolute "
                   "/usr/bin/git or `cwd bin/tool");
    return std::nullopt;
  }
  return ExecTarget{
      ExecTarget::Kind::Name, std::move(*name), {.span = reporter.span(value.extent)}};
}

std::optional<ExecTarget> dirTarget(const Value& value, Reporter& reporter) {
  const Value* payload = value.as<Tagged>()->payload;
  if (payload == nullptr) {
    reporter.error(Code::WrongType, value.extent, "expected a place or a selector after `dir",
                   "such as `dir `cwd build or `dir `system");
    return std::nullopt;
  }
  const Span span = reporter.span(value.extent);
  const auto* tag = payload->as<Tagged>();
  if (tag != nullptr && tag->payload == nullptr && !anchorOf(tag->name))
    return ExecTarget{ExecTarget::Kind::Selector, std::string(tag->name), {.span = span}};
  std::optional<Place> place = typePlace(*payload, reporter);
  if (!place)
    return std::nullopt;
  place->span = span;
  return ExecTarget{ExecTarget::Kind::Dir, {}, std::move(*place)};
}

} // namespace

std::optional<Place> typePlace(const Value& value, Reporter& reporter) {
  if (value.as<Tagged>() != nullptr)
    return taggedPlace(value, anchorTags, reporter);
  if (!refuseOlderPlace(value, reporter))
    reportWrongType(value, value.extent, "a place", reporter,
                    value.as<List>() != nullptr
                        ? "a list is spread into another with '...' before it"
                        : "a place is a tag and a path, such as `cwd build or `home .cache");
  return std::nullopt;
}

std::optional<Place> typeReadPlace(const Value& value, Reporter& reporter) {
  const auto* tag = value.as<Tagged>();
  if (tag != nullptr && tag->payload == nullptr && selectsUserFiles(tag->name))
    return Place{.span = reporter.span(value.extent), .selector = std::string(tag->name)};
  return typePlace(value, reporter);
}

std::optional<ExecTarget> typeExecTarget(const Value& value, Reporter& reporter) {
  const auto* tag = value.as<Tagged>();
  if (tag == nullptr) {
    if (!refuseOlderTarget(value, reporter))
      reportWrongType(value, value.extent, "a program", reporter,
                      "such as `name git, `cwd bin/tool or `dir `system");
    return std::nullopt;
  }
  if (tag->name == "name")
    return nameTarget(value, reporter);
  if (tag->name == "dir")
    return dirTarget(value, reporter);
  if (tag->name == "only") {
    reportArgumentFilter(value.extent, reporter);
    return std::nullopt;
  }
  std::optional<Place> place = taggedPlace(value, targetTags, reporter);
  if (!place)
    return std::nullopt;
  return ExecTarget{ExecTarget::Kind::File, {}, std::move(*place)};
}

Extent tagExtent(const Value& value) {
  const auto length = static_cast<std::uint32_t>(value.as<Tagged>()->name.size() + 1);
  return {value.extent.begin, value.extent.begin + length, value.extent.line};
}

} // namespace ral
