// An Activation is one call of C code: an XSUB, or a function of a module's magic. It has the argument stack, the
// marks, the mortals and the scopes, so nothing of those is shared with another thread, and it lives on the C++ stack.
//
// No C++ exception passes through C, and no jump through C++. An API function that fails is left by an exception, which
// its guard (loading/link.hpp) turns into a jump to the nearest landing. `survives` is such a landing.
#pragma once

#include <boost/container/small_vector.hpp>
#include <exception>

#include "runtime/xs/annex.hpp"
#include "runtime/xs/instance.hpp"
#include "vm/base/failure.hpp"
#include "vm/exec/interpreter.hpp"
#include "vm/exec/saved.hpp"
#include "vm/object/call.hpp"

namespace skein::xs {

struct Module;

class Activation : public skein_frame, public Link<Activation> {
 public:
  Activation(Want want, Code* xsub);
  ~Activation();
  // For an API function: the one whose C code has called it.
  static Activation& current() { return *last(); }
  // The same for a function that anything may call. Null unless it is a module's C code, or a library under it.
  static Activation* if_in_c();
  void resume() { machine().foreign_call = static_cast<skein_frame*>(this); }
  static Chain<Activation>& of_this_thread();  // Outermost first.

  // Runs `job`, which calls C and holds no C++ object meanwhile. False if it has failed.
  template <class Job>
  bool survives(const Job& job);
  // The same from an API function. It throws Unwinding if the job fails.
  template <class Job>
  void call_c(const Job& job) {
    if (!survives(job)) rethrow();
  }
  // Leaves its scopes and frees its mortals. False, with an unwind pending, if the call is to end with one.
  bool finish(bool has_returned);

  void catch_unwind();  // Keeps the thread's pending one, while C is left.
  void catch_exception(const std::exception_ptr& thrown);
  [[noreturn]] void jump() { _longjmp(landing->buffer, 1); }
  const PendingUnwind& caught() const { return caught_; }
  // A library's frames are never unwound for a timeout: this keeps the pending unwind for when C has returned.
  void defer_unwind();
  bool has_deferred_unwind() const { return deferred_.reason != PendingUnwind::Reason::None; }

  void release_signals();  // Gives `held_signals` back to the thread.

  // Around anything that runs Perl or lets other threads run.
  void leave_c();
  void return_to_c();

  void push(SV* sv) {
    if (stack.sp == stack.max) grow_stack(1);
    *++stack.sp = sv;
  }
  void grow_stack(std::size_t more);
  void grow_marks();
  I32 pop_mark();
  void push_stack();
  void pop_stack();

  SV* mortal(SV* owned) {
    mortals_.push_back(owned);
    return owned;
  }
  void raise_mortal_floor() { mortal_floor_ = mortals_.size(); }
  void free_mortals();
  SV* take_last_mortal() {
    SV* last = mortals_.back();
    mortals_.pop_back();
    return last;
  }
  // Keeps something for as long as a mortal.
  template <class T>
  T& keep(Ref<T> object) {
    mortal(static_cast<SV*>(Scalar::make(Value::object(object)).leak_counted()));
    return *object;
  }

  void enter_scope() { scopes_.push_back({save_count_, mortal_floor_}); }
  void leave_scope();
  std::size_t scope_count() const { return scopes_.size(); }
  void save(Ref<Saved> record);
  std::size_t save_count() const { return save_count_; }
  void restore_to(std::size_t count);

  Annex& settle_later(Referent& changed);
  void settle() {
    if (!unsettled_.empty()) settle_all();
  }
  void end_string_later(Scalar& shortened);

  // What few calls need, made on first use. It lasts as long as the call.
  class Extra : public Object {
   public:
    virtual void before_perl() {}
    virtual void after_perl() {}
  };
  template <class T>
  T& extra() {
    static char key;  // Only its address matters.
    for (const auto& [owner, known] : extras_)
      if (owner == &key) return static_cast<T&>(*known);
    return static_cast<T&>(*extras_.emplace_back(&key, make<T>()).second);
  }
  void before_api_call() {
    if (skein_has_changed_field(&fields)) [[unlikely]]
      store_fields();
  }
  void tell_extras(void (Extra::*event)()) {
    for (std::size_t index = 0; index < extras_.size(); ++index) ((*extras_[index].second).*event)();
  }

  COP* statement = nullptr;  // PL_curcop, once C has asked for it.
  Instance& instance;
  Code* const sub;  // Null for magic.
  const std::uint64_t number;
  Module* module = nullptr;        // May be null.
  Ref<Referent> invocant;          // The object that its first argument is, or is tied to. May be null.
  Values arguments;                // Boxes.
  Ref<Turn> turn, claimed_turn;    // See turns.hpp. Both may be null.
  std::uint64_t held_signals = 0;  // Their handlers run once C has returned.

 private:
  // As in perl, a module may use a few more places than it has asked for.
  static constexpr std::size_t first_stack_size = 128, stack_margin = 8, first_mark_count = 16;
  struct MoreRoom;
  struct Scope {
    std::size_t save_count, mortal_floor;
  };

  static Activation* last() { return static_cast<Activation*>(static_cast<skein_frame*>(machine().foreign_call)); }
  [[noreturn]] void rethrow();
  void settle_all();
  void store_fields();  // api/flags.cpp has it.

  const Continuation* const caller_;
  bool has_own_locale_ = false;
  PendingUnwind caught_, deferred_;
  std::size_t save_count_ = 0, mortal_floor_ = 0;
  boost::container::small_vector<SV*, 16> mortals_;
  boost::container::small_vector<Scope, 4> scopes_;
  Chain<Annex> unsettled_;
  Chain<Annex, Unterminated> unterminated_;
  boost::container::small_vector<std::pair<const void*, Ref<Extra>>, 2> extras_;

  I32* first_mark_;
  std::array<I32, first_mark_count> marks_;
  std::array<SV*, first_stack_size + stack_margin> slots_;
};

template <class Job>
bool Activation::survives(const Job& job) {
  skein_landing here;
  here.outer = std::exchange(landing, &here);
  if (_setjmp(here.buffer) == 0) {
    std::exception_ptr thrown;
    try {
      job();
      landing = here.outer;
      return true;
    } catch (const Unwinding&) {
      catch_unwind();
    } catch (const std::exception&) {
      thrown = std::current_exception();
    }
    if (thrown) catch_exception(thrown);
  }
  landing = here.outer;
  resume();
  return false;
}

// For an API function that runs Perl.
template <class Job>
auto in_perl(const Job& job) {
  struct Return {
    Activation& activation;
    ~Return() {
      activation.tell_extras(&Activation::Extra::after_perl);
      activation.return_to_c();
    }
  } const back{Activation::current()};
  back.activation.leave_c();
  back.activation.tell_extras(&Activation::Extra::before_perl);
  back.activation.settle();
  return job();
}

// Calls the DESTROY methods that are due, as perl would have at once.
inline void destroy_released() {
  if (const ThreadVariables* variables = thread_state().variables_if_any(); variables && !variables->doomed.empty())
    in_perl(run_destructors);
}

// Whether C has pointed PL_curcop at a statement with no warnings.
inline bool is_silenced() {
  const COP* statement = Activation::current().statement;
  return statement && statement->cop_warnings == pWARN_NONE;
}

inline SV* mortal(SV* owned) { return Activation::current().mortal(owned); }

}  // namespace skein::xs
