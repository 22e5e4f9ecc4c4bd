#include "runtime/modules/bundled/coro/coroutine.hpp"

#include <algorithm>
#include <unordered_map>

#include "runtime/core/failure_status.hpp"
#include "runtime/io/io.hpp"
#include "runtime/modules/skein/objects.hpp"
#include "scheduler/core/tenant.hpp"
#include "vm/exec/enclosure.hpp"
#include "vm/exec/host_call.hpp"

namespace skein {
namespace {

using Reason = PendingUnwind::Reason;

constexpr std::string_view coroutine_key = "_thread";
constexpr Awaited a_resume{"thread", "Coro's resume"};
constexpr Awaited nothing{"thread", "nothing, having been terminated"};
constexpr Awaited its_turn{"thread", "its turn", Awaited::Source::World};

struct DefaultHook {
  Value get() const {
    return load(peek(follower->body->scalar).is_defined() ? follower->body->scalar : hook->body->scalar);
  }

  Ref<Glob> follower;  // After `use Coro::State`: a sub that calls whatever the other holds by then.
  Ref<Glob> hook;
};

struct Coroutines : Object {
  void enrol(Coroutine& coroutine) {
    // An adopted thread ends without saying so.
    if (by_thread.size() >= next_sweep) {
      for (const auto& [thread, known] : by_thread)
        if (!thread->is_live()) known->let_go_of_object();
      std::erase_if(by_thread, [](const auto& entry) { return !entry.first->is_live(); });
      next_sweep = 2 * by_thread.size() + 16;
    }
    by_thread[coroutine.thread()] = coroutine;
  }

  Chain<Coroutine, AmongAll> all;
  Chain<Coroutine, AmongReadied> readied;
  std::unordered_map<const Thread*, Ref<Coroutine>> by_thread;
  std::size_t next_sweep = 0;
  const Ref<Glob> idle = machine().glob("Coro::idle");
  const DefaultHook die_hook{machine().glob("Coro::State::default_die_hook"), machine().glob("Coro::State::DIEHOOK")};
  const DefaultHook warn_hook{machine().glob("Coro::State::default_warn_hook"),
                              machine().glob("Coro::State::WARNHOOK")};
};

Coroutines& coroutines() { return machine().state<Coroutines>(); }

// $Coro::idle runs when nothing else is ready. If it is an event loop that is already waiting, it starts afresh, since
// the threads that have run meanwhile may have given it more to watch.
void ready_idle_thread(const Coroutine& leaving) {
  Coroutines& known = coroutines();
  while (!known.readied.empty() && known.readied.front().has_ended()) known.readied.pop_front();  // Lost in a fork.
  if (const Value idle = load(known.idle->body->scalar); known.readied.empty() && idle.is(Tag::CodeRef))
    call(idle.as<Code>(), {}, Want::Void);
  Coroutine* idle = known.readied.empty() ? Coroutine::find(peek(known.idle->body->scalar)) : nullptr;
  if (!idle || idle == &leaving || !idle->ready()) return;
  if (idle->thread()->state() == Thread::State::Blocked) idle->thread()->wake(Wake::Interrupted);
}

}  // namespace

// The first and the last step of a thread that Coro made.
class Coroutine::Body final : public Continuation {
 public:
  explicit Body(Coroutine& whose) : coroutine_(whose) {}

 private:
  bool eval(Interpreter& interpreter) override {
    Thread::current().take_wake();
    if (coroutine_->is_new()) return start(interpreter);
    if (!error_.is(Tag::Absent)) {
      const int status = status_after_failure();
      write_standard_error(*to_string(error_));
      exit_program(status);
    }
    coroutine_->finish();
    return return_to_back(interpreter, {});
  }
  bool start(Interpreter& interpreter) {
    Thread& thread = *coroutine_->thread_;
    coroutine_->drop_urgency();
    coroutine_->unready();
    coroutine_->is_away_ = coroutine_->is_suspended;
    if (coroutine_->is_suspended) {
      thread.park(a_resume);
      return true;
    }
    const Ref<Code> code = std::move(coroutine_->code_);
    const List arguments = std::move(coroutine_->arguments_);
    if (Value hook = coroutines().die_hook.get(); hook.is_defined()) thread.variables().die_hook = hook;
    if (Value hook = coroutines().warn_hook.get(); hook.is_defined()) thread.variables().warn_hook = hook;
    coroutine_->run_winders(Winder::Side::Enter);
    coroutine_->raise_exception();
    enter_chain(interpreter, pending_call(*code, Want::List, arguments));
    return true;
  }
  void setr(Values results) override {
    if (!coroutine_->is_cancelled_) coroutine_->status_.take(results);
  }
  // An error that nothing has caught ends the program.
  Handler catcher() override { return {.exists = error_.is(Tag::Absent)}; }
  void land(const Handler& /*handler*/) override { error_ = std::exchange(thread_variables().unwind, {}).payload; }
  void abandon() override { coroutine_->finish(); }
  bool is_barrier() const override { return true; }

