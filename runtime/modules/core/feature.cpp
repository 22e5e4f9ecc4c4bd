// `use feature`, and the functions that ask which features a caller has.
#include <charconv>

#include "runtime/modules/core/core_packages.hpp"
#include "runtime/modules/registry.hpp"
#include "vm/object/array.hpp"
#include "vm/release/release.hpp"

namespace skein {
namespace {

constexpr unsigned oldest_minor = 10;

enum class Turn : std::uint8_t { On, Off };

bool contains(FeatureSet features, std::size_t index) { return features >> index & 1; }

std::optional<Feature> feature_named(std::string_view name) {
  for (std::size_t index = 0; index < feature_names().size(); ++index)
    if (feature_names()[index].name == name) return static_cast<Feature>(index);
  return std::nullopt;
}

List names_of(FeatureSet features) {
  List names;
  for (std::size_t index = 0; index < feature_names().size(); ++index)
    if (contains(features & ~implicit_features, index)) names.push(feature_names()[index].name);
  return names;
}

// Takes "all", "default", "5.10" or "5.10.1".
std::optional<FeatureSet> bundle_named(std::string_view name) {
  if (name == "all") return library_features;
  if (name == "default") return feature_bundles()[0].features;
  if (name == "5.9.5") name = "5.10";
  if (!name.starts_with("5.")) return std::nullopt;
  unsigned minor = 0;
  const std::string_view patch(std::from_chars(name.begin() + 2, name.end(), minor).ptr, name.end());
  const bool ends_well = patch.empty() || (patch.size() > 1 && patch[0] == '.' &&
                                           patch.find_first_not_of("0123456789", 1) == std::string_view::npos);
  if (!ends_well || minor < oldest_minor || minor > newest_minor) return std::nullopt;
  return bundle_for_version(minor).features;
}

FeatureSet features_meant(const std::string& word, Turn turn) {
  if (word.starts_with(':')) {
    if (const auto features = bundle_named(std::string_view(word).substr(1))) return *features;
    fail("Feature bundle \"" + word.substr(1) + "\" is not supported by Perl " + library_version.text().substr(1));
  }
  if (const auto feature = feature_named(word)) return feature_set(*feature);
  const bool is_always_on = word == "postderef" || word == "lexical_subs";
  const bool is_always_off = word == "array_base";
  if (is_always_on || (is_always_off && turn == Turn::Off)) return 0;
  fail("Feature \"" + word + "\" is not supported by Perl " + library_version.text().substr(1));
}

FeatureSet features_in(const Pragmas& pragmas) {
  FeatureSet features = 0;
  for (std::size_t index = 0; index < feature_names().size(); ++index)
    if (const auto feature = static_cast<Feature>(index); pragmas.has(feature)) features |= feature_set(feature);
  return features;
}

void change_table(Pragmas& pragmas, FeatureSet features, Turn turn) {
  Hash& table = pragmas.writable_table();
  for (std::size_t index = 0; index < feature_names().size(); ++index) {
    if (!contains(features, index)) continue;
    const bool is_implicit = contains(implicit_features, index);
    if ((turn == Turn::On) != is_implicit) table.slot(feature_names()[index].key) = is_implicit ? 0 : 1;
    else if (table.size() > 0) table.remove(*String::make(feature_names()[index].key));
  }
  pragmas.hints &= ~hint::unicode_strings;
  if (pragmas.has(Feature::UnicodeStrings)) pragmas.hints |= hint::unicode_strings;
}

void change_features(Values words, Turn turn) {
  FeatureSet features = 0;
  for (const Value& word : words) features |= features_meant(to_utf8(word), turn);
  Pragmas& pragmas = pragmas_being_compiled();
  if (const FeatureBundle* bundle = pragmas.bundle()) {
    pragmas.hints |= hint::feature_bundle | hint::has_table;
    change_table(pragmas, ~bundle->features, Turn::Off);
    change_table(pragmas, bundle->features, Turn::On);
  }
  change_table(pragmas, features, turn);
}

// Depth 0 is the code that called the sub that is asking.
const Site* site_at_depth(const Value& depth) {
  const std::int64_t level = depth.is_defined() ? to_int(depth) : 1;
  if (level == -1) return &current_site();
  return level < 0 ? nullptr : caller_at(static_cast<std::size_t>(level)).site;
}

void define_tables() {
  Hash& keys = machine().glob("feature::feature").hash();
  for (const FeatureName& feature : feature_names()) keys.slot(feature.name) = feature.key;

  Hash& bundles = machine().glob("feature::feature_bundle").hash();
  const auto list_of = [](FeatureSet features) { return Value::reference(*Array::make(names_of(features))); };
  Array& numbered = machine().glob("feature::hint_bundles").array();
  for (const FeatureBundle& bundle : feature_bundles()) {
    numbered.push(bundle.name);
    bundles.slot(bundle.name) = list_of(bundle.features);
  }
  const auto add_synonym = [&](const std::string& name, unsigned minor) {
    Value list = *bundles.find(bundle_for_version(minor).name);
    bundles.slot(name) = std::move(list);
  };
  for (unsigned minor = oldest_minor; minor <= newest_minor; ++minor) add_synonym("5." + std::to_string(minor), minor);
  add_synonym("5.9.5", oldest_minor);
  bundles.slot("all") = list_of(library_features);

  machine().glob("feature::hint_shift").scalar().set(hint::feature_shift);
  machine().glob("feature::hint_mask").scalar().set(hint::feature_bundle);
  machine().glob("feature::hint_uni8bit").scalar().set(hint::unicode_strings);
}

}  // namespace

void boot_feature() {
  machine().glob("feature::VERSION").scalar().set(library_release().feature);
  define_tables();
  Package feature("feature");
  feature.define("import", [](Values arguments) {
    if (arguments.size() < 2) fail("No features specified");
    change_features(after_invocant(arguments), Turn::On);
  });
  feature.define("unimport", [](Values arguments) {
    if (arguments.size() < 2) pragmas_being_compiled().hints &= ~(hint::unicode_strings | hint::feature_bundle);
    else change_features(after_invocant(arguments), Turn::Off);
  });
  feature.define("feature_enabled", [](Call& call) {
    const std::string name = to_utf8(call[0]);
    const Site* site = site_at_depth(call[1]);
    if (!site) return;
    const auto wanted = feature_named(name);
    if (!wanted) fail("Unknown feature " + name);
    call.give(site->pragmas.has(*wanted) ? 1 : 0);
  });
  feature.define("features_enabled", [](Call& call) {
    const Site* site = site_at_depth(call[0]);
    if (!site) return;
    call.results = names_of(features_in(site->pragmas));
    if (!call.wants_list()) call.results = {call.results.size()};
  });
  feature.define("feature_bundle", [](Call& call) {
    const Site* site = site_at_depth(call[0]);
    if (!site) return;
    const FeatureBundle* bundle = site->pragmas.bundle();
    call.give(bundle ? Value(bundle->name) : Value());
  });
}

}  // namespace skein
