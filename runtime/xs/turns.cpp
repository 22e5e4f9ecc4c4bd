#include "runtime/xs/turns.hpp"

#include "vm/builtins/tied_variables.hpp"

namespace skein::xs {
namespace {

constexpr Awaited a_turn{"lock", "its turn at a compiled module's object"};
constexpr std::size_t arguments_looked_at = 4;

Turn* turn_of(const Referent* object) {
  const Annex* annex = object ? annex_if_any(*object) : nullptr;
  return annex ? annex->turn.get() : nullptr;
}

Turn* turn_for(const Activation& activation) {
  if (activation.turn) return activation.turn.get();
  for (const Value& argument : activation.arguments.first(std::min(activation.arguments.size(), arguments_looked_at)))
    if (Turn* turn = turn_of(object_behind(argument))) return turn;
  return nullptr;
}

std::uint64_t outermost_call() { return Activation::of_this_thread().front().number; }

}  // namespace

Referent* object_behind(const Value& slot) {
  const Value& value = peek(slot);
  if (!value.blessed()) return nullptr;
  const Value* tie = value.referent().has(Referent::Magical) ? tied_object_slot(value.referent()) : nullptr;
  return tie && peek(*tie).blessed() ? &peek(*tie).referent() : &value.referent();
}

void Turn::await(Activation& activation) {
  const Ref<Turn> turn = turn_for(activation);
  Thread& thread = Thread::current();
  if (!turn || !turn->holder_ || turn->holder_ == &thread) return;
  do {
    thread.wait_in(turn->waiters_);
    thread.wait(a_turn);
  } while (turn->holder_ && turn->holder_ != &thread);
  if (turn->holder_) activation.claimed_turn = turn;
}

// It is held until the outermost call on it has returned, since that goes on to read what the inner ones have left.
void Turn::claim(Activation& parking) {
  Turn* turn = turn_for(parking);
  if (!turn && parking.invocant) turn = (annex_of(*parking.invocant).turn = make<Turn>()).get();
  if (!turn || turn->holder_) return;
  for (Activation& activation : Activation::of_this_thread()) {
    if (activation.claimed_turn || turn_for(activation) != turn) continue;
    activation.claimed_turn = turn;
    turn->holder_ = &Thread::current();
    ++parking.instance.claimed_turns;
    return;
  }
}

void Turn::release() {
  if (waiters_.empty()) {
    holder_ = nullptr;
    --instance().claimed_turns;
  } else {
    holder_ = &waiters_.front().thread;
    waiters_.front().thread.wake(Wake::Ready);
  }
}

// An older object that has a turn is connecting again, and stays with its kin.
void Turn::note_connection(Activation& activation) {
  Annex* annex = activation.invocant ? &annex_of(*activation.invocant) : nullptr;
  if (activation.turn || (annex && annex->turn && annex->born_in != outermost_call())) return;
  activation.turn = make<Turn>();
  if (annex) annex->turn = activation.turn;
}

void Turn::note_new_object(Activation& activation, Referent& object) {
  Turn* turn = turn_for(activation);
  if (!turn || turn_of(&object)) return;
  Annex& annex = annex_of(object);
  annex.turn = turn;
  annex.born_in = outermost_call();
}

}  // namespace skein::xs
