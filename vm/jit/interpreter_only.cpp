// In place of the rest of this folder, on a processor that it has no code for. No op is ever routed to native code.
#include "vm/ops/specialize.hpp"
#include "vm/ops/tier.hpp"

namespace skein::jit {

void prepare() {}
void take_sample(const Op* /*op*/, Body& /*body*/) {}
void observe(const Op* /*op*/, Frame& frame) { route(frame.body.ops[0], frame.body, Route::Interpreted); }
op::Next run(const Op* op, Frame& frame) { return {op, frame}; }

}  // namespace skein::jit
