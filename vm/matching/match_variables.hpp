// What Perl code can read of the last match: $1, $&, @-, %+ and their kind.
#pragma once

#include "vm/object/containers.hpp"
#include "vm/object/glob.hpp"

namespace skein::regex {

// Gives a new glob in main its magic, if it is named as one of them.
void attach_match_variables(Glob& glob);

void define_named_capture_tie();
// %+ and %- are not tied, but `tied` gives an object for them as if they were. Undef for any other variable.
Value named_capture_tie_of(Referent& variable);

// %+ has the names that captured something, each with its first capture; %- has every name, with all its groups.
class NamedCaptures : public HashMagic {
 public:
  enum class Which : std::uint8_t { First, All };
  explicit NamedCaptures(Which which) : which_(which) {}

  Value fetch(const Value& key) override;
  bool exists(const Value& key) override { return fetch(key).is_defined(); }
  Value first_key() override;
  Value next_key(const Value& last) override;
  Value scalar() override;  // How many names; undef if the pattern has none.
  List names() const;
  Which which() const { return which_; }

 private:
  Which which_;
};

}  // namespace skein::regex
