// PSGI's side of a response: the array that an application gives, and the responder and writer of a delayed one.
#pragma once

#include "runtime/psgi/job.hpp"
#include "vm/exec/continuation.hpp"

namespace skein::psgi {

// Takes [STATUS, HEADERS, BODY]. If the body is a handle, it gives the call that will read it.
Ref<Continuation> answer(Job& job, const Value& reply);

// Sends what the client will take. False if so much is left that the running thread is to park until it takes more.
bool deliver(Job& job);
inline constexpr Awaited a_slow_client{"io", "a client to read its response", Awaited::Source::World};

// The sub that a delayed response is called with.
Value make_responder(Job& job);
// Whether the running machine holds the responder or the writer of a response that is not finished.
bool holds_open_responses();

void define_writer();

}  // namespace skein::psgi
