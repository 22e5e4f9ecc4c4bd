// `use Coro`: a Coroutine is what Coro adds to a Thread. The classes that are built on it are in runtime/lib/Coro.
//
// Coro has one way to wait: a thread sleeps in `schedule` until another calls its `ready`. Being ready is a flag apart
// from the Thread's state, since a thread can be readied while it runs, or while it waits in one of Perl's builtins.
//
// Perl sees a blessed hash, which owns the Coroutine. The reference back to that hash is weak whenever only Perl code
// could make the thread go on, so that a thread which nobody can reach is destroyed, and so cancelled.
#pragma once

#include <limits>
#include <vector>

#include "scheduler/core/thread.hpp"
#include "vm/exec/binding.hpp"
#include "vm/object/hash.hpp"

namespace skein {

constexpr int urgent_priority = std::numeric_limits<int>::max();

struct AmongAll;
struct AmongReadied;

// A block of on_enter or on_leave.
struct Winder {
  enum class Side : std::uint8_t { Enter, Leave } side;
  Ref<Code> block;
};

class Coroutine final : public Object, public Link<AmongAll>, public Link<AmongReadied> {
 public:
  // One that has not started. It has no Thread until it is first readied.
  Coroutine(Hash& object, Code& code, Values arguments);
  // One that stands for a thread that Coro did not make: the main one, or one from `spawn`.
  Coroutine(Hash& object, Thread& adopted);

  static Coroutine& current();
  static Coroutine* find(const Value& object);  // Null if it is not a Coro.
  static List all_objects();
  static std::size_t count_readied();
  static Coroutine* first_readied();  // Of those with the highest priority. Null if there is none.

  Value object() const { return self_->get(); }
  void let_go_of_object() { self_->weaken(); }
  Thread* thread() const { return thread_.get(); }  // Null until it is readied, and once it has ended.
  bool is_new() const { return static_cast<bool>(code_); }
  bool is_ready() const { return Link<AmongReadied>::is_linked(); }
  bool has_ended() const { return has_ended_ || (thread_ && !thread_->is_live()); }
  Values status() const { return status_; }
  int priority() const { return priority_; }
  void set_priority(int priority);

  bool ready();  // False if it was ready already.
  // Has it run before whatever else is ready, by giving it the urgent priority until it does.
  void run_next();
  bool send_errand(Value code);  // False unless it is in one of Coro's waits.
  // Ends it with this status. True if it has yet to unwind, which it does when it next runs.
  bool cancel(Values status);

  // A native that waits calls `arrive` first, each time it is called. To wait, it calls `depart`, joins any queues,
  // and calls `park`; or it calls `sleep` or `give_way`, which do all three.
  enum class Arrival : std::uint8_t {
    First,    // It has not waited yet.
    Readied,  // By `ready`, while it waited.
    Woken,    // By something else.
    Held,     // It must not go on, and is parked again: the native returns at once.
  };
  Arrival arrive(Call& call);
  void depart();
  void park(Call& call, const Awaited& awaited);
  void sleep(Call& call, const Awaited& awaited);
  void give_way(Call& call);

  bool is_suspended = false;
  Value exception;              // Raised when it next comes back from a wait, if it is defined.
  Value errand;                 // Code to call when it is next woken, after which it waits as before. May be undef.
  List destroy_callbacks;       // Code references.
  List joiners;                 // The Coro objects to ready when it ends.
  std::vector<Winder> winders;  // Outermost first.

 private:
  class Body;

  explicit Coroutine(Hash& object);
  bool is_main() const;
  void unready() { Link<AmongReadied>::unlink(); }
  void drop_urgency();
  void run_winders(Winder::Side side);
  void raise_exception();
  void finish();

  const Ref<Scalar> self_;  // A reference to the hash.
  Ref<Thread> thread_;
  Ref<Code> code_;  // Until it starts.
  List arguments_;
  List status_;
  int priority_ = 0;
  bool is_adopted_ = false;
  bool is_away_ = false;  // Between `depart` and `arrive`.
  bool is_cancelled_ = false;
  bool must_unwind_ = false;  // It was cancelled while it was away.
  bool has_ended_ = false;
};

// The Coro that a method was called on.
Coroutine& invocant(const Call& call);

void define_coro_waits();

}  // namespace skein
