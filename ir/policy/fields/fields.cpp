#include "ir/policy/fields/fields.h"

namespace ral {
namespace {

/// Follows a value's `transfer`, so that no field lists its origins a second time.
class OriginFinder {
public:
  explicit OriginFinder(const std::function<void(Origin&)>& visit) : visit_(visit) {}

  template <class... Members>
  void operator()(Members&... members) {
    (find(members), ...);
  }
  template <class Small>
  void bounded(Small& /*value*/, Small /*last*/) {}

private:
  void find(Origin& origin) { visit_(origin); }
  void find(std::string& /*text*/) {}
  template <class Item>
  void find(std::vector<Item>& items) {
    for (Item& item : items)
      find(item);
  }
  template <class Item>
  void find(std::optional<Item>& item) {
    if (item)
      find(*item);
  }
  template <class Item>
  void find(Item& item) {
    if constexpr (!std::is_integral_v<Item>)
      transfer(*this, item);
  }

  const std::function<void(Origin&)>& visit_;
};

} // namespace

bool confines(const Fields& fields) {
  bool any = false;
  fields.forEach([&](const auto& field) { any |= field.confines(); });
  return any;
}

void adaptTo(Fields& fields, Target target) {
  fields.forEach([&](auto& field) {
    if constexpr (requires { field.adaptTo(target); })
      field.adaptTo(target);
  });
}

void forEachOrigin(Fields& fields, const std::function<void(Origin&)>& visit) {
  fields.forEach(OriginFinder(visit));
}

} // namespace ral
