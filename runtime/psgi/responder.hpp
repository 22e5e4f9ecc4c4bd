// PSGI's side of a response: the array that an application gives, and the responder and writer of a delayed one.
#pragma once

#include "runtime/psgi/response.hpp"
#include "vm/exec/continuation.hpp"

namespace skein::psgi {

// Takes [STATUS, HEADERS, BODY]. If the body is a handle, it gives the call that will read it.
Ref<Continuation> answer(Response& response, const Value& reply);

// The sub that a delayed response is called with.
Value make_responder(Response& response);

void define_writer();

}  // namespace skein::psgi
