#pragma once

#include "ir/base/wire.h"
#include "runtime/posix/descriptor.h"

#include <span>

namespace ral {

/// One end of a socket pair that carries whole values, and descriptors along with them.
class Channel {
public:
  static constexpr std::size_t mostDescriptors = 253; ///< With one value: the kernel's limit.

  Channel() = default;
  explicit Channel(Descriptor socket) : socket_(std::move(socket)) {}
  static std::pair<Channel, Channel> pair();

  int fd() const { return socket_.get(); }
  explicit operator bool() const { return static_cast<bool>(socket_); }
  void close() { socket_.close(); }

  /// False if the other end has gone.
  template <class Value>
  bool send(const Value& value, std::span<const int> descriptors = {}) const {
    return sendBytes(toWire(value), descriptors);
  }

  /// Passes `descriptor` along unless it is empty.
  template <class Value>
  bool send(const Value& value, const Descriptor& descriptor) const {
    const int number = descriptor.get();
    return send(value, std::span(&number, descriptor ? 1 : 0));
  }

  /// Waits for a value. Nothing if the other end has gone.
  template <class Value>
  std::optional<Value> receive(std::vector<Descriptor>* descriptors = nullptr) const {
    const std::optional<std::string> bytes = receiveBytes(descriptors);
    return bytes ? std::optional(fromWire<Value>(*bytes)) : std::nullopt;
  }

private:
  bool sendBytes(const std::string& body, std::span<const int> descriptors) const;
  std::optional<std::string> receiveBytes(std::vector<Descriptor>* descriptors) const;
  bool receiveExactly(char* bytes, std::size_t count) const;

  Descriptor socket_;
};

} // namespace ral
