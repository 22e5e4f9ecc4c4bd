// A Realm is one Perl instance's data: its heap and its packages. It runs no code. Where data has to, it asks the
// Machine (vm/exec) that derives from it, or calls what errors.hpp, call.hpp, overload.hpp and convert.hpp declare.
#pragma once

#include <memory>

#include "vm/base/safepoint.hpp"
#include "vm/object/stash.hpp"

namespace skein {

struct SideTables;

enum class Phase : std::uint8_t { Start, Check, Init, Run, End, Destruct };

class Realm : public Heap {
 public:
  // Names are in UTF-8. An unqualified one is in `package` (by default, main) unless it is one that is always in main.
  Stash* find_stash(std::string_view name);
  Stash* find_stash(String& name);
  Stash& stash(std::string_view name);
  Glob* find_glob(std::string_view name, Stash* package = nullptr);
  Glob& glob(std::string_view name, Stash* package = nullptr);
  Ref<Stash> adopt_stash(Ref<String> name);  // A new one, which no other stash lists yet.

  // One shared string for each constant key and name, so that look-ups mostly compare pointers.
  String& intern(String& text);

  // The last reference has gone to an object that may have a DESTROY method, or to an unblessed container that is too
  // large to free without safepoints. This must not run Perl.
  virtual void queue_destructor(Referent& object) = 0;
  virtual void reset_each(Array& array) = 0;  // In every thread.
  virtual std::size_t stack_headroom() = 0;   // In bytes.
  void measure_stack_headroom();

  Dependencies dependencies;
  // The part of the C++ stack that is known to have room below it. Whoever switches stacks empties it.
  std::uintptr_t roomy_stack_start = 0, roomy_stack_size = 0;

  Stash* main_stash = nullptr;
  Ref<Glob> topic;  // *_, whose body never changes.
  // Called for each new glob in main whose name does not start like an identifier, to make $1, %! and the like.
  std::vector<void (*)(Glob&)> special_glob_hooks;

  Phase phase = Phase::Start;
  bool warn_switch = false;                                                     // $^W
  enum class WarnOverride : std::uint8_t { None, All, Never } warn_override{};  // -W, -X
  std::unique_ptr<SideTables> side_tables;

 protected:
  Realm();
  ~Realm();
  void make_main_package();  // Once it is the running one.

 private:
  Stash* walk_to_stash(std::string_view name, bool create);
};

[[gnu::always_inline]] inline Realm& realm() { return static_cast<Realm&>(heap()); }

// The name that a string stands for as a symbolic reference. A glob's stringified form, "*main::x", names it too.
std::string symbol_name(const Value& plain);
// Whether an unqualified name, such as STDIN or a punctuation variable, is in main whatever the package.
bool is_always_in_main(std::string_view name);

// Fails with a Perl error, rather than overflowing the C++ stack. Every recursive routine calls it.
[[gnu::always_inline]] inline void check_stack_headroom() {
  const char here = 0;
  if (reinterpret_cast<std::uintptr_t>(&here) - realm().roomy_stack_start >= realm().roomy_stack_size) [[unlikely]]
    realm().measure_stack_headroom();
}

}  // namespace skein
