#include "lowering/windows/plan/ledger.h"

#include "ir/base/wire.h"

namespace ral::windows {
namespace {

struct Entry {
  Stamp stamp;
  bool complete = false;
};

struct Stored {
  std::vector<Entry> stamps, labels, seals;
  std::vector<std::string> containers;
};

template <class Wire>
void transfer(Wire& wire, Entry& entry) {
  wire.bounded(entry.stamp.kind, StampKind::Examine);
  wire(entry.stamp.path, entry.stamp.folder, entry.complete);
}

template <class Wire>
void transfer(Wire& wire, Stored& stored) {
  wire(stored.stamps, stored.labels, stored.containers);
  if constexpr (std::is_same_v<Wire, WireReader>)
    if (wire.atEnd()) // Release 0.1 made no seals.
      return;
  wire(stored.seals);
}

} // namespace

std::string encodeLedger(const Ledger& ledger) {
  Stored stored{.containers = {ledger.containers.begin(), ledger.containers.end()}};
  for (const auto& [stamp, complete] : ledger.stamps)
    stored.stamps.push_back({stamp, complete});
  for (const auto& [path, complete] : ledger.labels)
    stored.labels.push_back({{path}, complete});
  for (const auto& [path, complete] : ledger.seals)
    stored.seals.push_back({{path}, complete});
  return toWire(stored);
}

Ledger decodeLedger(std::string_view bytes) {
  Stored stored;
  try {
    stored = fromWire<Stored>(bytes);
  } catch (const Error&) {
    return {};
  }
  Ledger ledger{.containers = {stored.containers.begin(), stored.containers.end()}};
  for (const Entry& entry : stored.stamps)
    ledger.stamps.emplace(entry.stamp, entry.complete);
  for (const Entry& entry : stored.labels)
    ledger.labels.emplace(entry.stamp.path, entry.complete);
  for (const Entry& entry : stored.seals)
    ledger.seals.emplace(entry.stamp.path, entry.complete);
  return ledger;
}

} // namespace ral::windows
