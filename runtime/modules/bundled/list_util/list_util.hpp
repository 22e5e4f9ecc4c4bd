// The parts of List::Util's compiled half, which also holds the natives of Scalar::Util and Sub::Util.
#pragma once

#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"

namespace skein::list_util {

void define_folds(Package& package);       // sum, max and the like.
void define_blocks(Package& package);      // first, any, reduce and the like.
void define_pairs(Package& package);       // pairs, pairmap and the like.
void define_selections(Package& package);  // uniq, shuffle, head, zip and the like.

// The block that is the first argument of a call.
Ref<Code> block_argument(const Call& call);

// `local ($a, $b)`, in the caller's package.
struct LocalPair {
  LocalScalar a{current_site().package->glob("a")};
  LocalScalar b{current_site().package->glob("b")};
};

// For a function that gives, in scalar context, how many results it has.
inline void count_unless_list(Call& call, std::size_t values_per_result = 1) {
  if (!call.wants_list()) call.results = {call.results.size() / values_per_result};
}

}  // namespace skein::list_util
