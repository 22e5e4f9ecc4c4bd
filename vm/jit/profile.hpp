// What each op of a hot body has met while it was observed. It only guides the translation, which guards all of it.
#pragma once

#include "vm/exec/frame.hpp"
#include "vm/jit/tags.hpp"

namespace skein::jit {

constexpr int most_slots_cleared_inline = 48;

struct Seen {
  // For --jit=eager, which translates ops before they have run.
  static Seen guess();
  // It runs no Perl, and changes nothing that the op will see.
  void note(const Op* op, Frame& frame);
  bool operator==(const Seen&) const = default;

  std::array<Shape, 4> operands;
  Shape element;   // What it has found in a container, in a glob or among the arguments.
  Tags arguments;  // As they were passed, be that by place.

  // The usual case is the one that native code has: the element exists, the callee is compiled Perl, and so on.
  bool has_been_usual = false;
  bool has_been_unusual = false;
  bool has_called_others = false;         // Than `accessor`.
  std::uint64_t counted_slots = 0;        // Of the first that it clears, those that have held something to release.
  std::uint8_t surprises = 0;             // Misses in which it met nothing new.
  std::optional<std::uint32_t> position;  // Of a constant key, in the first hash that had it; or of a field.
  Ref<Body> accessor;                     // The method that it calls, if all that does is to give a field.
};

struct Profile {
  std::vector<Seen> seen;
  std::vector<std::uint32_t> counts;  // Zero for an op that has never run.
};

bool is_of_hash(const Op& op);  // For an element op.
// The key of an element op, if it is a constant and the container a hash.
String* constant_key(const Op& op, const Body& body);
// The key, if the body is `$_[0]{key}` or another way to write that.
String* field_given_by(const Body& body);

// A method of a `class` that only gives a scalar field.
struct Reader {
  const Op* binding;
  std::uint32_t field;
};
std::optional<Reader> as_reader(const Body& body);

}  // namespace skein::jit
