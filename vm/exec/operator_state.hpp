// What an operator remembers from one run to the next: a flip-flop's count, the names that `glob` has left, the
// position of `each` in an array. A spawned thread has its own. The main thread, Coro's threads and a host's calls
// share one, since they take up where another has left off.
#pragma once

#include "vm/object/array.hpp"
#include "vm/object/scalar.hpp"

namespace skein {

// The running thread's version of an operator's hidden variable. It starts undefined.
Scalar& operator_state(Scalar& shared);

std::uint32_t each_position(Array& array);
void set_each_position(Array& array, std::uint32_t position);
void reset_each_in_all_threads(Array& array);

}  // namespace skein
