// What must be undone when a scope is left: a `local`, a `defer`, a loop's hold on $_. Each thread has a stack of
// these.
#pragma once

#include "vm/object/glob.hpp"

namespace skein {

class ChainCopy;
class Enclosure;
class Frame;
struct Op;

class Saved : public Object {
 public:
  // Undoes it for good. It may run Perl.
  virtual void restore() = 0;
  // At a thread switch, trades the thread's own value for what everyone else sees. It runs no Perl.
  virtual void swap() {}
  // The same when its chain is set aside within the thread, or put back: see suspended_saves.hpp.
  virtual void swap_with_chain() { swap(); }
  // What `swap` trades, or nothing. Of the records that have one target, a thread switch needs only the oldest.
  using Target = std::pair<const void*, const void*>;
  virtual Target target() const { return {this, nullptr}; }
  // A twin of one that has been set aside, for chain_copy.hpp. Null if it cannot be put in force a second time.
  virtual Ref<Saved> copy(ChainCopy& /*chain*/) const { return nullptr; }
  virtual Enclosure* enclosure() const { return nullptr; }  // The one whose beginning it marks, if it does.

  Saved* older = nullptr;
  const Frame* owner = nullptr;  // Null if C++ made it.
  const Op* op = nullptr;

  // The first switch that meets a record finds out whether it has to be swapped, and links it to those that do.
  enum class AtSwitch : std::uint8_t { Undecided, Swapped, Skipped } at_switch = AtSwitch::Undecided;
  Saved* older_swapped = nullptr;
  Saved* newer = nullptr;  // Only during a switch.

 protected:
  Saved() = default;
  Saved(const Saved& other) : Object(), op(other.op) {}
};

// A special variable for which `local` keeps something other than its value.
class SelfSavingMagic : public Magic {
 public:
  virtual Ref<Saved> save() = 0;
};

// Pushes a record for the op that `frame` is running.
void save(Frame& frame, Ref<Saved> record);

// These are `local`. Those that give something give the new variable.
enum class Localizing : std::uint8_t {
  Plain,
  ToAssign,  // A value is about to be stored, so magic need not be told of undef first.
  ToDelete,  // For `delete local`: the same, but a package's entry is put aside whole.
  ToBind,    // A loop will point the name at other variables; any magic stays with the old one.
};
void local_scalar(Frame& frame, Glob& glob, Localizing purpose);
void local_array(Frame& frame, Glob& glob);
void local_hash(Frame& frame, Glob& glob);
void local_glob(Frame& frame, Glob& glob);
// For `local *name = value`: a reference will replace, and so saves, only the variable of its own kind.
void local_glob_for(Frame& frame, Glob& glob, Value& value);
void local_slot(Frame& frame, Value& slot);
Ref<Scalar> local_element(Frame& frame, Referent& container, const Value& key, Localizing purpose);
void defer(Frame& frame, Code& block);
// After `&name;`, takes off @_ what a callee that only viewed it has shifted.
void share_shifts(Frame& callee, Array& arguments);

}  // namespace skein
