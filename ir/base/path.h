#pragma once

#include "ir/base/target.h"

#include <compare>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace ral {

/// An absolute path of any target in one normal form: `/`-separated, with no empty, `.` or `..`
/// component. Windows volumes hang off the root as `/C:` and `/UNC/server/share`, so `/` means
/// "everywhere" on every target.
class Path {
public:
  Path() = default; ///< The root.

  /// Reads a target's own spelling. Nothing if it is not absolute there, or holds a NUL.
  static std::optional<Path> parse(std::string_view native, Target target = Target::Linux);
  /// Accepts only text that is already in normal form.
  static std::optional<Path> fromNormal(std::string_view text);

  /// Appends a `/`-separated relative path, folding `.` and `..` as text.
  Path operator/(std::string_view relative) const;
  Path parent() const;           ///< The root is its own parent.
  std::string_view name() const; ///< The last component; empty for the root.
  std::vector<std::string_view> components() const;

  bool isRoot() const { return text_.size() == 1; }
  /// True for `other` itself and all beneath it: `/proj` does not contain `/project`.
  bool contains(const Path& other) const;
  /// The way from `base` to here, with leading `..` where needed; empty if they are equal.
  std::string relativeTo(const Path& base) const;

  const std::string& text() const { return text_; }
  const char* c_str() const { return text_.c_str(); }
  /// The target's own spelling, such as `C:\work`.
  std::string native(Target target) const;

  bool operator==(const Path&) const = default;
  /// By component, so that a folder is followed at once by everything beneath it.
  std::strong_ordering operator<=>(const Path& other) const;

private:
  explicit Path(std::string normal) : text_(std::move(normal)) {}
  std::string text_ = "/";
};

} // namespace ral
