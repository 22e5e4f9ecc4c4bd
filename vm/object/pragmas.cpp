// Reads and changes the lexically scoped settings.
#include "vm/object/pragmas.hpp"

#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/hash.hpp"
#include "vm/release/release.hpp"

namespace skein {

namespace {

void check_second_version(unsigned previous, unsigned minor) {
  constexpr unsigned first_with_builtins = 39, first_strict = 11;
  if (previous == 0) return;
  if (previous >= first_with_builtins)
    fail("use VERSION is not permitted while another use VERSION of 5.39 or above is in scope");
  if (minor >= first_with_builtins)
    fail("use VERSION of 5.39 or above is not permitted while another use VERSION is in scope");
  const bool is_restricted = is_in_force(Change::OneUseVersion);
  const std::string downgrading = "Downgrading a use VERSION declaration to below v5.11 is ";
  if (previous >= first_strict && minor < first_strict) {
    if (is_restricted) fail(downgrading + "not permitted");
    warn(Warning::DeprecatedVersionDowngrade, downgrading + "deprecated, and will become fatal in Perl 5.40");
  } else if (is_restricted && previous != minor && previous >= 10) {
    warn(Warning::DeprecatedSubsequentUseVersion,
         std::string("Changing use VERSION while another use VERSION is in scope is deprecated, and will become fatal "
                     "in Perl ") +
             (is_in_force(Change::UseVersionFatalIn44) ? "5.44" : "5.46"));
  }
}

}  // namespace

std::uint32_t hint::ascii_source() { return is_in_force(Change::AsciiHintBit) ? 0x10 : 0x4000'0000; }

const FeatureBundle* Pragmas::bundle() const {
  const std::size_t index = (hints & hint::feature_bundle) >> hint::feature_shift;
  return index < feature_bundles().size() ? &feature_bundles()[index] : nullptr;
}

bool Pragmas::has(Feature feature) const {
  if (const FeatureBundle* chosen = bundle()) return chosen->features & feature_set(feature);
  const Value* slot = table ? table->find(feature_names()[static_cast<std::size_t>(feature)].key) : nullptr;
  return slot ? truth(*slot) : (implicit_features & feature_set(feature)) != 0;
}

Value Pragmas::entry(std::string_view key) const {
  const Value* slot = table ? table->find(key) : nullptr;
  return slot ? load(*slot) : Value();
}

Hash& Pragmas::writable_table() {
  if (table && table->refs == 1) return *table;
  Ref<Hash> copy = Hash::make();
  if (table) {
    copy->reserve(table->size());
    for (const Hash::Entry& shared : table->entries())
      if (shared.exists()) copy->slot(*shared.key) = peek(shared.slot);
  }
  table = std::move(copy);
  return *table;
}

void Pragmas::use_version(unsigned minor) {
  check_second_version(version, minor);
  version = static_cast<std::uint8_t>(minor);
  hints &= ~(hint::feature_bundle | hint::unicode_strings);
  hints |= static_cast<std::uint32_t>(&bundle_for_version(minor) - feature_bundles().data()) << hint::feature_shift;
  if (minor >= 41) hints |= hint::ascii_source();
  if (has(Feature::UnicodeStrings)) hints |= hint::unicode_strings;

  if (minor >= 35) warnings = String::make(std::string(warning_bytes, '\x55'));
  const std::uint32_t implied = (has(hint::explicit_refs) ? 0 : hint::strict_refs) |
                                (has(hint::explicit_subs) ? 0 : hint::strict_subs) |
                                (has(hint::explicit_vars) ? 0 : hint::strict_vars);
  hints = minor >= 11 ? hints | implied : hints & ~implied;
}

}  // namespace skein
