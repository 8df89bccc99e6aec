#pragma once

#include <functional>
#include <pthread.h>

namespace ral {

/// Runs `work` on a new thread that blocks every signal and that nobody joins. False if there can
/// be no more threads.
bool startThread(std::function<void()> work);

/// From Linux 6.12, the scheduler then runs this thread sooner when it wakes, and for no greater a
/// share of the time.
void askForShortTurns();

} // namespace ral
