// The lexically scoped settings of `use strict`, `use warnings`, `use feature` and their kind. Modules read and assign
// them as $^H, ${^WARNING_BITS} and %^H, so every bit is where perl has it.
#pragma once

#include "vm/object/value.hpp"
#include "vm/release/features.hpp"
#include "vm/release/warning_categories.hpp"

namespace skein {

// The bits of $^H.
namespace hint {
constexpr std::uint32_t integer = 0x1;
constexpr std::uint32_t strict_refs = 0x2;
constexpr std::uint32_t locale = 0x4;
constexpr std::uint32_t bytes = 0x8;
constexpr std::uint32_t explicit_refs = 0x20;  // `use v5.12` leaves alone what `use strict` or `no strict` has set.
constexpr std::uint32_t explicit_subs = 0x40;
constexpr std::uint32_t explicit_vars = 0x80;
constexpr std::uint32_t block_scope = 0x100;
constexpr std::uint32_t strict_subs = 0x200;
constexpr std::uint32_t strict_vars = 0x400;
constexpr std::uint32_t unicode_strings = 0x800;
constexpr std::uint32_t has_table = 0x20000;
constexpr std::uint32_t re_eval = 0x200000;
constexpr std::uint32_t filetest_access = 0x400000;
constexpr std::uint32_t utf8 = 0x800000;
constexpr std::uint32_t no_overloading = 0x1000000;
constexpr std::uint32_t re_flags = 0x2000000;
constexpr std::uint32_t feature_bundle = 0x3c000000;  // All set: the features are keys of %^H.
constexpr unsigned feature_shift = 26;
std::uint32_t ascii_source();  // Its place depends on the release.
}  // namespace hint

struct Pragmas {
  bool has(std::uint32_t any_hint) const { return hints & any_hint; }
  bool has(Feature feature) const;
  Value entry(std::string_view key) const;  // $^H{key}
  Hash& writable_table();                   // Unshares it.

  // Null if the features have been chosen one by one, and so are keys of %^H.
  const FeatureBundle* bundle() const;
  // `use v5.MINOR`: the feature bundle; from 5.12 on, strict; from 5.36, warnings; from 5.42, source in ASCII.
  void use_version(unsigned minor);

  std::uint32_t hints = hint::block_scope;
  std::uint8_t version = 0;  // The minor one of the `use VERSION` in scope, if there is one.
  Ref<String> warnings;      // Null where neither `use warnings` nor `no warnings` is in force, and $^W decides.
  Ref<Hash> table;           // %^H. Null if it is empty; shared by copies.
};

// The settings, package and position of a statement.
struct Site {
  Pragmas pragmas;
  Ref<String> file;
  Stash* package = nullptr;
  std::uint32_t line = 0;
  std::uint32_t declared_slots = 0;  // How many of its sub's variables come before it.
  std::uint32_t region = 0;          // The innermost Region of its Body.
};

}  // namespace skein
