// Reads and changes the lexically scoped settings.
#include "vm/object/pragmas.hpp"

#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/features.hpp"
#include "vm/object/hash.hpp"

namespace skein {

bool is_default_warning(Warning category) {
  using enum Warning;
  switch (category) {
    case Deprecated:
    case Glob:
    case Debugging:
    case Inplace:
    case Malloc:
    case Locale: return true;
    case ExperimentalRegexSets:
    case Syscalls:
    case Missing:
    case Redundant:
    case Shadow: return false;
    default: return category > Experimental && category <= ExperimentalForList;
  }
}

const FeatureBundle& bundle_for_version(unsigned minor) {
  std::size_t index = feature_bundles.size() - 1;
  while (feature_bundles[index].first_minor > minor) --index;
  return feature_bundles[index];
}

const FeatureBundle* bundle_in_force(const Pragmas& pragmas) {
  const std::size_t index = (pragmas.hints & hint::feature_bundle) >> hint::feature_shift;
  return index < feature_bundles.size() ? &feature_bundles[index] : nullptr;
}

bool Pragmas::has(Feature feature) const {
  if (const FeatureBundle* bundle = bundle_in_force(*this)) return bundle->features & feature_set(feature);
  const Value* slot = table ? table->find(feature_names[static_cast<std::size_t>(feature)].key) : nullptr;
  return slot && truth(*slot);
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
  if (const FeatureBundle* previous = bundle_in_force(*this); previous && previous->first_minor >= 11 && minor < 11)
    warn(Warning::Deprecated,
         "Downgrading a use VERSION declaration to below v5.11 is deprecated, and will become fatal in Perl 5.40");
  const FeatureBundle& bundle = bundle_for_version(minor);
  hints &= ~(hint::feature_bundle | hint::unicode_strings);
  hints |= static_cast<std::uint32_t>(&bundle - feature_bundles.data()) << hint::feature_shift;
  if (has(Feature::UnicodeStrings)) hints |= hint::unicode_strings;

  if (minor >= 35) warnings = String::make(std::string(warning_bytes, '\x55'));
  const std::uint32_t implied = (has(hint::explicit_refs) ? 0 : hint::strict_refs) |
                                (has(hint::explicit_subs) ? 0 : hint::strict_subs) |
                                (has(hint::explicit_vars) ? 0 : hint::strict_vars);
  hints = minor >= 11 ? hints | implied : hints & ~implied;
}

}  // namespace skein
