#pragma once

#include "runtime/linux/messages/spawn_order.h"
#include "runtime/linux/outside/terminal.h"
#include "runtime/linux/system/pseudo_terminal.h"

#include <array>
#include <poll.h>
#include <termios.h>

namespace ral {

/// Gives a command in a named sandbox a pseudo-terminal in place of its caller's terminal. That
/// sandbox is in another session, so job control would not hold there: a process that the command
/// left behind could go on reading what the user types.
class TerminalRelay {
public:
  using Watches = std::array<pollfd, 2>;

  /// Replaces those of `descriptors` that are the same terminal as `stream`, and tells `order`.
  TerminalRelay(int stream, std::vector<int>& descriptors, SpawnOrder& order);
  TerminalRelay(const TerminalRelay&) = delete;
  TerminalRelay& operator=(const TerminalRelay&) = delete;
  ~TerminalRelay() { giveBack(); }

  /// The command has started. `master`, unless it is empty, is that of the terminal that it got.
  void begin(Descriptor master);
  Watches watches() const;
  void attend(const Watches& polled);
  void resize() const { copyTerminalSize(output_.get(), inner_.master.get()); }

  void noteAsked() { terminal_.noteAsked(); }
  /// Starts passing the keys on, if the command should have them and this job is in the foreground.
  bool take();
  bool hasKeys() const { return saved_.has_value(); }
  void giveBack();
  /// Shows the rest of the output. If processes have kept the terminal, a child goes on with that.
  void finish();

private:
  bool mayTake() const;
  void readKeys();
  /// False if there was none. Closes the master once there can be no more.
  bool showOutput();

  Terminal terminal_;
  Descriptor output_;
  int input_ = -1;
  bool controls_; ///< It is this process's controlling terminal.
  bool sharesScreen_ = false;
  PseudoTerminal inner_;
  std::optional<termios> saved_;
  std::string keys_; ///< Read, and not yet passed on.
};

} // namespace ral
