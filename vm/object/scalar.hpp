// A Scalar is a slot's box: the identity of a scalar variable, and the home of whatever makes it special.
#pragma once

#include <new>
#include <utility>

#include "vm/base/heap.hpp"
#include "vm/object/value.hpp"

namespace skein {

// Intercepts a scalar's reads and writes: a tie, a special variable, an lvalue like substr(). Both may run Perl.
//
// A scalar's magic is a chain, newest first, and its own value is at the end. So the box holds one tag, Magic, however
// much there is. A link that only carries data leaves `get` and `set` as they are here, to be passed along.
class Magic : public Object {
 public:
  virtual Value get();  // A plain value.
  virtual void set(const Value& value);
  // `local` keeps the magic, and later sets the value that it got. In between it calls this.
  virtual void localize() {}
  // False if the value must not be read and set again by `local`, as with $1.
  virtual bool is_restorable() const { return true; }
  // True if what it last got or was given is the scalar's own value. C code then chooses when to call `get` and `set`.
  virtual bool keeps_value() const { return false; }

  Magic* next() const { return rest_.is(Tag::Magic) ? &rest_.as<Magic>() : nullptr; }
  Value& own_value() { return next() ? next()->own_value() : rest_; }  // The scalar's, which outlasts its magic.

 private:
  friend class Scalar;
  Value rest_;  // The next link, or the plain value.
};

class Scalar : public Referent {
 public:
  static Ref<Scalar> make(Value plain = {}) {
    return Ref<Scalar>::adopt(new (heap().allocate_referent(Kind::Scalar)) Scalar(std::move(plain)));
  }
  static Ref<Scalar> make_magical(Ref<Magic> magic);
  static Ref<Scalar> make_read_only(Value plain);

  // A scalar with none of these can be written by replacing `value`.
  static constexpr unsigned guarded = ReadOnly | Magical | Weak | HasPos;

  Value get() const { return value.is(Tag::Magic) ? get_magical() : value; }
  using Referent::set;
  void set(Value plain) {
    if (has(guarded)) [[unlikely]]
      return set_guarded(std::move(plain));
    value = std::move(plain);
  }

  Magic* magic() const { return value.is(Tag::Magic) ? &value.as<Magic>() : nullptr; }
  template <class Wanted>
  Wanted* find_magic() const {
    Magic* link = magic();
    while (link && !dynamic_cast<Wanted*>(link)) link = link->next();
    return static_cast<Wanted*>(link);
  }
  void attach(Ref<Magic> magic);  // In front of any that it has.
  void detach(Magic& link);

  // Both do nothing unless the scalar holds a reference.
  void weaken();
  void unweaken();

  Value value;            // Plain, or the Magic. Not counted while the scalar is Weak.
  std::uint32_t pos = 0;  // With HasPos: where the next m//g starts, in bytes. `set` resets it.

 private:
  explicit Scalar(Value plain) : Referent(Kind::Scalar), value(std::move(plain)) {}
  Value get_magical() const;
  void set_guarded(Value plain);
};

// What a slot holds, seen through its box. It may be Magic or Absent, so a fast path just tests for the tag it wants.
[[gnu::always_inline]] inline const Value& peek(const Value& slot) {
  return slot.is_box() ? slot.as<Scalar>().value : slot;
}

// The Int that a slot holds, or null.
[[gnu::always_inline]] inline const Value* integer_in(const Value& slot) {
  if (slot.is_int()) [[likely]]
    return &slot;
  return slot.is_box() && slot.as<Scalar>().value.is_int() ? &slot.as<Scalar>().value : nullptr;
}

// A Value that a function returns has to be in memory. This keeps the caller's own out of it, and in registers.
[[gnu::always_inline]] inline Value in_registers(Value&& returned) { return std::move(returned); }

Value load_special(const Value& slot);
// A plain copy of what a slot holds. It may run Perl.
[[gnu::always_inline]] inline Value load(const Value& slot) {
  const Value& value = peek(slot);
  if (value.is_counted() ? value.is(Tag::Magic) : value.is(Tag::Absent)) [[unlikely]]
    return in_registers(load_special(slot));
  return value;
}

// Perl's assignment of a plain value to a slot. It may run Perl.
[[gnu::always_inline]] inline void assign(Value& slot, Value plain) {
  if (slot.is_box()) return slot.as<Scalar>().set(std::move(plain));
  slot = std::move(plain);
}

// The slot's box, made now if it had none.
inline Scalar& box(Value& slot) {
  if (!slot.is_box()) {
    if (slot.is(Tag::Absent)) slot.clear();
    slot.overwrite(Value::owning(Tag::Box, Scalar::make(std::exchange(slot, {}))));
  }
  return slot.as<Scalar>();
}

// A Value that makes the slot it is put into another name for `scalar`.
inline Value alias(Scalar& scalar) { return Value::sharing(Tag::Box, scalar); }

// From now on a box is never dissolved into its slot, so its address stays good for as long as the variable lives.
inline void pin(Referent& referent) {
  if (referent.kind == Kind::Scalar) referent.set(Referent::Pinned);
}

// A referent's address, for Perl code.
inline std::uintptr_t visible_address(Referent& referent) {
  pin(referent);
  return reinterpret_cast<std::uintptr_t>(&referent);
}

// Takes a box away again once nothing but its slot knows of it.
inline void unbox_if_unique(Value& slot) {
  if (!slot.is_box()) return;
  Scalar& scalar = slot.as<Scalar>();
  if (scalar.refs == 1 && !scalar.flags && !scalar.blessed_into) slot = std::move(scalar.value);
}

}  // namespace skein
