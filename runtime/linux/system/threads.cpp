#include "runtime/linux/system/threads.h"

#include "runtime/linux/system/signals.h"

#include <memory>

namespace ral {
namespace {

using Work = std::function<void()>;

constexpr std::size_t stackSize = std::size_t{256} << 10U;

void* run(void* argument) {
  const std::unique_ptr<Work> work(static_cast<Work*>(argument));
  maskSignals(allSignals);
  (*work)();
  return nullptr;
}

} // namespace

bool startThread(Work work) {
  auto owned = std::make_unique<Work>(std::move(work));
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stackSize);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  pthread_t thread{};
  const bool started = pthread_create(&thread, &attributes, run, owned.get()) == 0;
  pthread_attr_destroy(&attributes);
  if (started)
    (void)owned.release();
  maskSignals(allSignals); // The C library has unblocked two of its own.
  return started;
}

} // namespace ral
