#include "vm/exec/prompt.hpp"

#include "vm/exec/callback.hpp"
#include "vm/exec/chain_copy.hpp"
#include "vm/exec/chain_walk.hpp"
#include "vm/exec/host.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace {

bool is_native_code_before(const Prompt& prompt) {
  for (const Continuation& link : chain_from(current_continuation(), Links::Known)) {
    if (&link == &prompt) return false;
    if (link.waits_on_stack()) break;
  }
  return true;
}

}  // namespace

void Prompt::enter(Ref<Continuation> call) {
  call->set_back(*this);
  set_back(thread_state().interpreter->go_to(std::move(call)));
  open(thread_state().saves);
}

void Prompt::slip_under(Frame& running) {
  set_back(running.caller());
  running.set_back(*this);
  Saved** place = &thread_state().saves;
  while (*place && (*place)->owner == &running) place = &(*place)->older;
  open(*place);
}

Suspension::Suspension(Prompt& prompt)
    : top_(thread_state().interpreter->go_to(std::move(prompt.back_))),
      prompt_(&prompt),
      saves_(SuspendedSaves::take_through(prompt.extent())) {}

void Suspension::splice() {
  if (thread_state().is_nested && !machine().host.can_leave_stack())
    for (const Continuation& link : chain_from(top_.get(), Links::Known))
      if (link.waits_on_stack()) fail("Can't resume C++ code from a scheduling policy");
  std::exchange(prompt_, nullptr)->back_ = thread_state().interpreter->go_to(std::move(top_));
  saves_.put_back();
}

void Suspension::resume(Values results) {
  Continuation& waiting = *top_;
  splice();
  waiting.setr(results);
}

void Suspension::unwind() {
  PendingUnwind cancellation = prompt_->cancellation();
  splice();
  begin_unwind(std::move(cancellation));
}

void Suspension::discard() {
  prompt_ = nullptr;
  for (Ref<Continuation> link = std::move(top_); link;) std::exchange(link, link->known_back())->set_back(nullptr);
  saves_.discard();
}

bool Suspension::needs_unwinding() const {
  for (Continuation* link = top_.get(); link != prompt_; link = link->known_back())
    if (const auto* inner = as_frame(link) ? nullptr : dynamic_cast<Prompt*>(link);
        inner ? inner->needs_unwinding() : !as_frame(link))
      return true;
  for (Saved* record = saves_.oldest(); record; record = record->older)
    if (!record->enclosure() && (!record->op || record->op->code != OpCode::local_for_loop)) return true;
  return false;
}

Suspension Suspension::copy(std::string& obstacle) const {
  ChainCopy chain(*top_, saves_);
  Suspension twin;
  obstacle = std::move(chain.obstacle);
  twin.top_ = std::move(chain.top);
  twin.prompt_ = static_cast<Prompt*>(chain.last);
  twin.saves_ = std::move(chain.saves);
  return twin;
}

void transfer_under_native_code(Call& call, const Prompt* left, const std::function<void()>& action) {
  if (machine().host.can_leave_stack()) {
    call.results = continue_on_fresh_stack(action);
    return;
  }
  if (left && is_native_code_before(*left)) fail("Can't suspend from under C++ code in a scheduling policy");
  action();
  call.note_transfer();
}

}  // namespace skein
