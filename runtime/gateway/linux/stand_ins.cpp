#include "runtime/gateway/linux/stand_ins.h"

#include "runtime/linux/system/sandbox_network.h"

namespace ral::gateway {
namespace {

constexpr std::uint32_t mostNames = 16384;

} // namespace

IpAddress StandIns::addressOf(const std::string& name) {
  if (const auto known = addresses_.find(name); known != addresses_.end())
    return known->second;
  const IpAddress address = IpAddress::v4(sandboxAddress + 1 + given_++ % mostNames);
  addresses_.erase(std::exchange(names_[address], name));
  return addresses_[name] = address;
}

const std::string* StandIns::nameOf(const IpAddress& address) const {
  const auto known = names_.find(address);
  return known == names_.end() ? nullptr : &known->second;
}

} // namespace ral::gateway
