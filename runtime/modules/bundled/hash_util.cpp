// The compiled half of Hash::Util.
#include "runtime/modules/registry.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/translated_hash.hpp"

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

std::string_view own_seed() { return {reinterpret_cast<const char*>(&machine().hash_seed), sizeof(std::uint64_t)}; }

void refuse(Call& call) {
  fail(call.code.full_name() + " is not supported by Skein, whose hashes keep insertion order and have no buckets");
}

void define_hashing_functions(Package& util) {
  for (const char* name : {"bucket_info", "bucket_array", "hash_traversal_mask"}) util.define_native(name, refuse);
  for (const char* name : {"num_buckets", "used_buckets", "bucket_ratio"})
    util.define_native(name, refuse).prototype = String::make("\\%");
  util.define("hash_seed", "", [] { return own_seed(); });
  util.define("hash_value", "$;$", [](const Ref<String>& text, std::optional<Ref<String>> seed) {
    if (seed && (*seed)->view() != own_seed())
      fail("Hash::Util::hash_value with another seed is not supported by Skein");
    return text->hash();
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
  define_hashing_functions(util);
}

}  // namespace skein
