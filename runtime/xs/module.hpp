// One runtime's copy of a shared object.
//
// A module's MY_CXT is shared by all the green threads, but for its *cursors*: words in which it notes, without
// counting the reference, the object that was last called on. $DBI::errstr is read through one. A word is found to be a
// cursor by watching the calls, and from then on each thread sees what its own calls have left there.
#pragma once

#include <bitset>

#include "runtime/xs/annex.hpp"

namespace skein::xs {

class Activation;

struct Module : Object {
  static constexpr std::size_t most_words = 32;
  using Words = std::bitset<most_words>;

  Words words_naming(const Referent& object) const {
    Words found;
    for (std::size_t index = 0; index < context.size(); ++index) found[index] = context[index] == &object;
    return found;
  }
  bool has_cursors() const { return cursors.any(); }
  void note_cursors(const Activation& activation);
  void restore_cursors();

  std::span<const void*> context;  // The start of MY_CXT.
  Words cursors;
  std::uint32_t last_thread = 0;
  Ref<Annex> last_noted;  // By that thread. May be null.
};

}  // namespace skein::xs
