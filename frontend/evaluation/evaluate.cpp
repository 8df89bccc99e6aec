#include "frontend/evaluation/evaluate.h"

#include "frontend/evaluation/strings.h"
#include "frontend/limits.h"
#include "frontend/syntax/scanner.h"
#include "frontend/syntax/syntax_tree.h"
#include "ir/policy/spelling.h"

#include <algorithm>

namespace ral {
namespace {

/// An entry of a list or a record, evaluated.
struct Entry {
  const SyntaxTree::Entry* node;
  const Value* value;

  bool spreads() const { return node->spread != nullptr; }
  bool hasKey() const { return node->field != nullptr; }
};

class Evaluator {
public:
  Evaluator(ValueStore& store, Reporter& reporter)
      : store_(store), reporter_(reporter), tree_(reporter), bindings_(reporter) {}

  const Value& script() {
    const auto& statements = tree_.statements();
    if (statements.empty())
      reporter_.fatal(Code::EmptyProfile, {}, "this profile is empty",
                      "a profile that sets nothing is 'return ()'");
    const Value* result = nullptr;
    for (const SyntaxTree::Statement* node : statements)
      result = &statement(*node, node == statements.back());
    return *result;
  }

private:
  const Value& statement(const SyntaxTree::Statement& node, bool last) {
    const Value& value = expression(node.body);
    const Token& first = tree_.token(node.start);
    if (node.name != nullptr)
      bindings_.bind(textOf(node.name), value);
    if (value.as<Invalid>() != nullptr)
      return value;
    if (first.kind == TokenKind::Word)
      reportRunsCode(first.extent, "a command", reporter_);
    else if (last && node.name != nullptr)
      reporter_.error(Code::MisplacedResult, first.extent, "the last statement is not a record",
                      "end the profile with 'return [...]'");
    else if (!last && node.name == nullptr)
      reporter_.error(Code::MisplacedResult, first.extent,
                      "only the last statement is the profile, so this one would be ignored",
                      "bind it with 'let', or move its fields into the last record");
    else
      return value;
    return invalidValue;
  }

  const Value& expression(const SyntaxTree::Expression* node) {
    if (node == nullptr || node->exception)
      return invalidValue;
    const Extent extent = tree_.extentOf(*node);
    const std::string_view first = textOf(node->start);
    switch (tree_.token(node->start).kind) {
    case TokenKind::Word:
      return text(extent, {first, isNumber(first)});
    case TokenKind::Literal:
      return text(extent, {literalText(first)});
    case TokenKind::Quoted:
      return quoted(extent);
    case TokenKind::Unit:
      return make({extent, {}, Unit{}});
    case TokenKind::Tag:
      return tagged(extent, first.substr(1), node->payload);
    case TokenKind::Variable:
      return variable(*node);
    case TokenKind::Open:
      return collection(*node->brackets, extent);
    default:
      return invalidValue;
    }
  }

  const Value& text(Extent extent, Text text) {
    return make({extent, {0, text.text.size()}, text});
  }

  const Value& quoted(Extent extent) {
    std::optional<std::string> expanded = expandQuoted(extent, bindings_, quotedBytes_, reporter_);
    if (!expanded)
      return invalidValue;
    return text(extent, {store_.texts.emplace_back(std::move(*expanded))});
  }

  const Value& tagged(Extent extent, std::string_view name, const SyntaxTree::Expression* node) {
    const Value* payload = node != nullptr ? &expression(node) : nullptr;
    Size size = payload != nullptr ? payload->size : Size{};
    size.textBytes += name.size();
    return make({extent, size, Tagged{name, payload}});
  }

  const Value& variable(const SyntaxTree::Expression& node) {
    const llvm::StringRef name = llvm::StringRef(textOf(node.start)).trim("$()");
    const Value* value = &bindings_.read(name, tree_.token(node.start).extent);
    if (node.path == nullptr)
      return *value;
    if (node.path->exception)
      return invalidValue;
    for (const antlr4::Token* field : node.path->fields)
      value = &bindings_.readField(*value, keyText(field), tree_.token(field).extent);
    return *value;
  }

  const Value& collection(const SyntaxTree::Collection& node, Extent extent) {
    if (node.emptyMap != nullptr && !node.exception)
      reporter_.error(Code::MapLiteral, extent, "[:] is a map, and a profile takes records",
                      "write a record such as [read: []]; a profile that sets nothing is "
                      "'return ()'");
    std::vector<Entry> entries;
    entries.reserve(node.entries.size());
    for (const SyntaxTree::Entry* entry : node.entries) {
      const auto* body = entry->field != nullptr ? entry->field : entry->head;
      entries.push_back({entry, &expression(body != nullptr ? body : entry->spread)});
    }
    if (node.exception || node.emptyMap != nullptr)
      return invalidValue;
    const auto decides = std::ranges::find_if(entries, [](const Entry& entry) {
      return entry.hasKey() || entry.value->as<Invalid>() == nullptr;
    });
    if (decides == entries.end())
      return entries.empty() ? list(entries, extent) : invalidValue;
    const bool isRecord =
        decides->hasKey() || (decides->spreads() && decides->value->as<Record>() != nullptr);
    return isRecord ? record(entries, extent) : list(entries, extent);
  }

