#include "vm/release/features.hpp"

#include <array>

#include "library_version.hpp"
#include "vm/release/release.hpp"

namespace skein {
namespace {

using release_table::never;

constexpr auto names = std::to_array<FeatureName>({
#define FEATURE(feature, name, key, since, first, end) {name, key},
#include "vm/release/releases.def"
});

struct Row {
  Feature feature;
  unsigned since, first, end;
};
constexpr auto rows = std::to_array<Row>({
#define FEATURE(feature, name, key, since, first, end) {Feature::feature, since, first, end},
#include "vm/release/releases.def"
});
static_assert([] {
  for (std::size_t index = 0; index < rows.size(); ++index)
    if (rows[index].feature != static_cast<Feature>(index)) return false;
  return true;
}());

template <class Test>
constexpr FeatureSet those(const Test& test) {
  FeatureSet features = 0;
  for (const Row& row : rows)
    if (test(row)) features |= feature_set(row.feature);
  return features;
}

constexpr FeatureBundle bundle(std::string_view name, unsigned minor) {
  return {name, minor, those([=](const Row& row) { return minor >= row.first && minor < row.end; })};
}

constexpr std::array bundles{bundle("default", 0), bundle("5.10", 10), bundle("5.11", 11), bundle("5.15", 15),
                             bundle("5.23", 23),   bundle("5.27", 27), bundle("5.35", 35), bundle("5.37", 37),
                             bundle("5.39", 39),   bundle("5.41", 41)};

}  // namespace

constexpr FeatureSet library_features = those([](const Row& row) { return row.since <= LIBRARY_MINOR; });
constexpr FeatureSet implicit_features = bundles[0].features & ~library_features;

std::span<const FeatureName> feature_names() { return names; }
std::span<const FeatureBundle> feature_bundles() { return bundles; }

const FeatureBundle& bundle_for_version(unsigned minor) {
  std::size_t index = bundles.size() - 1;
  while (bundles[index].first_minor > minor) --index;
  return bundles[index];
}

}  // namespace skein
