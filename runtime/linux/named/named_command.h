#pragma once

#include "runtime/linux/named/terminal_relay.h"

namespace ral {

/// Stands in for a command in a named sandbox, as `Monitor` does for one that has its own.
class NamedCommand {
public:
  /// `passed` are the descriptors that it gets besides the standard three.
  NamedCommand(Command command, const std::vector<int>& passed);

  /// False if the sandbox has gone, and it is certain that the command was not started.
  bool handTo(const Channel& spawner);
  /// Exits with the command's status, or dies by its signal. Should the sandbox end first,
  /// `keeper` says why.
  [[noreturn]] void follow(const Channel& keeper);

private:
  void obey(const Message& message, std::vector<Descriptor>& passed);
  void forward(Signal signal);
  void stopWithCommand(int number);
  bool lendTerminal();
  [[noreturn]] void end(int status, const std::string& cause = {});

  SpawnOrder order_;
  std::vector<int> descriptors_;
  std::optional<TerminalRelay> relay_;
  Channel channel_;
  bool started_ = false;
};

} // namespace ral
