// The run loop of --runops=trace, which prints each op before it runs.
#include <cstdio>

#include "runtime/loops/loops.hpp"
#include "vm/bytecode/dump.hpp"
#include "vm/exec/frame.hpp"

namespace skein {
namespace {

class TraceLoop final : public RunLoop {
  void before_op(Frame& frame) override {
    const Site& site = frame.site();
    std::fprintf(
        stderr, "thread %u %s:%u %s\n", heap().running_thread, site.file->data(), site.line,
        dump_op(frame.body, *frame.pc, [&](Operand operand) -> const Value& { return frame[operand]; }).c_str());
  }
};

}  // namespace

std::unique_ptr<RunLoop> make_trace_loop() { return std::make_unique<TraceLoop>(); }

}  // namespace skein
