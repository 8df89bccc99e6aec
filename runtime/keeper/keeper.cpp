#include "runtime/keeper/keeper.h"

#include "runtime/keeper/description.h"
#include "runtime/keeper/named_sandbox.h"
#include "runtime/linux/named/way_in.h"

#include <charconv>
#include <chrono>
#include <csignal>
#include <cstring>
#include <list>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

namespace ral {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// For the first caller, who may have been killed. One that is merely slow starts another keeper.
constexpr auto firstWait = 2s;
constexpr std::size_t mostStrangers = 256;

std::chrono::milliseconds idleTime() {
  const char* text = std::getenv("RALRUN_IDLE_SECONDS");
  if (!text || *text == '\0')
    return 10min;
  int seconds = 0;
  const char* end = text + std::strlen(text);
  if (std::from_chars(text, end, seconds).ptr != end || seconds < 1 || seconds > 1'000'000)
    throw Error("RALRUN_IDLE_SECONDS must be a whole number from 1 to 1000000");
  return std::chrono::seconds(seconds);
}

struct Connection {
  enum class Stage : std::uint8_t { Connected, Challenged, Proven, Admitted };
  Channel channel;
  Stage stage = Stage::Connected;

  bool isStranger() const { return stage < Stage::Proven; }
  bool isAdmitted() const { return stage == Stage::Admitted; }
};

class Keeper {
public:
  explicit Keeper(Descriptor socket) : idle_(idleTime()) { listenOn(std::move(socket)); }

  void run() {
    for (std::vector<pollfd> polled; !ended_;) {
      polled = {{listener_.get(), POLLIN, 0}, {sandbox_ ? sandbox_->spawns().fd() : -1, 0, 0}};
      for (const Connection& caller : callers_)
        polled.push_back({caller.channel.fd(), POLLIN, 0});
      const auto wait = std::chrono::ceil<std::chrono::milliseconds>(nextLook_ - Clock::now());
      if (poll(polled.data(), polled.size(), static_cast<int>(std::max(wait, 0ms).count())) < 0)
        continue;
      if (polled[1].revents != 0)
        return explainEnd(sandbox_->causeOfEnd());
      auto event = polled.begin() + 2;
      for (Connection& caller : callers_)
        if ((event++)->revents != 0 && !ended_ && !attend(caller))
          dismiss(caller);
      callers_.remove_if([](const Connection& caller) { return !caller.channel; });
      if (polled[0].revents != 0)
        accept();
      if (!ended_ && (Clock::now() >= nextLook_ || (retired_ && !isInUse())))
        endIfUnused();
    }
  }

private:
  using Stage = Connection::Stage;

  void listenOn(Descriptor socket) {
    listener_ = std::move(socket);
    if (!listener_)
      return;
    check(fcntl(listener_.get(), F_SETFD, FD_CLOEXEC), "hide the sandbox's socket");
    check(fcntl(listener_.get(), F_SETFL, O_NONBLOCK), "listen for callers");
    check(listen(listener_.get(), SOMAXCONN), "listen for callers");
  }

  void accept() {
    Channel channel(Descriptor(accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)));
    if (!channel && errno != EAGAIN)
      usleep(10'000); // Out of descriptors, until a command ends.
    if (!channel || peerOf(channel) == 0)
      return;
    // One that is stopped half-way must not hold up the rest. It will ask again.
    const timeval patience{.tv_sec = 2};
    for (const int direction : {SO_SNDTIMEO, SO_RCVTIMEO})
      setsockopt(channel.fd(), SOL_SOCKET, direction, &patience, sizeof patience);
    if (std::ranges::count_if(callers_, &Connection::isStranger) >= std::ptrdiff_t{mostStrangers})
      callers_.erase(std::ranges::find_if(callers_, &Connection::isStranger));
    callers_.push_back({std::move(channel)});
  }

  void dismiss(Connection& caller) {
    if (caller.isAdmitted())
      lastUsed_ = Clock::now();
    caller.channel.close();
  }

  /// False once there is no more to say to `caller`.
  bool attend(Connection& caller) {
    const Channel& channel = caller.channel;
    if (caller.isStranger())
      return examine(caller);
    const std::optional<KeeperRequest> request = channel.receive<KeeperRequest>();
    if (!request)
      return false;
    if (request->kind == KeeperRequest::Kind::Admit)
      return !retired_ && admit(caller, *request);
    if (request->kind == KeeperRequest::Kind::Describe)
      return sandbox_ && channel.send(describe());
    explainEnd("the sandbox was stopped");
    end();
    return false;
  }

