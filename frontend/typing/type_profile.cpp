#include "frontend/typing/type_profile.h"

#include "frontend/typing/match.h"
#include "frontend/typing/older_spellings.h"
#include "frontend/typing/places.h"

#include <llvm/ADT/DenseSet.h>

#include <algorithm>
#include <bit>

namespace ral {
namespace {

using Names = std::span<const std::string_view>;

constexpr std::array<std::string_view, 6> profileFields{"fs",  "exec",   "net",
                                                        "gpu", "editor", "shell"};
constexpr std::array<std::string_view, 4> fsFields{"read", "write", "deny", "deny-write"};
constexpr std::array<std::string_view, 2> execFields{"allow", "deny"};

class Typer {
public:
  Typer(LoadOptions options, Reporter& reporter) : options_(options), reporter_(reporter) {}

  Profile profile(const Value& value) {
    Profile profile{reporter_.file()};
    const auto* record = value.as<Record>();
    if (record == nullptr) {
      if (value.as<Unit>() == nullptr)
        reportWrongType(value, value.extent, "a record", reporter_,
                        "a profile is 'return [field: value]', or 'return ()' to set nothing");
      return profile;
    }
    for (const auto& [key, field] : record->fields) {
      if (key == "fs")
        profile.fs = fs(field);
      else if (key == "exec")
        profile.exec = exec(field);
      else if (key == "net")
        profile.offline = withheld(field, key, "offline");
      else if (key == "gpu")
        profile.gpuWithheld = withheld(field, key, "withheld");
      else if (key == "editor")
        profile.editor = verbs(field, editorVerbs);
      else if (key == "shell")
        profile.shell = verbs(field, shellVerbs);
      else
        reporter_.unknown(Code::UnknownField, field.key, "field", key, profileFields);
    }
    return profile;
  }

private:
  FsField fs(const Record::Field& axis) {
    FsField fs{.span = reporter_.span(axis.key)};
    const std::array lists{&fs.read, &fs.write, &fs.deny, &fs.denyWrite};
    for (const auto& [key, field] : table(*axis.value, "[read: [`cwd .]]").fields) {
      const auto* const known = std::ranges::find(fsFields, key);
      if (known == fsFields.end()) {
        reporter_.unknown(Code::UnknownField, field.key, "field", key, fsFields);
        continue;
      }
      if (key == "deny-write" && options_.strict)
        reporter_.error(Code::NotInRal, field.key,
                        "ral has no 'deny-write', so --strict refuses it",
                        "use 'deny', which also hides what it names");
      *lists[known - fsFields.begin()] =
          key.starts_with("deny") ? exclusions(*field.value) : entries(*field.value, typePlace);
    }
    return fs;
  }

  std::vector<Place> exclusions(const Value& value) {
    std::vector<Place> typed;
    forEachEntry(value, [&](const Value& entry) {
      if (isMatch(entry) && options_.strict)
        reporter_.error(Code::NotInRal, tagExtent(entry),
                        "ral has no `match, so --strict refuses it",
                        "list each file, or exclude the folder that holds them");
      if (std::optional<Place> place = (isMatch(entry) ? typeMatch : typePlace)(entry, reporter_))
        typed.push_back(std::move(*place));
    });
    return typed;
  }

  ExecField exec(const Record::Field& axis) {
    ExecField exec{.span = reporter_.span(axis.key)};
    for (const auto& [key, field] : table(*axis.value, "[allow: [`name git]]").fields) {
      if (key == "allow")
        exec.allow = entries(*field.value, typeExecTarget);
      else if (key == "deny")
        exec.deny = entries(*field.value, typeExecTarget);
      else if (!refuseOlderExecField(key, field, reporter_))
        reporter_.unknown(Code::UnknownField, field.key, "field", key, execFields);
    }
    return exec;
  }

  Span withheld(const Record::Field& field, std::string_view key, std::string_view only) {
    const Value& value = *field.value;
    if (!refuseOlderSwitch(value, key, only, reporter_))
      choice(value, Code::UnknownTag, "tag", {&only, 1});
    return reporter_.span(field.key);
  }

  VerbField verbs(const Record::Field& field, VerbSet ofField) {
    VerbField verbs{.span = reporter_.span(field.key)};
    if (refuseOlderVerbs(*field.value, reporter_))
      return verbs;
    const Names known = Names(verbNames).subspan(std::countr_zero(ofField), std::popcount(ofField));
    forEachEntry(*field.value, [&](const Value& entry) {
      if (const auto index = choice(entry, Code::UnknownVerb, "verb", known))
        verbs.verbs |= bitOf(static_cast<Verb>(std::countr_zero(ofField) + *index));
    });
    return verbs;
  }

  /// Which of `known` a tag with no payload is.
  std::optional<std::size_t> choice(const Value& value, Code unknown, std::string_view what,
                                    Names known) {
    const auto* tag = value.as<Tagged>();
    if (tag == nullptr) {
      reportWrongType(value, value.extent, "a tag", reporter_,
                      "a tag starts with a backtick: `" + std::string(known.front()));
      return std::nullopt;
    }
    const auto found = std::ranges::find(known, tag->name);
    if (found == known.end()) {
      reporter_.unknown(unknown, tagExtent(value), what, tag->name, known, "`");
      return std::nullopt;
    }
    if (tag->payload != nullptr && tag->payload->as<Invalid>() == nullptr)
      reporter_.error(Code::MissingComma, value.extent,
                      "`" + std::string(tag->name) + " takes no value",
                      "put a comma after it if another entry follows");
    return found - known.begin();
  }

  /// The empty list is the only way to write a record with no fields.
  const Record& table(const Value& value, const std::string& example) {
    if (const auto* record = value.as<Record>())
      return *record;
    const auto* list = value.as<List>();
    if (list == nullptr || !list->items.empty())
      reportWrongType(value, value.extent, "a record", reporter_, "such as " + example);
    return noFields_;
  }

  template <typename Entry>
  std::vector<Entry> entries(const Value& value,
                             std::optional<Entry> (*type)(const Value&, Reporter&)) {
    std::vector<Entry> typed;
    forEachEntry(value, [&](const Value& entry) {
      if (std::optional<Entry> result = type(entry, reporter_))
        typed.push_back(std::move(*result));
    });
    return typed;
  }

  /// Lists are sets, so an entry that spreads repeat is visited once.
  void forEachEntry(const Value& value, llvm::function_ref<void(const Value&)> visit) {
    const auto* list = value.as<List>();
    if (list == nullptr)
      return reportWrongType(value, value.extent, "a list", reporter_,
                             "even one entry goes in brackets");
    llvm::DenseSet<const Value*> seen;
    list->forEach([&](const Value& entry) {
      if (seen.insert(&entry).second)
        visit(entry);
    });
  }

  LoadOptions options_;
  Reporter& reporter_;
  Record noFields_;
};

} // namespace

Profile typeProfile(const Value& value, LoadOptions options, Reporter& reporter) {
  return Typer(options, reporter).profile(value);
}

} // namespace ral
