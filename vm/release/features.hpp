// What `use feature` turns on, and the bundles of features that `use VERSION` selects with a few bits of $^H.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace skein {

enum class Feature : std::uint8_t {
  Apostrophe,
  BarewordFilehandles,
  Bitwise,
  Class,
  CurrentSub,
  DeclaredRefs,
  Defer,
  EnhancedXx,
  Evalbytes,
  ExtraPairedDelimiters,
  Fc,
  Indirect,
  Isa,
  KeywordAll,
  KeywordAny,
  ModuleTrue,
  Multidimensional,
  PostderefQq,
  Refaliasing,
  Say,
  Signatures,
  Smartmatch,
  State,
  Switch,
  Try,
  UnicodeEval,
  UnicodeStrings,
};

// A bit for each Feature.
using FeatureSet = std::uint32_t;
constexpr FeatureSet feature_set(Feature feature) { return FeatureSet{1} << static_cast<unsigned>(feature); }

struct FeatureName {
  std::string_view name;  // As `use feature` takes it.
  std::string_view key;   // In %^H.
};
std::span<const FeatureName> feature_names();  // By Feature.

extern const FeatureSet library_features;  // Those that the library's release has, which are what ":all" means.
// Those that it has no name for, as it cannot be without them. Its modules do not set their keys in %^H, so such a key
// is there, and false, only when the feature is off.
extern const FeatureSet implicit_features;

struct FeatureBundle {
  std::string_view name;
  unsigned first_minor;  // It serves each version from 5.first_minor up to the next bundle's.
  FeatureSet features;
};
std::span<const FeatureBundle> feature_bundles();  // By the bundle bits of $^H.
const FeatureBundle& bundle_for_version(unsigned minor);

}  // namespace skein
