// Calling DESTROY: for the objects that a thread has let go of, and for all that are left at the end.
#include <algorithm>
#include <optional>
#include <utility>

#include "vm/exec/failure.hpp"
#include "vm/exec/host.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/array.hpp"
#include "vm/object/call.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/side_tables.hpp"
#include "vm/semantics/dereference.hpp"
#include "vm/semantics/destructors.hpp"
#include "vm/semantics/holders_first.hpp"

namespace skein {
namespace {

struct CleanupWarning : Object {
  std::optional<bool> is_enabled;  // At the `die`, if there was one.
};

void warn_of_failure(const Value& error) {
  const std::optional<bool> is_enabled = std::exchange(machine().state<CleanupWarning>().is_enabled, std::nullopt);
  if (is_enabled.value_or(warning_enabled(Warning::Misc))) warn("\t(in cleanup) " + to_utf8(error));
}

// A failure in a destructor is only a warning.
void call_destructor(const Value& object) {
  const Attempt outcome = attempt([&] {
    // A destructor that blesses its object again hands it on to the new class.
    for (Stash* package = nullptr; package != object.blessed();) {
      package = object.blessed();
      const Ref<Code> destructor = package->destructor();
      if (!destructor) return;
      const bool is_native = destructor->routine && destructor->routine->form == Routine::Form::Native;
      if (!is_native && machine().host.quotas.is_halted()) return;
      if (destructor->name && destructor->name->view() == "AUTOLOAD")
        autoload(destructor.get(), package->name->to_utf8(), *String::make("DESTROY"));
      Value argument = object;
      call_cleanup(*destructor, {&argument, 1});
    }
  });
  if (outcome.failed) warn_of_failure(outcome.error);
}

void finalize(Referent& extended) {
  const Attempt outcome = attempt([&] { extension_of(extended).finalize(); });
  if (outcome.failed) warn_of_failure(outcome.error);
}

bool is_plain(const Value& slot) { return !slot.is_counted() || slot.is_string(); }

// Nobody can tell when a large array of strings and numbers is freed, so that is left to later async checks.
struct Leftovers : Object {
  List arrays;
};

bool is_left_over(const Value& container) {
  constexpr std::size_t most_leftovers = 8, any_amount = std::size_t{1} << 62, look_ahead = 128;
  List& leftovers = machine().state<Leftovers>().arrays;
  if (!container.is(Tag::ArrayRef) || container.as<Array>().size() <= long_list || leftovers.size() >= most_leftovers ||
      machine().host.quotas.would_exceed_memory(0, any_amount))
    return false;
  const Values slots(container.as<Array>().begin(), container.as<Array>().size());
  Tag highest = Tag::Undef;
  in_pieces<8>(slots.size(), [&](std::size_t start, std::size_t end) {
    for (std::size_t index = start; index < end && highest <= Tag::NumericStr; ++index) {
      __builtin_prefetch(&slots[std::min(index + look_ahead, slots.size() - 1)]);
      highest = std::max(highest, slots[index].tag());
    }
  });
  if (highest <= Tag::NumericStr) leftovers.push(container);
  return highest <= Tag::NumericStr;
}

// Each frees some elements from the front, and gives how many.
std::size_t free_first(Array& array) {
  const Values next(array.begin(), std::min(array.size(), undivided_work));
  const auto plain = std::ranges::find_if_not(next, is_plain);
  const std::size_t count = std::min(std::max<std::size_t>(plain - next.begin(), 1), next.size());
  array.splice(0, count, 0);
  return count;
}
std::size_t free_first(Hash& hash) { return hash.drop_first_entry(); }

// Goes on until an element has queued something that is to go before the rest. False if none is left.
template <class Container>
bool frees_some(Container& container, const List& doomed, Pace& pace) {
  do {
    const std::size_t count = free_first(container);
    if (count == 0) return false;
    pace.step(count + std::exchange(heap().destroyed_elements, 0));
  } while (doomed.empty());
  return true;
}

[[gnu::noinline]] void destroy_doomed(ThreadVariables& variables) {
  // A stack, so that what an object held is destroyed before that object's successors, and without recursion.
  List waiting;
  Pace pace;
  for (;;) {
    while (!variables.doomed.empty()) waiting.push(variables.doomed.pop());
    if (waiting.empty()) return;
    const Value object = waiting.pop();
    Referent& referent = object.referent();
    if (!referent.blessed_into && !referent.has(Referent::Extended)) {
      // Each is looked through only once.
      const bool is_new = !referent.has(Referent::Destroyed);
      referent.set(Referent::Destroyed);
      if (is_new && is_left_over(object)) continue;
      if (machine().host.quotas.is_halted()) {  // Its safepoints would not stop, and the heap is about to go whole.
        ++referent.refs;
        continue;
      }
      const bool has_more = object.is(Tag::ArrayRef) ? frees_some(object.as<Array>(), variables.doomed, pace)
                                                     : frees_some(object.as<Hash>(), variables.doomed, pace);
      if (has_more) waiting.push(object);
      continue;
    }
    const bool is_due = referent.blessed_into && !referent.has(Referent::Destroyed) &&
                        !referent.blessed_into->is_known_to_lack_destructor();
    const bool has_returned = !is_due || completes([&] { call_destructor(object); });
    // If it has been stored somewhere, it lives on, and will be destroyed again.
    if (referent.refs == 1 || machine().phase == Phase::Destruct) referent.set(Referent::Destroyed);
    if (!has_returned) throw Unwinding{};
    if (referent.has(Referent::Extended) && referent.refs == 1) finalize(referent);
  }
}

}  // namespace

void note_failure_for_cleanup() { machine().state<CleanupWarning>().is_enabled = warning_enabled(Warning::Misc); }

bool free_some_leftovers() {
  List& arrays = machine().state<Leftovers>().arrays;
  if (!arrays.empty() && free_first(arrays.back().as<Array>()) == 0) arrays.pop();
  return !arrays.empty();
}

void run_destructors() {
  if (ThreadVariables* variables = thread_state().variables_if_any(); variables && !variables->doomed.empty())
    destroy_doomed(*variables);
}

void destroy_all_objects() {
  // First those that only plain variables keep alive, by undefining the variables, so that holders go before the held.
  List holders;
  heap().for_each_referent(
      [](Referent& referent, void* found) {
        const auto needs_destructor = [](const Value& slot) {
          return peek(slot).blessed() && !peek(slot).blessed()->is_known_to_lack_destructor();
        };
        const bool holds = referent.kind == Kind::Glob ? needs_destructor(static_cast<Glob&>(referent).body->scalar)
                                                       : referent.kind == Kind::Scalar &&
                                                             needs_destructor(static_cast<Scalar&>(referent).value);
        if (holds) static_cast<List*>(found)->push(Value::reference(referent));
      },
      &holders);
  for (Value& holder : holders) {
    Scalar& variable = holder.is(Tag::GlobRef) ? holder.as<Glob>().scalar() : holder.as<Scalar>();
    const Value& object = variable.value;
    if (!variable.has(Scalar::guarded) && object.blessed() && object.referent().refs == 1 &&
        object.blessed()->destructor())
      variable.set(Value());
    holder.clear();
    run_destructors();
  }
  List objects;
  heap().for_each_referent(
      [](Referent& referent, void* found) {
        if (referent.blessed_into && !referent.blessed_into->is_known_to_lack_destructor())
          static_cast<List*>(found)->push(Value::reference(referent));
      },
      &objects);
  for (const Value& object : holders_first(std::move(objects))) {
    if (object.referent().has(Referent::Destroyed)) continue;
    thread_variables().doomed.push(object);
    run_destructors();
  }
  List extended;
  for (const auto& [referent, extension] : machine().side_tables->extensions)
    if (referent->blessed_into && extension->needs_finalizing()) extended.push(Value::reference(*extension->owner));
  for (const Value& object : holders_first(std::move(extended))) finalize(object.referent());
}

}  // namespace skein
