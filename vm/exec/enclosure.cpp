#include "vm/exec/enclosure.hpp"

#include "vm/exec/callback.hpp"
#include "vm/exec/chain_copy.hpp"
#include "vm/exec/frame.hpp"
#include "vm/exec/host_call.hpp"
#include "vm/exec/machine.hpp"
#include "vm/exec/saved.hpp"
#include "vm/object/errors.hpp"

namespace skein {

class Enclosure::Extent final : public Saved {
 public:
  explicit Extent(Enclosure& whose) : owning(&whose) {}
  void restore() override {}
  Target target() const override { return {}; }
  Enclosure* enclosure() const override { return owning; }
  Ref<Saved> copy(ChainCopy& chain) const override {
    auto& twin = static_cast<Enclosure&>(*chain.top);
    twin.extent_ = make<Extent>(twin);
    twin.extent_->is_attached = false;
    return twin.extent_;
  }
  void swap_with_chain() override {
    is_attached = !is_attached;
    if (owning) is_attached ? owning->attach() : owning->detach();
  }

  Enclosure* owning;  // Null once it is gone.
  bool is_attached = true;
};

void Enclosure::enclose(Call& call, Code& block, Values arguments) {
  Ref<Continuation> top = pending_call(block, call.want, arguments);
  top->set_back(*this);
  open(thread_state().saves);
  delegate(call, std::move(top));
}

void Enclosure::open(Saved*& place) {
  extent_ = make<Extent>(*this);
  extent_->older = std::exchange(place, static_cast<Extent*>(Ref<Extent>(extent_).leak_counted()));
  attach();
}

const Saved& Enclosure::extent() const { return *extent_; }

void Enclosure::close() {
  const Ref<Extent> extent = std::move(extent_);
  if (!extent) return;
  extent->owning = nullptr;
  if (thread_state().saves != extent.get()) return;  // It was set aside with a chain that nobody resumed.
  thread_state().saves = Ref<Extent>::adopt(extent.get())->older;
  detach();
}

bool Enclosure::eval(Interpreter& interpreter) {
  close();
  return return_to_back(interpreter, results_);
}

Handler Enclosure::control(const PendingUnwind& jump) {
  return {.exists = jump.reason == PendingUnwind::Reason::Cancel && jump.payload.object_if<Enclosure>() == this};
}

void Enclosure::land(const Handler& /*handler*/) {
  thread_variables().unwind = {};
  was_cancelled_ = true;
}

void Enclosure::dispose() {
  if (extent_) extent_->owning = nullptr;
  delete this;
}

void begin_unwind(PendingUnwind unwind) {
  const Enclosure* target = unwind.payload.object_if<Enclosure>();
  for (Saved* record = thread_state().saves; record; record = record->older) {
    Enclosure* enclosure = record->enclosure();
    if (!enclosure) continue;
    if (enclosure == target) break;
    enclosure->on_doomed();
  }
  ++thread_variables().cancellations;
  thread_variables().unwind = std::move(unwind);
  throw Unwinding{};
}

bool would_cut_short(Continuation* top, const Continuation* end) {
  for (Continuation* link = top; link && link != end; link = link->known_back()) {
    if (const Frame* frame = as_frame(link); frame && frame->region().role == Region::Role::Require) return true;
    if (const auto* callback = dynamic_cast<Callback*>(link); callback && callback->is_cleanup) return true;
  }
  return false;
}

}  // namespace skein
