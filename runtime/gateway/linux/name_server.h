#pragma once

#include "runtime/gateway/gateway.h"
#include "runtime/gateway/linux/packet_socket.h"
#include "runtime/gateway/linux/stand_ins.h"
#include "runtime/gateway/protocols/dns.h"

#include <list>

namespace ral::gateway {

/// Answers the sandbox's DNS queries, to whichever server they are sent. It passes none on.
class NameServer : public Task {
public:
  NameServer(Gateway& gateway, StandIns& standIns, Descriptor socket);
  Progress step() override;

private:
  struct Question {
    Packet packet;
    dns::Query query;
    std::shared_ptr<const Lookup> lookup;
  };

  void hear(Question question);
  void answer(const Question& question, dns::Status status);
  void tallyRefusal(const std::string& name, std::uint16_t type);
  std::optional<std::string> stemOf(const std::string& name) const;
  bool isForProxy(const std::string& name) const;

  Gateway& gateway_;
  StandIns& standIns_;
  PacketSocket socket_;
  std::list<Question> waiting_;
};

} // namespace ral::gateway
