// Variables that outlast a call: those that are declared with `state`, and those that an operator hides.
#include "vm/exec/host.hpp"
#include "vm/exec/operator_state.hpp"
#include "vm/ops/handler.hpp"

namespace skein::op {
namespace {

// Held while an initialiser runs. One that dies has had its one run, as in perl. One that is cancelled has not.
class Initialization final : public Object {
 public:
  explicit Initialization(Scalar& is_done)
      : is_done_(is_done), claim_(machine().host.begin_once(Value::reference(is_done))) {}

 private:
  void dispose() override {
    if (!heap().is_tearing_down() && thread_->cancellations == cancellations_) is_done_->set(1);
    delete this;
  }

  const Ref<Scalar> is_done_;
  const Ref<Object> claim_;
  const Ref<ThreadVariables> thread_ = thread_variables();
  const std::uint32_t cancellations_ = thread_->cancellations;
};

}  // namespace

const Op* own_state(const Op* op, Frame& frame) { return put(op, frame, alias(operator_state(box(frame[op->b])))); }

// An initialiser that comes back to its own declaration goes on with the variable as it is.
const Op* begin_once(const Op* op, Frame& frame) {
  const Ref<Scalar> is_done = box(frame[op->b]);
  if (!machine().host.await_once(Value::reference(*is_done)) || is_done->value.is_defined()) return op + op->d;
  return put(op, frame, Value::object(make<Initialization>(*is_done)));
}

}  // namespace skein::op
