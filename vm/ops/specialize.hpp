// The last pass over a body's ops. specializations.hpp has what it chooses from.
#pragma once

#include "vm/bytecode/body.hpp"

namespace skein {

// Gives each op its entry in the standard loop. No body can run before that.
void specialize(Body& body);

// Where the standard loop sends an op: to its handler, to jit::observe first, or to native code.
enum class Route : std::uint8_t { Interpreted, Observed, Native };
void route(Op& op, const Body& body, Route way);

}  // namespace skein
