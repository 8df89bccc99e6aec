#include "frontend/typing/type_profile.h"

#include "frontend/typing/match.h"
#include "frontend/typing/older_spellings.h"
#include "frontend/typing/places.h"
#include "frontend/typing/written_value.h"
#include "ir/policy/spelling.h"

#include <algorithm>

namespace ral {
namespace {

constexpr std::array<std::string_view, 5> fsFields{"read", "write", "deny", "deny-write", "copy"};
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
      else if (key == "guard")
        profile.guardsProject = guard(ProfileValue(key, field, options_, reporter_));
      else
        otherField(key, field, profile.fields);
    }
    return profile;
  }

private:
  void otherField(std::string_view key, const Record::Field& field, Fields& fields) {
    std::vector<std::string_view> keys{"fs", "exec", "guard"};
    fields.forEach([&]<class F>(F& value) {
      keys.push_back(F::key);
      if (key == F::key)
        value = F::parse(ProfileValue(key, field, options_, reporter_));
    });
    if (std::ranges::find(keys, key) == keys.end())
      reporter_.unknown(Code::UnknownField, field.key, "field", key, keys);
  }

  static bool guard(const WrittenValue& value) {
    constexpr std::array<std::string_view, 1> known{"project"};
    value.notInRal("pass a built-in base as --restrict, or list the files under 'deny'");
    return value.tag(known).has_value();
  }

  FsField fs(const Record::Field& axis) {
    FsField fs{.span = reporter_.span(axis.key)};
    const std::array lists{&fs.read, &fs.write, &fs.deny, &fs.denyWrite, &fs.copy};
    for (const auto& [key, field] : recordOf(*axis.value, "[read: [`cwd .]]", reporter_).fields) {
      const auto* const known = std::ranges::find(fsFields, key);
      if (known == fsFields.end()) {
        reporter_.unknown(Code::UnknownField, field.key, "field", key, fsFields);
        continue;
      }
      if (key == "deny-write" && options_.strict)
        reporter_.error(Code::NotInRal, field.key,
                        "ral has no 'deny-write', so --strict refuses it",
                        "use 'deny', which also hides what it names");
      if (key == "copy" && options_.strict)
        reporter_.error(Code::NotInRal, field.key, "ral has no 'copy', so --strict refuses it",
                        "use 'read' or 'write'");
      *lists[known - fsFields.begin()] = key.starts_with("deny") ? exclusions(*field.value)
                                         : key == "write"        ? writable(*field.value)
                                                          : entries(*field.value, typeReadPlace);
    }
    for (Place& place : fs.copy)
      place.copy = true;
    return fs;
  }

  std::vector<Place> writable(const Value& value) {
    constexpr std::array<std::string_view, 1> agent{"ssh-agent"};
    std::vector<Place> typed;
    forEachEntry(value, reporter_, [&](const Value& entry) {
      const ProfileValue written(agent[0], {entry.extent, &entry}, options_, reporter_);
      if (written.isTag(agent[0]) && written.tag(agent)) {
        written.notInRal("name the socket with `absolute");
        typed.push_back({Anchor::Root, std::string(sshAgentPlace), reporter_.span(entry.extent)});
      } else if (std::optional<Place> place = typePlace(entry, reporter_)) {
        typed.push_back(std::move(*place));
      }
    });
    return typed;
  }

  std::vector<Place> exclusions(const Value& value) {
    std::vector<Place> typed;
    forEachEntry(value, reporter_, [&](const Value& entry) {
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
    for (const auto& [key, field] :
         recordOf(*axis.value, "[allow: [`name git]]", reporter_).fields) {
      if (key == "allow")
        exec.allow = entries(*field.value, typeExecTarget);
      else if (key == "deny")
        exec.deny = entries(*field.value, typeExecTarget);
      else if (!refuseOlderExecField(key, field, reporter_))
        reporter_.unknown(Code::UnknownField, field.key, "field", key, execFields);
    }
    return exec;
  }

  template <typename Entry>
  std::vector<Entry> entries(const Value& value,
                             std::optional<Entry> (*type)(const Value&, Reporter&)) {
    std::vector<Entry> typed;
    forEachEntry(value, reporter_, [&](const Value& entry) {
      if (std::optional<Entry> result = type(entry, reporter_))
        typed.push_back(std::move(*result));
    });
    return typed;
  }

  LoadOptions options_;
  Reporter& reporter_;
};

} // namespace

Profile typeProfile(const Value& value, LoadOptions options, Reporter& reporter) {
  return Typer(options, reporter).profile(value);
}

} // namespace ral
