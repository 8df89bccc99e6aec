#pragma once

#include "ir/base/path.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

namespace ral {

/// A trie over path components with a `Value` at every node. Edges live in one open-addressed
/// table, so a step costs the same however wide a folder is.
template <class Value>
class PathTree {
public:
  /// The value at `path`, made along with its ancestors if need be. Invalidates other references.
  Value& operator[](const Path& path) {
    std::uint32_t node = 0;
    for (std::string_view rest = path.text(); rest.size() > 1;) {
      const std::string_view name = take(rest);
      if (2 * nodes_.size() >= slots_.size())
        grow();
      std::uint32_t& child = slots_[slotOf(node, name)];
      if (child == 0) {
        child = static_cast<std::uint32_t>(nodes_.size());
        nodes_.push_back({node, std::string(name), Value{}});
      }
      node = child;
    }
    return nodes_[node].value;
  }

  /// Calls `visit(value, isPathItself)` for each node from the root towards `path`.
  template <class Visit>
  void walk(const Path& path, Visit visit) const {
    std::uint32_t node = 0;
    for (std::string_view rest = path.text();;) {
      const bool last = rest.size() <= 1;
      visit(nodes_[node].value, last);
      node = last ? 0 : slots_[slotOf(node, take(rest))];
      if (node == 0)
        return;
    }
  }

  /// Null unless `path` was inserted, or is an ancestor of a path that was.
  const Value* find(const Path& path) const {
    const Value* found = nullptr;
    walk(path, [&](const Value& value, bool itself) { found = itself ? &value : nullptr; });
    return found;
  }

private:
  struct Node {
    std::uint32_t parent = 0;
    std::string name;
    Value value{};
  };

  static std::string_view take(std::string_view& rest) {
    const std::size_t end = std::min(rest.find('/', 1), rest.size());
    const std::string_view name = rest.substr(1, end - 1);
    rest.remove_prefix(end);
    return name;
  }

  std::size_t slotOf(std::uint32_t parent, std::string_view name) const {
    const std::size_t mask = slots_.size() - 1;
    for (std::size_t slot = std::hash<std::string_view>{}(name) + (parent * 0x9E3779B1ULL);;
         ++slot) {
      const std::uint32_t node = slots_[slot & mask];
      if (node == 0 || (nodes_[node].parent == parent && nodes_[node].name == name))
        return slot & mask;
    }
  }

  void grow() {
    slots_.assign(slots_.size() * 4, 0);
    for (std::uint32_t node = 1; node < nodes_.size(); ++node)
      slots_[slotOf(nodes_[node].parent, nodes_[node].name)] = node;
  }

  std::vector<Node> nodes_ = std::vector<Node>(1);
  std::vector<std::uint32_t> slots_ = std::vector<std::uint32_t>(64); ///< 0 marks a free slot.
};

} // namespace ral
