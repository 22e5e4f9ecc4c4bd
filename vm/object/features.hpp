// How features are spelt, and the bundles of them that `use VERSION` selects with a few bits of $^H.
#pragma once

#include <array>

#include "vm/object/pragmas.hpp"

namespace skein {

struct FeatureName {
  std::string_view name;  // As `use feature` takes it.
  std::string_view key;   // In %^H.
};
// Indexed by Feature.
inline constexpr auto feature_names = std::to_array<FeatureName>({
    {"bareword_filehandles", "feature_bareword_filehandles"},
    {"bitwise", "feature_bitwise"},
    {"current_sub", "feature___SUB__"},
    {"declared_refs", "feature_myref"},
    {"defer", "feature_defer"},
    {"evalbytes", "feature_evalbytes"},
    {"extra_paired_delimiters", "feature_more_delims"},
    {"fc", "feature_fc"},
    {"indirect", "feature_indirect"},
    {"isa", "feature_isa"},
    {"multidimensional", "feature_multidimensional"},
    {"postderef_qq", "feature_postderef_qq"},
    {"refaliasing", "feature_refaliasing"},
    {"say", "feature_say"},
    {"signatures", "feature_signatures"},
    {"state", "feature_state"},
    {"switch", "feature_switch"},
    {"try", "feature_try"},
    {"unicode_eval", "feature_unieval"},
    {"unicode_strings", "feature_unicode"},
});

// A bit for each Feature.
using FeatureSet = std::uint32_t;
constexpr FeatureSet all_features = (FeatureSet{1} << feature_names.size()) - 1;
template <class... Features>
constexpr FeatureSet feature_set(Features... features) {
  return ((FeatureSet{1} << static_cast<unsigned>(features)) | ...);
}

struct FeatureBundle {
  std::string_view name;
  unsigned first_minor;  // It serves each version from 5.first_minor up to the next bundle's.
  FeatureSet features;
};
// Indexed by the bundle bits of $^H.
inline constexpr auto feature_bundles = [] {
  using enum Feature;
  constexpr FeatureSet base = feature_set(BarewordFilehandles, Indirect, Multidimensional);
  constexpr FeatureSet v10 = base | feature_set(Say, State, Switch);
  constexpr FeatureSet v11 = v10 | feature_set(UnicodeStrings);
  constexpr FeatureSet v15 = v11 | feature_set(CurrentSub, Evalbytes, Fc, UnicodeEval);
  constexpr FeatureSet v23 = v15 | feature_set(PostderefQq);
  constexpr FeatureSet v27 = v23 | feature_set(Bitwise);
  constexpr FeatureSet v35 = (v27 & ~feature_set(Indirect, Multidimensional, Switch)) | feature_set(Isa, Signatures);
  return std::to_array<FeatureBundle>({
      {"default", 0, base},
      {"5.10", 10, v10},
      {"5.11", 11, v11},
      {"5.15", 15, v15},
      {"5.23", 23, v23},
      {"5.27", 27, v27},
      {"5.35", 35, v35},
  });
}();

const FeatureBundle& bundle_for_version(unsigned minor);
// Null if the features have been chosen one by one, and so are keys of %^H.
const FeatureBundle* bundle_in_force(const Pragmas& pragmas);

}  // namespace skein
