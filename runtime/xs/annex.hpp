// A perl scalar has room for a number, a string and a reference at once, and any variable for a list of magic. Here a
// referent gets an Annex when C first needs such room.
#pragma once

#include "runtime/xs/types.hpp"
#include "scheduler/core/chain.hpp"
#include "vm/object/realm.hpp"
#include "vm/object/side_tables.hpp"

namespace skein::xs {

class Turn;
struct Unterminated;

// What only one kind of referent has in its annex.
class AnnexPart : public Object {
 public:
  virtual void settle(Referent& /*owner*/) {}  // See Annex::settle.
};

class Annex final : public Extension, public Link<Annex>, public Link<Unterminated> {
 public:
  Annex();
  ~Annex() override;

  bool needs_finalizing() const override;
  void finalize() override;                                           // api/magic.cpp has these two.
  static void keep_block(Hash& hash, void* block, std::size_t size);  // See SideTables.
  // Finishes a change that C has made in steps, or through a pointer, before Perl looks. It may run Perl.
  void settle();
  void end_string() const;  // Once C has returned: puts the NUL where it has said that the string ends.

  template <class Part>
  Part& part() {
    if (!part_) part_ = make<Part>();
    return static_cast<Part&>(*part_);
  }

  // A scalar's fields, while they are not its value.
  Ref<String> buffer;  // Or the text of a value that is not a string. May be null.
  IV integer = 0;
  NV number = 0;
  SV* target = nullptr;                           // Not counted.
  bool awaits_target = false;                     // SvROK_on has come first.
  bool is_staged = false;                         // C has changed `staged`, and the scalar's magic has yet to be told.
  bool has_foreign_bytes = false;                 // See foreign_buffer.hpp.
  STRLEN foreign_size = 0, foreign_capacity = 0;  // As they were set before SvPV_set.
  Value staged;                                   // What C works on, if the scalar's magic keeps no value.

  bool shows_own_magic = false;  // The list may have an entry for a tie or a v-string.
  MAGIC* magic = nullptr;
  Ref<Turn> turn;             // May be null.
  std::uint64_t born_in = 0;  // The call in which it came to share that turn.

 private:
  struct OldBlocks;

  Ref<AnnexPart> part_;
};

inline Annex* annex_if_any(const Referent& referent) {
  if (!referent.has(Referent::Extended)) return nullptr;
  Extension* recent = realm().side_tables->recent_extension(referent);
  return static_cast<Annex*>(recent && recent->owner == &referent ? recent : &extension_of(referent));
}
Annex& new_annex(Referent& referent);
inline Annex& annex_of(Referent& referent) {
  return referent.has(Referent::Extended) ? *annex_if_any(referent) : new_annex(referent);
}

// Frees a MAGIC that is in no list, and what it owns.
void discard(MAGIC* magic);

}  // namespace skein::xs
