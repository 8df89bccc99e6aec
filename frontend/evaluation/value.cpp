#include "frontend/evaluation/value.h"

namespace ral {
namespace {

std::string describe(const Value& value) {
  if (const auto* text = value.as<Text>())
    return (text->number ? "the number " : "the text ") + excerpt(text->text);
  if (const auto* tag = value.as<Tagged>())
    return "the tag " + excerpt("`" + std::string(tag->name));
  if (value.as<Unit>() != nullptr)
    return "()";
  return value.as<List>() != nullptr ? "a list" : "a record";
}

} // namespace

void List::forEach(llvm::function_ref<void(const Value&)> visit) const {
  std::vector<Item> pending(items.rbegin(), items.rend());
  while (!pending.empty()) {
    const Item item = pending.back();
    pending.pop_back();
    if (item.spread) {
      const std::vector<Item>& inner = item.value->as<List>()->items;
      pending.insert(pending.end(), inner.rbegin(), inner.rend());
    } else {
      visit(*item.value);
    }
  }
}

void reportWrongType(const Value& value, Extent where, std::string_view expected,
                     Reporter& reporter, std::string help) {
  if (value.as<Invalid>() == nullptr)
    reporter.error(Code::WrongType, where,
                   "expected " + std::string(expected) + ", found " + describe(value),
                   std::move(help));
}

void reportNumber(const Value& value, Reporter& reporter) {
  const std::string quoted = excerpt(value.as<Text>()->text);
  reporter.error(Code::UnquotedNumber, value.extent, quoted + " reads as a number, not as text",
                 "quote it", quoted);
}

} // namespace ral
