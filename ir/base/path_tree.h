#pragma once

#include "ir/base/path.h"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <utility>
#include <vector>

namespace ral {

/// A trie over path components with a `Value` at every node. A few children are searched in
/// turn, which keeps to nearby memory. Those of a wide folder are in one open-addressed table, so a
/// step costs the same however wide it is.
template <class Value>
class PathTree {
public:
  /// The value at `path`, made along with its ancestors if need be. Invalidates other references.
  Value& operator[](const Path& path) {
    std::uint32_t node = 0;
    for (std::string_view rest = path.text(); rest.size() > 1;) {
      const std::string_view name = take(rest);
      const std::uint32_t child = childOf(node, name);
      node = child != 0 ? child : addChild(node, name);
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
      node = last ? 0 : childOf(node, take(rest));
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
  static constexpr std::uint32_t fewChildren = 8;

  /// Nodes are known by their positions. The root's is 0, which elsewhere stands for none.
  struct Node {
    std::uint32_t parent = 0;
    std::uint32_t previousSibling = 0;
    std::uint32_t lastChild = 0;
    std::uint32_t childCount = 0;
    std::string name;
    Value value{};
  };

  static std::string_view take(std::string_view& rest) {
    const std::size_t end = std::min(rest.find('/', 1), rest.size());
    const std::string_view name = rest.substr(1, end - 1);
    rest.remove_prefix(end);
    return name;
  }

  std::uint32_t childOf(std::uint32_t parent, std::string_view name) const {
    if (nodes_[parent].childCount > fewChildren)
      return slots_[slotOf(parent, name)];
    std::uint32_t child = nodes_[parent].lastChild;
    while (child != 0 && nodes_[child].name != name)
      child = nodes_[child].previousSibling;
    return child;
  }

  std::uint32_t addChild(std::uint32_t parent, std::string_view name) {
    const auto added = static_cast<std::uint32_t>(nodes_.size());
    nodes_.push_back({.parent = parent,
                      .previousSibling = std::exchange(nodes_[parent].lastChild, added),
                      .name = std::string(name)});
    const std::uint32_t count = ++nodes_[parent].childCount;
    if (count > fewChildren + 1)
      enter(added);
    else if (count > fewChildren)
      for (std::uint32_t child = added; child != 0; child = nodes_[child].previousSibling)
        enter(child);
    return added;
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

  void enter(std::uint32_t node) {
    const auto place = [&](std::uint32_t one) {
      slots_[slotOf(nodes_[one].parent, nodes_[one].name)] = one;
    };
    if (2 * ++entered_ >= slots_.size())
      for (const std::uint32_t earlier : std::exchange(
               slots_, std::vector<std::uint32_t>(std::max<std::size_t>(64, 4 * slots_.size()))))
        if (earlier != 0)
          place(earlier);
    place(node);
  }

  std::vector<Node> nodes_ = std::vector<Node>(1);
  std::vector<std::uint32_t> slots_;
  std::size_t entered_ = 0;
};

} // namespace ral
