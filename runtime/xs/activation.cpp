#include "runtime/xs/activation.hpp"

#include <bit>
#include <cerrno>

#include "runtime/os/locale.hpp"
#include "runtime/xs/module.hpp"
#include "runtime/xs/turns.hpp"
#include "vm/exec/chain_walk.hpp"
#include "vm/object/errors.hpp"

namespace skein::xs {
namespace {

using Reason = PendingUnwind::Reason;

struct ThreadActivations : Object {
  Chain<Activation> all;
};

}  // namespace

struct Activation::MoreRoom : Extra {
  std::vector<skein_stack> outer_stacks;
  std::vector<std::unique_ptr<SV*[]>> stack_blocks;  // Outgrown ones stay, as C may point into them.
  std::vector<I32> marks;
};

Activation::Activation(Want want, Code* xsub)
    : instance(xs::instance()), sub(xsub), number(++instance.calls), caller_(current_continuation()) {
  std::fill_n(slots_.begin(), 4, instance.immortals[Instance::Undef].get());  // Modules read absent arguments.
  stack = {slots_.data(), slots_.data(), slots_.data() + first_stack_size, 0};
  mark = first_mark_ = marks_.data();
  marks_end = mark + marks_.size();
  *mark = 0;
  landing = nullptr;
  fields.count = 0;
  gimme = want == Want::List ? G_LIST : want == Want::Scalar ? G_SCALAR : G_VOID;
  of_this_thread().push_back(*this);
}

Activation::~Activation() {
  if (claimed_turn) claimed_turn->release();
  machine().foreign_call = nullptr;
}

Activation* Activation::if_in_c() {
  Activation* activation = running_heap ? last() : nullptr;
  return activation && activation->caller_ == current_continuation() ? activation : nullptr;
}

Chain<Activation>& Activation::of_this_thread() { return thread_state().own<ThreadActivations>().all; }

void Activation::leave_c() {
  thread_state().os_error = errno;
  if (std::exchange(has_own_locale_, false)) ::uselocale(LC_GLOBAL_LOCALE);
  if (module && module->has_cursors()) module->note_cursors(*this);
}

void Activation::return_to_c() {
  resume();
  if (module && module->has_cursors()) module->restore_cursors();
  if (const locale_t locale = locale_for_modules()) has_own_locale_ = ::uselocale(locale);
  errno = thread_state().os_error;
}

bool Activation::finish(bool has_returned) {
  if (has_returned) caught_ = {};
  const auto tidy = [&] {
    restore_to(0);
    before_api_call();
    settle();
  };
  if (save_count_ > 0 || !unsettled_.empty() || skein_has_changed_field(&fields))
    while (!survives(tidy)) {}
  for (const Annex& annex : unterminated_)
    if (annex.owner) annex.end_string();
  leave_c();
  for (SV* sv : mortals_)
    if (sv) release(sv);
  instance.revive_immortals();
  release_signals();
  PendingUnwind& ending = has_deferred_unwind() ? deferred_ : caught_;
  if (ending.reason == Reason::None) return true;
  thread_variables().unwind = std::move(ending);
  return false;
}

void Activation::release_signals() {
  for (; held_signals; held_signals &= held_signals - 1) {
    Thread::current().send_signal(std::countr_zero(held_signals) + 1);
    machine().request_async_check();
  }
}

// Only a failure can be caught, so nothing replaces any other kind.
void Activation::catch_unwind() {
  if (thread_variables().unwind.reason != Reason::Failure) defer_unwind();
  caught_ = std::exchange(thread_variables().unwind, {});
}

void Activation::defer_unwind() {
  PendingUnwind unwind = std::exchange(thread_variables().unwind, {});
  if (unwind.reason != Reason::None && (deferred_.reason == Reason::None || deferred_.reason == Reason::Failure))
    deferred_ = std::move(unwind);
}

void Activation::catch_exception(const std::exception_ptr& thrown) {
  const std::string message = describe_exception(thrown);
  completes([&] { fail(message); });
  catch_unwind();
}

void Activation::rethrow() {
  thread_variables().unwind = std::exchange(caught_, {});
  throw Unwinding{};
}

void Activation::grow_stack(std::size_t more) {
  const std::size_t used = stack.sp - stack.base, old_size = stack.max - stack.base;
  if (more > max_elements - used) fail("Out of memory during stack extend");
  const std::size_t size = std::max(used + more, 2 * old_size);
  SV** block =
      extra<MoreRoom>().stack_blocks.emplace_back(std::make_unique_for_overwrite<SV*[]>(size + stack_margin)).get();
  std::copy(stack.base, stack.max + stack_margin, block);
  stack = {block + used, block, block + size, stack.multicall_gimme};
}

void Activation::grow_marks() {
  const std::size_t depth = mark - first_mark_;
  std::vector<I32> grown(first_mark_, marks_end);
  grown.resize(2 * grown.size());
  const std::span kept = extra<MoreRoom>().marks = std::move(grown);
  first_mark_ = kept.data();
  mark = first_mark_ + depth;
  marks_end = first_mark_ + kept.size();
}

I32 Activation::pop_mark() { return mark > first_mark_ ? *mark-- : static_cast<I32>(stack.sp - stack.base); }

void Activation::push_stack() {
  SV** block =
      extra<MoreRoom>().stack_blocks.emplace_back(std::make_unique<SV*[]>(first_stack_size + stack_margin)).get();
  *block = instance.immortals[Instance::Undef].get();
  extra<MoreRoom>().outer_stacks.push_back(std::exchange(stack, {block, block, block + first_stack_size, 0}));
}

void Activation::pop_stack() {
  auto& room = extra<MoreRoom>();
  if (room.outer_stacks.empty()) fail("panic: POPSTACK");
  if (stack.base == room.stack_blocks.back().get()) room.stack_blocks.pop_back();
  stack = room.outer_stacks.back();
  room.outer_stacks.pop_back();
}

void Activation::free_mortals() {
  while (mortals_.size() > mortal_floor_)
    if (SV* sv = take_last_mortal()) release(sv);
  destroy_released();
}

void Activation::leave_scope() {
  if (scopes_.empty()) fail("A compiled module cannot LEAVE the scope of the Perl code that has called it");
  const Scope scope = scopes_.back();
  scopes_.pop_back();
  mortal_floor_ = scope.mortal_floor;
  restore_to(scope.save_count);
  destroy_released();
}

void Activation::save(Ref<Saved> record) {
  record->older = std::exchange(thread_state().saves, record.get());
  record.leak_counted();
  ++save_count_;
}

void Activation::restore_to(std::size_t count) {
  while (save_count_ > count) {
    --save_count_;
    const auto record = Ref<Saved>::adopt(thread_state().saves);
    thread_state().saves = record->older;
    record->restore();
  }
}

Annex& Activation::settle_later(Referent& changed) {
  Annex& annex = annex_of(changed);
  annex.Link<Annex>::unlink();
  unsettled_.push_back(annex);
  return annex;
}

void Activation::end_string_later(Scalar& shortened) {
  Annex& annex = annex_of(shortened);
  annex.Link<Unterminated>::unlink();
  unterminated_.push_back(annex);
}

void Activation::settle_all() {
  while (!unsettled_.empty()) {
    const Ref<Annex> annex = unsettled_.front();
    unsettled_.pop_front();
    if (annex->owner) annex->settle();
    resume();
  }
}

}  // namespace skein::xs
