// This folder is the far end of `skein --attach`. It is a chore of the scheduler's, so it has no thread, sees all in
// order, and is not kept out by a busy loop.
//
// Each connection carries one request, which the client ends by shutting down its side, and one reply. To close it
// before then abandons the request. commands.hpp lists them.
#pragma once

#include <string>

namespace skein {

class Scheduler;

namespace inspect {

// Gives what went wrong, or nothing.
std::string listen(Scheduler& scheduler);
// For a scheduler on a further OS thread: the same, if the process's first one listens.
void listen_too(Scheduler& scheduler);

}  // namespace inspect
}  // namespace skein
