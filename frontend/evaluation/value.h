#pragma once

#include "frontend/reporter.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <deque>
#include <map>
#include <variant>

namespace ral {

struct Value;

/// What an error left behind. Whatever meets it says nothing more.
struct Invalid {};
struct Unit {};

struct Text {
  std::string_view text;
  bool number = false; ///< A bare word that ral reads as a number.
};

struct Tagged {
  std::string_view name;
  const Value* payload = nullptr;
};

/// Spreads share the lists they name, so that doubling a list costs nothing until it is refused.
struct List {
  struct Item {
    const Value* value;
    bool spread; ///< `value` is a list that is not empty.
  };
  std::vector<Item> items;

  void forEach(llvm::function_ref<void(const Value&)> visit) const;
};

struct Record {
  struct Field {
    Extent key;
    const Value* value;
  };
  std::map<std::string_view, Field> fields;
};

/// What a value amounts to with its spreads written out.
struct Size {
  std::size_t entries = 0;
  std::size_t textBytes = 0;
};

struct Value {
  Extent extent; ///< Where it was written, which is not where a binding is read.
  Size size;
  std::variant<Invalid, Unit, Text, Tagged, List, Record> content;

  template <typename Kind>
  const Kind* as() const {
    return std::get_if<Kind>(&content);
  }
};

inline const Value invalidValue{};

/// Owns a profile's values. They form chains as long as the file, too long to free by recursion.
struct ValueStore {
  std::deque<Value> values;
  std::deque<std::string> texts;
};

/// Reports that `value` is not `expected`, unless its error has been reported already.
void reportWrongType(const Value& value, Extent where, std::string_view expected,
                     Reporter& reporter, std::string help = {});

/// Reports a number where text is needed.
void reportNumber(const Value& value, Reporter& reporter);

} // namespace ral
