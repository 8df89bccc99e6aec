#include "tests/oracle/shrink.h"

#include <utility>

namespace ral::oracle {
namespace {

/// Tries each removal in place, and undoes those after which the stack passes.
class Shrinker {
public:
  explicit Shrinker(std::function<bool()> stillFails) : stillFails_(std::move(stillFails)) {}

  bool shrinkOnce(Stack& stack) {
    shrunk_ = false;
    dropEntries(stack.restrictions);
    dropEntries(stack.credentials);
    drop(stack.self);
    drop(stack.extension);
    shrink(stack.base);
    if (stack.extension)
      shrink(*stack.extension);
    for (Profile& restriction : stack.restrictions)
      shrink(restriction);
    return shrunk_;
  }

private:
  void shrink(Profile& profile) {
    drop(profile.guard);
    drop(profile.offline);
    drop(profile.gpuWithheld);
    drop(profile.editor);
    drop(profile.shell);
    dropEntries(profile.limits);
    drop(profile.fs);
    drop(profile.exec);
    if (auto& fs = profile.fs) {
      for (Paths* list : {&fs->read, &fs->write, &fs->deny, &fs->denyWrite})
        dropEntries(*list);
      dropEntries(fs->denyMatches);
      dropEntries(fs->denyWriteMatches);
    }
    if (auto& exec = profile.exec) {
      dropEntries(exec->allow);
      dropEntries(exec->deny);
    }
  }

  template <class Part>
  void replace(Part& part, Part smaller) {
    Part whole = std::exchange(part, std::move(smaller));
    if (stillFails_())
      shrunk_ = true;
    else
      part = std::move(whole);
  }

  template <class Part>
  void drop(Part& part) {
    if (part)
      replace(part, Part{});
  }

  template <class Item>
  void dropEntries(std::vector<Item>& items) {
    for (auto index = std::ssize(items) - 1; index >= 0; --index) {
      std::vector<Item> fewer = items;
      fewer.erase(fewer.begin() + index);
      replace(items, std::move(fewer));
    }
  }

  std::function<bool()> stillFails_;
  bool shrunk_ = false;
};

} // namespace

Stack shrink(Stack stack, const std::function<bool(const Stack&)>& fails) {
  Shrinker shrinker([&] { return fails(stack); });
  while (shrinker.shrinkOnce(stack)) {
  }
  return stack;
}

} // namespace ral::oracle
