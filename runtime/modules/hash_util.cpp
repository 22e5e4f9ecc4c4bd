// The compiled half of Hash::Util.
//
// Skein's hashes have no chains of buckets, so the bucket functions describe how the keys' hash values would spread
// over a chained table of the smallest size that perl could use.
#include <algorithm>
#include <bit>
#include <functional>
#include <vector>

#include "runtime/modules/registry.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"
#include "vm/value/containers.hpp"
#include "vm/value/translated_hash.hpp"

namespace skein {
namespace {

List hidden_keys(const Hash& hash) {
  if (const TranslatedHash* view = translation_of(hash)) return hidden_keys(*view->storage);
  List keys;
  for (const Hash::Entry& entry : hash.entries())
    if (entry.key && !entry.exists()) keys.push(entry.key);
  return keys;
}

List visible_keys(Hash& hash) {
  List keys;
  copy_elements(hash, HashPart::Keys, keys);
  return keys;
}

std::vector<List> buckets_of(const Hash& hash) {
  constexpr std::size_t fewest = 8;
  std::vector<List> buckets(std::max(fewest, std::bit_ceil(hash.size())));
  for (const Hash::Entry& entry : hash.entries())
    if (entry.exists()) buckets[entry.key->hash() % buckets.size()].push(entry.key);
  return buckets;
}

std::size_t count_used(const std::vector<List>& buckets) {
  return std::ranges::count_if(buckets, [](const List& bucket) { return !bucket.empty(); });
}

// Keys, buckets, used buckets, and then how many buckets have each length.
List bucket_info(const Hash& hash) {
  const std::vector<List> buckets = buckets_of(hash);
  List info{hash.size(), buckets.size(), count_used(buckets)};
  if (hash.size() == 0) return info;
  std::vector<std::size_t> counts;
  for (const List& bucket : buckets) {
    counts.resize(std::max(counts.size(), bucket.size() + 1));
    ++counts[bucket.size()];
  }
  for (const std::size_t count : counts) info.push(count);
  return info;
}

// An array of keys for each bucket that has any, and a count for each run of empty ones.
Value bucket_array(const Hash& hash) {
  List items;
  for (const List& bucket : buckets_of(hash)) {
    if (!bucket.empty()) items.push(Value::reference(*Array::make(bucket)));
    else if (!items.empty() && items.back().is_int()) items.back() = items.back().as_int() + 1;
    else items.push(1);
  }
  return Value::reference(*Array::make(items));
}

std::string_view own_seed() { return {reinterpret_cast<const char*>(&machine().hash_seed), sizeof(std::uint64_t)}; }

std::uint32_t hash_value(const String& text, const std::optional<Ref<String>>& seed) {
  if (!seed || (*seed)->view() == own_seed()) return text.hash();
  return static_cast<std::uint32_t>(std::hash<std::string>()(std::string((*seed)->view()).append(text.view())));
}

void define_bucket_functions(Package& util) {
  util.define("bucket_info", [](Hash& hash) { return bucket_info(hash); });
  util.define("bucket_array", [](Hash& hash) { return bucket_array(hash); });
  util.define("num_buckets", "\\%", [](Hash& hash) { return buckets_of(hash).size(); });
  util.define("used_buckets", "\\%", [](Hash& hash) { return count_used(buckets_of(hash)); });
  util.define("bucket_ratio", "\\%", [](Hash& hash) -> Value {
    if (hash.has(Referent::Magical) || hash.size() == 0) return scalar_value(hash);
    const std::vector<List> buckets = buckets_of(hash);
    return std::to_string(count_used(buckets)) + "/" + std::to_string(buckets.size());
  });
  util.define("hash_seed", "", [] { return own_seed(); });
  util.define("hash_value", "$;$",
              [](const Ref<String>& text, std::optional<Ref<String>> seed) { return hash_value(*text, seed); });
  util.define("hash_traversal_mask", "$;$", [](Hash& /*hash*/, std::optional<Value> mask) {
    if (mask) fail("Skein's hashes keep insertion order, so a traversal mask cannot be set");
    return 0;
  });
}

}  // namespace

void boot_hash_util() {
  Package util("Hash::Util");
  util.define("_clear_placeholders", "\\%", [](Hash& hash) {
    for (const Value& key : hidden_keys(hash)) hash.remove(key.as_string());
  });
  util.define("hidden_ref_keys", [](Hash& hash) { return hidden_keys(hash); });
  util.define("legal_ref_keys", [](Hash& hash) {
    List keys = visible_keys(hash);
    keys.take(hidden_keys(hash));
    return keys;
  });
  util.define("all_keys", "\\%\\@\\@", [](Hash& hash, Array& visible, Array& hidden) {
    replace_contents(visible, visible_keys(hash));
    replace_contents(hidden, hidden_keys(hash));
    return Value::reference(hash);
  });
  util.define("hv_store", "\\%$$", [](Hash& hash, const Ref<String>& key, Scalar& variable) {
    if (hash.has(Referent::Magical | Referent::IsStash)) return false;
    element(hash, key);  // Fails if the key is not allowed.
    hash.slot(*key) = alias(variable);
    return true;
  });
  define_bucket_functions(util);
}

}  // namespace skein