  bool examine(Connection& caller) const {
    Proof proof;
    if (!proof.receiveOn(caller.channel, MSG_DONTWAIT))
      return false;
    if (caller.stage == Stage::Connected) {
      caller.stage = Stage::Challenged;
      return secret_.answer(peerOf(caller.channel), proof).sendOn(caller.channel);
    }
    if (secret_.isShownBy(proof))
      caller.stage = Stage::Proven;
    else
      Proof().sendOn(caller.channel);
    return !caller.isStranger();
  }

  bool admit(Connection& caller, const KeeperRequest& request) {
    try {
      if (!sandbox_)
        sandbox_.emplace(request.terms, fromWire<GivenCommand>(request.given));
      lastUsed_ = Clock::now();
      const Verdict verdict{.text = toWire(sandbox_->admit(request))};
      const int spawner = sandbox_->spawns().fd();
      caller.stage = Stage::Admitted;
      return caller.channel.send(verdict, std::span(&spawner, 1));
    } catch (const Outdated& change) {
      caller.channel.send(Verdict{Verdict::Kind::Outdated, 0, retire(change)});
    } catch (const Error& error) {
      if (!sandbox_)
        end();
      caller.channel.send(Verdict{Verdict::Kind::Refused, error.exitStatus(), error.what()});
    }
    return false;
  }

  /// Frees the name. The commands that are running may finish, and until then the sandbox can be
  /// listed and stopped at another address. Returns what the user should know.
  std::string retire(const Outdated& change) {
    std::string note;
    const Terms& terms = sandbox_->terms();
    if (sandbox_->holdsProcesses())
      note = "ralrun: the sandbox '" + terms.name + "' starts afresh, without the processes that " +
             "it held: " + change.cause() + " has changed\n";
    retired_ = true;
    if (isInUse())
      listenOn(claimAddress(addressOf(terms.name, terms.project) + '/' + std::to_string(getpid())));
    else
      end();
    return note;
  }

  Description describe() {
    const bool busy = isInUse() || sandbox_->holdsProcesses();
    return {sandbox_->terms().name, sandbox_->terms().project, sandbox_->startedIn(),
            retired_ ? "outdated" : (busy ? "running" : "idle")};
  }

  bool isInUse() const {
    return std::ranges::any_of(
        callers_, [](const Connection& caller) { return caller.isAdmitted() && caller.channel; });
  }

  void endIfUnused() {
    const Clock::time_point now = Clock::now();
    nextLook_ = now + idle_ / 20;
    if (isInUse() || (sandbox_ && !retired_ && sandbox_->holdsProcesses()))
      lastUsed_ = now;
    else if (!sandbox_ || retired_ || now - lastUsed_ >= idle_)
      end();
  }

  void explainEnd(const std::string& cause) const {
    for (const Connection& caller : callers_)
      if (caller.isAdmitted())
        caller.channel.send(Verdict{Verdict::Kind::Ended, 0, cause});
  }

  /// The name is freed last, so that the next sandbox finds this one's ports free.
  void end() {
    sandbox_.reset();
    listener_.close();
    ended_ = true;
  }

  std::chrono::milliseconds idle_;
  Secret secret_;
  Descriptor listener_;
  std::list<Connection> callers_;
  std::optional<NamedSandbox> sandbox_;
  Clock::time_point lastUsed_;
  Clock::time_point nextLook_ = Clock::now() + firstWait;
  bool retired_ = false;
  bool ended_ = false;
};

/// Keeps nothing of the caller's that it could be waiting for, and is no descendant of it.
void leaveCaller(std::initializer_list<int> kept) {
  check(setsid(), "leave the caller's session");
  if (check(fork(), "start a process") > 0)
    _exit(0);
  closeAllExcept(kept);
  close_range(STDIN_FILENO, STDERR_FILENO, 0);
  for (int stream = 0; stream < 3; ++stream)
    check(open("/dev/null", O_RDWR), "open", "/dev/null");
  for (int number = 1; number < NSIG; ++number)
    signal(number, SIG_DFL);
  maskSignals(0);
}

} // namespace

void keepSandbox(Descriptor socket, Channel starter) {
  try {
    leaveCaller({socket.get(), starter.fd()});
    Keeper keeper(std::move(socket));
    starter.close();
    keeper.run();
  } catch (const Error& error) {
    starter.send(Message::failure(error));
  }
}

} // namespace ral