  const Ref<Coroutine> coroutine_;
  Value error_ = Value::absent();
};

Coroutine::Coroutine(Hash& object) : self_(Scalar::make(Value::reference(object))) {
  object.slot(coroutine_key) = Value::reference(*Scalar::make_read_only(Value::object(*this)));
  coroutines().all.push_back(*this);
}

Coroutine::Coroutine(Hash& object, Code& code, Values arguments) : Coroutine(object) {
  code_ = code;
  for (const Value& argument : arguments) arguments_.push(argument);
  let_go_of_object();
}

Coroutine::Coroutine(Hash& object, Thread& adopted) : Coroutine(object) {
  thread_ = adopted;
  is_adopted_ = true;
  priority_ = adopted.priority();
  ++adopted.atomic_depth;
  coroutines().enrol(*this);
}

Coroutine& Coroutine::current() {
  Thread& thread = Thread::current();
  // This can change only while the thread's own values are in place, and another thread may have loaded Coro.
  if (&thread == &thread.tenant.main_thread()) thread.shares_locals = true;
  Coroutines& known = coroutines();
  if (const auto found = known.by_thread.find(&thread); found != known.by_thread.end()) return *found->second;
  const Ref<Hash> object = Hash::make();
  bless(*object, machine().stash("Coro"));
  return *make<Coroutine>(*object, thread);
}

Coroutine* Coroutine::find(const Value& object) {
  const Value* held = object.is(Tag::HashRef) ? object.as<Hash>().find(coroutine_key) : nullptr;
  return held ? unwrap<Coroutine>(peek(*held)) : nullptr;
}

List Coroutine::all_objects() {
  List objects;
  for (const Coroutine& coroutine : coroutines().all)
    if (Value object = coroutine.object(); object.is_defined() && !coroutine.has_ended()) objects.push(object);
  return objects;
}

std::size_t Coroutine::count_readied() {
  return std::ranges::count_if(coroutines().readied, [](const Coroutine& readied) { return !readied.has_ended(); });
}

Coroutine* Coroutine::first_readied() {
  auto& readied = coroutines().readied;
  const auto first = std::ranges::max_element(readied, {}, &Coroutine::priority);
  return first == readied.end() ? nullptr : &*first;
}

bool Coroutine::is_main() const { return is_adopted_ && thread_.get() == &thread_->tenant.main_thread(); }

void Coroutine::set_priority(int priority) {
  if (std::exchange(priority_, priority) != priority && thread_ && !has_ended()) thread_->set_priority(priority);
}

bool Coroutine::ready() {
  if (is_ready() || has_ended()) return false;
  coroutines().readied.push_back(*this);
  self_->unweaken();
  if (!thread_) {
    thread_ = Tenant::current().spawn(make<Body>(*this));
    thread_->set_daemon(true);
    thread_->shares_locals = true;
    thread_->atomic_depth = 1;  // Coro's programs count on being switched only where they say.
    if (priority_ != 0) thread_->set_priority(priority_);
    coroutines().enrol(*this);
  } else if (is_away_ && thread_->state() == Thread::State::Blocked) {
    thread_->wake(Wake::Ready);
  }
  return true;
}

void Coroutine::run_next() {
  if (thread_ && !has_ended() && (is_away_ || is_new() || is_cancelled_)) thread_->set_priority(urgent_priority);
}

bool Coroutine::send_errand(Value code) {
  if (!is_away_ || is_new() || has_ended()) return false;
  errand = std::move(code);
  if (thread_->state() == Thread::State::Blocked) thread_->wake(Wake::Ready);
  run_next();
  return true;
}

void Coroutine::drop_urgency() {
  if (thread_ && thread_->priority() == urgent_priority) thread_->set_priority(priority_);
}

bool Coroutine::cancel(Values status) {
  if (has_ended_ || std::exchange(is_cancelled_, true)) return false;
  for (const Value& value : status) status_.push(value);
  is_suspended = false;
  const bool is_running = thread_.get() == &Thread::current();
  // The main thread cannot unwind without ending the program, so it only stops.
  if (is_adopted_ || is_new() || has_ended() || machine().phase == Phase::Destruct) {
    if (thread_ && !is_main() && !is_running) thread_->cancel();
    const bool must_unwind = is_running && !is_main();
    finish();
    if (!must_unwind) return false;
  }
  if (is_running) begin_unwind({Reason::Cancel, {}});
  must_unwind_ = is_away_;
  if (is_away_) ready();
  else thread_->cancel();
  return true;
}

Coroutine::Arrival Coroutine::arrive(Call& call) {
  Thread& thread = Thread::current();
  drop_urgency();
  const bool has_waited = thread.is_woken();
  if (has_waited) {
    is_away_ = false;
    self_->unweaken();
    thread.take_wake();
    thread.attend_to_interruptions();
  }
  if (has_ended_ && is_main() && machine().phase == Phase::Run) {
    ready_idle_thread(*this);
    thread.park(call, nothing);
    return Arrival::Held;
  }
  if (!has_waited) return Arrival::First;
  if (errand.is_defined()) {
    skein::call(std::exchange(errand, {}).as<Code>(), {}, Want::Void);
    if (is_ready()) return park(call, its_turn), Arrival::Held;
  }
  const bool was_readied = is_ready();
  unready();
  if (is_suspended) {
    park(call, a_resume);
    return Arrival::Held;
  }
  run_winders(Winder::Side::Enter);
  if (std::exchange(must_unwind_, false)) begin_unwind({Reason::Cancel, {}});
  raise_exception();
  return was_readied ? Arrival::Readied : Arrival::Woken;
}

void Coroutine::depart() { run_winders(Winder::Side::Leave); }

void Coroutine::park(Call& call, const Awaited& awaited) {
  Thread& thread = Thread::current();
  is_away_ = true;
  ready_idle_thread(*this);
  thread.park(call, is_ready() ? its_turn : awaited);
  if (is_ready() && thread.state() == Thread::State::Blocked) thread.wake(Wake::Ready);
}

void Coroutine::sleep(Call& call, const Awaited& awaited) {
  const ThreadDetails* details = Thread::current().details_if_any();
  const bool depends_on_perl = !is_ready() && !is_adopted_ && !is_cancelled_ && !(details && details->timers > 0);
  if (depends_on_perl && self_->value.is_reference() && self_->value.referent().refs == 1) cancel({});
  depart();
  if (depends_on_perl && !is_ready()) let_go_of_object();
  park(call, awaited);
}

void Coroutine::give_way(Call& call) {
  ready();
  depart();
  park(call, its_turn);
}

// A block may leave scopes of its own, but never these.
void Coroutine::run_winders(Winder::Side side) {
  const std::size_t count = winders.size();
  for (std::size_t step = 0; step < count && count <= winders.size(); ++step) {
    const Winder winder = winders[side == Winder::Side::Enter ? step : count - 1 - step];
    if (winder.side == side) call(*winder.block, {}, Want::Void);
  }
}

void Coroutine::raise_exception() {
  if (!exception.is_defined()) return;
  Value error = thread_variables().error = std::exchange(exception, {});
  raise(error.is_reference() ? std::move(error) : Value(with_location(to_string(error)->text())));
}

void Coroutine::finish() {
  if (std::exchange(has_ended_, true)) return;
  const Ref<Coroutine> held = this;
  unready();
  if (thread_.get() == &Thread::current() && !is_adopted_) run_winders(Winder::Side::Leave);  // Those of swap_sv.
  code_ = nullptr;
  arguments_.truncate(0);
  for (const Value& callback : List(std::move(destroy_callbacks))) {
    const Attempt outcome = attempt([&] { call(callback.as<Code>(), status_, Want::Void); });
    if (outcome.failed) emit_warning(outcome.error);
  }
  for (const Value& joiner : List(std::move(joiners)))
    if (Coroutine* waiting = find(joiner)) waiting->ready();
  if (is_adopted_) return;
  if (thread_.get() == &Thread::current()) ready_idle_thread(*this);
  coroutines().by_thread.erase(thread_.get());
  thread_ = nullptr;
  let_go_of_object();
}

Coroutine& invocant(const Call& call) {
  Coroutine* coroutine = Coroutine::find(call[0]);
  if (!coroutine) fail_invocant(call);
  return *coroutine;
}

}  // namespace skein
