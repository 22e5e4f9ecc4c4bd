// The last pass over a body's ops. specializations.hpp has what it chooses from.
#pragma once

#include "vm/bytecode/body.hpp"

namespace skein {

// Gives each op its entry in the standard loop. No body can run before that.
void specialize(Body& body);

}  // namespace skein
