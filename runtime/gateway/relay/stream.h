#pragma once

#include "runtime/gateway/relay/mover.h"

namespace ral::gateway {

/// What all the streams of a gateway share.
struct Haulage {
  std::unique_ptr<Mover> mover;
  std::size_t backlog = 0;      ///< Bytes that have been read, and that wait for a slow receiver.
  std::uint64_t deliveries = 0; ///< Grows whenever some stream gets further.
};

/// One direction of a connection. It reads no more while its receiver has bytes yet to take.
class Stream {
public:
  enum class State : std::uint8_t {
    Open,
    Ended,     ///< The receiver has been given everything, and told of the end.
    Broken,    ///< The sender failed.
    Unwelcome, ///< The receiver failed.
  };

  /// `counter` grows by each byte that is carried.
  Stream(Haulage& haulage, const Socket& from, const Socket& to, std::uint64_t& counter)
      : haulage_(haulage), from_(from), to_(to), counter_(counter) {}
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream() { haulage_.backlog -= waiting_.size(); }

  State state() const { return state_; }
  /// Adds bytes that were read from the sender in some other way.
  void insert(std::string_view bytes);
  /// Offers the receiver what is waiting. True if none is left.
  bool flush();
  /// True if it stopped only to let other connections have their turn.
  bool pump();

private:
  Haulage& haulage_;
  const Socket& from_;
  const Socket& to_;
  std::uint64_t& counter_;
  std::string waiting_;
  std::size_t delivered_ = 0; ///< Of `waiting_`.
  State state_ = State::Open;
};

} // namespace ral::gateway