  const Value& list(const std::vector<Entry>& entries, Extent extent) {
    List list;
    Size size;
    for (const Entry& entry : entries) {
      const Extent where = tree_.extentOf(*entry.node);
      const auto* spread = entry.spreads() ? entry.value->as<List>() : nullptr;
      if (entry.hasKey())
        reporter_.error(Code::WrongType, where, "expected a list's entry, found a field",
                        "the first entry has no key, which makes this a list");
      else if (entry.spreads() && spread == nullptr)
        reportWrongType(*entry.value, where, "a list to spread", reporter_);
      else if (spread == nullptr)
        list.items.push_back({entry.value, false});
      else if (spread->items.size() == 1) // Keeps a chain of sole spreads from being walked.
        list.items.push_back(spread->items.front());
      else if (!spread->items.empty())
        list.items.push_back({entry.value, true});
      size.entries += entry.spreads() ? 0 : 1;
      grow(size, *entry.value, where);
    }
    return make({extent, size, std::move(list)});
  }

  /// A field that is written out replaces a spread one, whichever comes first.
  const Value& record(const std::vector<Entry>& entries, Extent extent) {
    Record record;
    for (const Entry& entry : entries) {
      if (entry.hasKey())
        addField(record, *entry.node->head, *entry.value);
      else if (!entry.spreads())
        reportWrongType(*entry.value, tree_.extentOf(*entry.node), "'key: value'", reporter_);
    }
    Record spread;
    for (const Entry& entry : entries) {
      if (entry.spreads())
        spreadFields(spread, record, entry);
    }
    record.fields.merge(spread.fields);
    Size size;
    for (const auto& [name, field] : record.fields)
      grow(size, *field.value, field.key);
    return make({extent, size, std::move(record)});
  }

  void addField(Record& record, const SyntaxTree::Expression& key, const Value& value) {
    const Extent where = tree_.extentOf(key);
    const TokenKind kind = tree_.token(key.start).kind;
    if (key.exception || kind == TokenKind::Invalid)
      return;
    if (kind == TokenKind::Quoted) {
      const std::string_view name = reporter_.text({where.begin + 1, where.end - 1});
      return reporter_.error(Code::MapLiteral, where,
                             "a double-quoted key makes a map, and a profile takes records",
                             "write the key bare or in single quotes", spellWord(name));
    }
    if (kind != TokenKind::Word && kind != TokenKind::Literal)
      return reporter_.error(Code::SyntaxError, where, "a key is a bare or single-quoted word");
    const auto [first, added] = record.fields.insert({keyText(key.start), {where, &value}});
    if (!added)
      reporter_.error(Code::DuplicateField, where,
                      "the field " + excerpt(first->first) + " is already set on line " +
                          std::to_string(first->second.key.line),
                      "merge the two");
  }

  void spreadFields(Record& spread, const Record& written, const Entry& entry) {
    const Extent where = tree_.extentOf(*entry.node);
    const auto* source = entry.value->as<Record>();
    if (source == nullptr)
      return reportWrongType(*entry.value, where, "a record to spread", reporter_);
    limitEntries(copiedFields_ += source->fields.size(), where, reporter_);
    for (const auto& field : source->fields) {
      limitText(copiedKeyBytes_ += field.first.size(), where, reporter_);
      if (!written.fields.contains(field.first) && !spread.fields.insert(field).second)
        reporter_.error(Code::DuplicateField, where,
                        "an earlier spread also sets the field " + excerpt(field.first),
                        "set the field here, to say which value is meant");
    }
  }

  void grow(Size& size, const Value& part, Extent where) {
    limitEntries(size.entries += part.size.entries, where, reporter_);
    limitText(size.textBytes += part.size.textBytes, where, reporter_);
  }

  const Value& make(Value value) { return store_.values.emplace_back(std::move(value)); }

  std::string_view textOf(const antlr4::Token* token) const {
    return reporter_.text(tree_.token(token).extent);
  }

  std::string_view keyText(const antlr4::Token* token) const {
    return tree_.token(token).kind == TokenKind::Literal ? literalText(textOf(token))
                                                         : textOf(token);
  }

  ValueStore& store_;
  Reporter& reporter_;
  SyntaxTree tree_;
  Bindings bindings_;
  // Unlike lists, strings and records are copied, so the limits apply to the file's total.
  std::size_t quotedBytes_ = 0;
  std::size_t copiedFields_ = 0;
  std::size_t copiedKeyBytes_ = 0;
};

} // namespace

const Value& evaluate(ValueStore& store, Reporter& reporter) {
  return Evaluator(store, reporter).script();
}

} // namespace ral
