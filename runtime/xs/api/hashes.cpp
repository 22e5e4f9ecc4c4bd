// Hashes. An HE* is a Hash::Entry, or for a magical hash a loose entry that lasts as a mortal does.
#include "runtime/xs/api/elements.hpp"
#include "runtime/xs/api/recent_keys.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "xs_functions.hpp"

namespace skein::xs {
namespace {

struct LooseEntry : Object {
  LooseEntry(Value its_key, Ref<SV> its_value) : key(Scalar::make(std::move(its_key))), value(std::move(its_value)) {
    header.skein_key.sv = key.get();
    entry = {&header, value.get(), 0, 0};
  }

  const Ref<Scalar> key;
  const Ref<SV> value;
  HEK header{};
  HE entry{};
};

HE* loose_entry(Value key, Ref<SV> value) {
  return &Activation::current().keep(make<LooseEntry>(std::move(key), std::move(value))).entry;
}

bool is_loose(const HE* entry) { return entry->hent_hek->skein_header == 0; }
Hash::Entry& real(HE* entry) { return *reinterpret_cast<Hash::Entry*>(entry); }
HE* entry_round(Value* slot) {
  return slot ? reinterpret_cast<HE*>(reinterpret_cast<char*>(slot) - sizeof(HEK*)) : nullptr;
}

bool is_magical(const HV* hash) {
  if (hash->kind != Kind::Hash) fail("Not a HASH in a call from compiled code");
  return hash->has(Referent::Magical);
}

// A tied hash takes any value as a key.
Value key_in(HV* hash, SV* key) {
  const Value value = value_of(key);
  if (value.is_string() || is_magical(hash)) return value;
  return in_perl([&] { return to_string(value); });
}

// Hashes keep their keys, and C may go on to write into its own.
Ref<String> lasting(String& key) { return key.knows(String::Fact::Lent) ? String::make(key.text()) : Ref<String>(key); }

void prepare_to_store(HV* hash, String& key) {
  if (hash->has(Referent::ReadOnly)) element(*hash, Ref<String>(key));
  if (!hash->has(Referent::IsStash)) return;
  static_cast<Stash*>(hash)->entry_changed(key);
  machine().dependencies.classes_changed();
}

Value* find_slot(HV* hash, String& key, bool creates) {
  Value* slot = hash->find(key);
  if (!slot && hash->has(Referent::ReadOnly)) fetch(*hash, Ref<String>(key));  // It may refuse the key.
  if (!slot && creates) {
    if (hash->has(Referent::IsStash)) static_cast<Stash*>(hash)->glob(*lasting(key));
    slot = &hash->slot(*lasting(key));
  }
  if (slot) hash->set(Referent::LentSlots);
  return slot;
}

// As in perl, any key of a tied hash has an element.
Ref<Scalar> magical_element(HV* hash, const Value& key, bool creates) {
  return in_perl(
      [&] { return creates || tied_object_slot(*hash) || exists(*hash, key) ? element(*hash, key) : nullptr; });
}

Value* store_slot(HV* hash, String& key, SV* sv) {
  if (hash->has(unwritable)) prepare_to_store(hash, key);
  Value& slot = hash->slot(*lasting(key));
  const bool is_entry = sv && sv->kind == Kind::Glob && hash->has(Referent::IsStash);
  slot = !sv ? Value() : is_entry ? Value::owning(Tag::Glob, Ref<SV>::adopt(sv)) : slot_adopting(sv);
  const ThreadVariables* variables = thread_state().variables_if_any();
  if (!variables || variables->doomed.empty()) return &slot;
  destroy_released();
  return hash->find(key);
}

SV** store_magically(HV* hash, const Value& key, SV* sv) {
  const Value value = value_of(sv, 0);
  in_perl([&] { store(*hash, key, value); });
  return after_magical_store(*hash, sv);
}

SV* delete_key(HV* hash, const Value& key, I32 flags) {
  if (!hash) return nullptr;
  if (is_magical(hash)) return unless_discarded(in_perl([&] { return remove(*hash, key); }), flags);
  if (!hash->has(unwritable)) return unless_discarded(hash->remove(key.as_string()), flags);
  const Value* slot = hash->find(key.as_string());
  Value kept = slot ? *slot : Value::absent();
  remove(*hash, key);
  return unless_discarded(std::move(kept), flags);
}

bool has_key(HV* hash, const Value& key) {
  return hash &&
         (is_magical(hash) ? in_perl([&] { return exists(*hash, key); }) : hash->find(key.as_string()) != nullptr);
}

}  // namespace

XS_API HV* newHV() { return static_cast<HV*>(Hash::make().leak_counted()); }

XS_API HV* newHVhv(HV* original) {
  List pairs;
  if (original) in_perl([&] { copy_elements(*original, HashPart::Pairs, pairs); });
  Ref<Hash> copy = Hash::make();
  replace_contents(*copy, pairs);
  return static_cast<HV*>(copy.leak_counted());
}

XS_API SV** hv_fetch(HV* hash, const char* key, I32 size, I32 creates) {
  if (!hash) return nullptr;
  if (is_magical(hash)) {
    Ref<Scalar> element = magical_element(hash, recent_key(key, size), creates);
    return element ? mortal_cell(std::move(element)) : nullptr;
  }
  Value* slot = find_slot(hash, *recent_key(key, size), creates);
  return slot ? cell_of(*slot) : nullptr;
}

XS_API HE* hv_fetch_ent(HV* hash, SV* key, I32 creates, U32 /*hash_code*/) {
  if (!hash) return nullptr;
  const Value name = key_in(hash, key);
  if (!is_magical(hash)) return entry_round(find_slot(hash, name.as_string(), creates));
  const Ref<Scalar> element = magical_element(hash, name, creates);
  return element ? loose_entry(name, element) : nullptr;
}

XS_API SV** hv_store(HV* hash, const char* key, I32 size, SV* sv, U32 /*hash_code*/) {
  if (!hash) return nullptr;
  if (is_magical(hash)) return store_magically(hash, recent_key(key, size), sv);
  Value* slot = store_slot(hash, *recent_key(key, size), sv);
  return slot ? cell_of(*slot) : nullptr;
}

XS_API HE* hv_store_ent(HV* hash, SV* key, SV* sv, U32 /*hash_code*/) {
  if (!hash) return nullptr;
  const Value name = key_in(hash, key);
  if (!is_magical(hash)) return entry_round(store_slot(hash, name.as_string(), sv));
  return store_magically(hash, name, sv) ? loose_entry(name, sv) : nullptr;
}

XS_API bool hv_exists(HV* hash, const char* key, I32 size) { return has_key(hash, recent_key(key, size)); }
XS_API bool hv_exists_ent(HV* hash, SV* key, U32 /*hash_code*/) { return hash && has_key(hash, key_in(hash, key)); }
XS_API SV* hv_delete(HV* hash, const char* key, I32 size, I32 flags) {
  return delete_key(hash, recent_key(key, size), flags);
}

XS_API SV* hv_delete_ent(HV* hash, SV* key, I32 flags, U32 /*hash_code*/) {
  return hash ? delete_key(hash, key_in(hash, key), flags) : nullptr;
}

XS_API void* hv_common_key_len(HV* hash, const char* key, I32 size, int action, SV* sv, U32 hash_code) {
  if (action & HV_DELETE) return hv_delete(hash, key, size, action & G_DISCARD);
  if (action & HV_FETCH_ISEXISTS) return hv_exists(hash, key, size) ? hash : nullptr;
  if (!(action & HV_FETCH_JUST_SV))
    return hv_common(hash, mortal(new_scalar(recent_key(key, size))), nullptr, 0, 0, action, sv, hash_code);
  return action & HV_FETCH_ISSTORE ? hv_store(hash, key, size, sv, 0)
                                   : hv_fetch(hash, key, size, action & HV_FETCH_LVALUE);
}

XS_API void* hv_common(HV* hash, SV* key_sv, const char* key, STRLEN size, int flags, int action, SV* sv,
                       U32 hash_code) {
  const auto signed_size = static_cast<I32>(flags & HVhek_UTF8 ? -size : size);
  if (!key_sv) return hv_common_key_len(hash, key, signed_size, action, sv, hash_code);
  if (action & HV_DELETE) return hv_delete_ent(hash, key_sv, action & G_DISCARD, 0);
  if (action & HV_FETCH_ISEXISTS) return hv_exists_ent(hash, key_sv, 0) ? hash : nullptr;
  HE* entry = action & HV_FETCH_ISSTORE ? hv_store_ent(hash, key_sv, sv, 0)
                                        : hv_fetch_ent(hash, key_sv, action & HV_FETCH_LVALUE, 0);
  return entry && action & HV_FETCH_JUST_SV ? static_cast<void*>(skein_entry_cell(entry)) : entry;
}

XS_API void hv_clear(HV* hash) {
  if (!hash) return;
  if (is_magical(hash)) in_perl([&] { clear(*hash); });
  else clear(*hash);
  destroy_released();
}

XS_API void hv_undef(HV* hash) { hv_clear(hash); }
XS_API void hv_ksplit(HV* hash, IV size) { hash->reserve(std::max<IV>(size, 0)); }
XS_API SV* hv_scalar(HV* hash) {
  return mortal(new_scalar(in_perl([&] { return scalar_value(*hash); })));
}
XS_API U32 skein_hash_of(const char* bytes, STRLEN size) { return String::make({bytes, size})->hash(); }

// As in perl, the keys of a tied hash are not counted.
XS_API STRLEN skein_key_count(HV* hash) {
  if (!is_magical(hash) || tied_object_slot(*hash)) return hash->size();
  return in_perl([&] { return size_of(*hash); });
}

XS_API I32 hv_iterinit(HV* hash) {
  if (!hash) fail("Bad hash");
  const auto count = static_cast<I32>(skein_key_count(hash));
  hash->reset_iterator();
  return count;
}

XS_API HE* hv_iternext(HV* hash) {
  if (!hash) fail("Bad hash");
  if (!is_magical(hash)) return reinterpret_cast<HE*>(hash->next_entry());
  const Value key = in_perl([&] { return next_key(*hash); });
  return key.is_defined() ? loose_entry(key, magical_element(hash, key, true)) : nullptr;
}

XS_API SV** skein_entry_cell(HE* entry) { return is_loose(entry) ? &entry->skein_value : cell_of(real(entry).slot); }
XS_API SV* hv_iterval(HV* /*hash*/, HE* entry) { return *skein_entry_cell(entry); }
XS_API SV* hv_iterkeysv(HE* entry) { return mortal(newSVhek(entry->hent_hek)); }

XS_API char* skein_entry_key(HE* entry, STRLEN* size) {
  if (is_loose(entry)) return sv_2pv_flags(entry->hent_hek->skein_key.sv, size, 0);
  *size = real(entry).key->size();
  return const_cast<char*>(real(entry).key->data());
}

XS_API char* hv_iterkey(HE* entry, I32* size) {
  STRLEN full_size = 0;
  char* key = skein_entry_key(entry, &full_size);
  *size = static_cast<I32>(full_size);
  return key;
}

XS_API SV* hv_iternextsv(HV* hash, char** key, I32* size) {
  HE* entry = hv_iternext(hash);
  if (!entry) return nullptr;
  *key = hv_iterkey(entry, size);
  return hv_iterval(hash, entry);
}

}  // namespace skein::xs
