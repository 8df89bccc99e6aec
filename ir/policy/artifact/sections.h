#pragma once

// The body of an artifact: a run of sections, each a tag and its contents as two strings. One
// function lists the sections for both directions, by `always` and `sparse`.

#include "ir/base/text.h"
#include "ir/base/wire.h"

#include <algorithm>
#include <functional>

namespace ral {

class SectionWriter {
public:
  /// A section that every artifact has. `contents` takes the wire.
  template <class Contents>
  void always(std::string_view tag, Contents contents) {
    WireWriter wire;
    contents(wire);
    body_(std::string(tag), wire.take());
  }

  /// One `member` of `items`: each value that is not its type's default, after its item's index.
  /// With none there is no section, so a release that lacks the member still reads the artifact.
  template <class Item, class Member>
  void sparse(std::string_view tag, std::vector<Item>& items, Member member) {
    WireWriter wire;
    for (std::uint32_t index = 0; index < items.size(); ++index) {
      const auto& value = std::invoke(member, items[index]);
      if (value != std::remove_cvref_t<decltype(value)>{})
        wire(index, value);
    }
    if (const std::string contents = wire.take(); !contents.empty())
      body_(std::string(tag), contents);
  }

  std::string take() { return body_.take(); }

private:
  WireWriter body_;
};

class SectionReader {
public:
  /// `body` must outlive this object.
  explicit SectionReader(std::string_view body) {
    for (WireReader wire(body); !wire.atEnd();) {
      Section& section = unread_.emplace_back();
      wire(section.tag, section.contents);
      WireReader::require(unread_.size() <= maxSections);
    }
  }

  template <class Contents>
  void always(std::string_view tag, Contents contents) {
    WireReader wire(take(tag));
    contents(wire);
    wire.finish();
  }

  template <class Item, class Member>
  void sparse(std::string_view tag, std::vector<Item>& items, Member member) {
    std::size_t least = 0;
    for (WireReader wire(take(tag)); !wire.atEnd();) {
      std::uint32_t index = 0;
      wire(index);
      WireReader::require(least <= index && index < items.size());
      least = std::size_t{index} + 1;
      wire(std::invoke(member, items[index]));
    }
  }

  /// Skipping a section could drop a rule.
  void finish() const {
    if (!unread_.empty())
      throw Error("it has a section '" + printable(unread_.front().tag.substr(0, 40)) +
                  "' that this release does not read; upgrade, or build it again");
  }

private:
  struct Section {
    std::string_view tag;
    std::string_view contents;
  };
  static constexpr std::size_t maxSections = 1024;

  /// Empty if there is no such section.
  std::string_view take(std::string_view tag) {
    const auto found = std::ranges::find(unread_, tag, &Section::tag);
    if (found == unread_.end())
      return {};
    const std::string_view contents = found->contents;
    unread_.erase(found);
    return contents;
  }

  std::vector<Section> unread_;
};

} // namespace ral
