// The compiled half of Hash::Util::FieldHash: hashes keyed by the addresses of references, whose entries can be made
// to go when the referent does.
#include <algorithm>
#include <functional>
#include <unordered_map>
#include <vector>

#include "runtime/modules/registry.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/side_tables.hpp"
#include "vm/object/translated_hash.hpp"

namespace skein {
namespace {

Value address_of(Referent& object) { return visible_address(object); }
Value id_of(const Value& value) { return value.is_reference() ? address_of(value.referent()) : value; }

// The objects that are registered, and the hashes that each is to be deleted from.
class Registry : public FreeHook {
 public:
  // `make_guard`, if there is one, gives a value to be released when the object is freed.
  void add(Referent& object, Hash* field, const std::function<Value()>& make_guard = nullptr) {
    const auto [entry, is_new] = fields_.try_emplace(&object);
    if (field) {
      auto known = std::ranges::find(entry->second, Ref<Hash>(field), &Field::hash);
      if (known == entry->second.end()) known = entry->second.insert(known, {field, {}});
      if (make_guard && !known->guard.is_defined()) known->guard = make_guard();
    }
    if (!is_new) return;
    on_free(object, Ref<FreeHook>(*this));
    Value weak = Value::reference(object);
    box(weak).weaken();
    objects->slot(*to_string(address_of(object))) = std::move(weak);
  }

  Value find(const Value& id) const {
    const Value* slot = id.is_defined() ? objects->find(*to_string(id)) : nullptr;
    return slot ? load(*slot) : Value();
  }

  void freed(Referent& object) override {
    const Ref<String> id = to_string(address_of(object));
    const auto entry = fields_.extract(&object);
    objects->remove(*id);
    for (const Field& field : entry.mapped()) removed_.push_back(field.hash->remove(*id));
    if (std::exchange(is_releasing_, true)) return;
    while (!removed_.empty()) {
      const Value last = std::move(removed_.back());
      removed_.pop_back();
    }
    is_releasing_ = false;
  }

  Ref<Hash> objects = Hash::make();  // Weak references by id. The module's Perl half shows it as _ob_reg.

 private:
  struct Field {
    Ref<Hash> hash;
    Value guard;
  };
  std::unordered_map<const Referent*, std::vector<Field>> fields_;
  // A value may be the key of another entry, and so on. Only the outermost `freed` releases them, so as not to recurse.
  std::vector<Value> removed_;
  bool is_releasing_ = false;
};
Registry& registry() { return machine().state<Registry>(); }

// Deleting from a tied hash runs Perl, which a FreeHook must not do. So it is the DESTROY method of a guard.
struct TiedEntry : Object {
  static constexpr const char* guard_class = "Hash::Util::FieldHash::_TiedEntry";
  TiedEntry(TranslatedHash& field_hash, Value object_id) : hash(field_hash), id(std::move(object_id)) {}

  static Value guard(TranslatedHash& hash, Value id) {
    const Ref<Scalar> holder = Scalar::make(Value::object(make<TiedEntry>(hash, std::move(id))));
    bless(*holder, machine().stash(guard_class));
    return Value::reference(*holder);
  }
  static void remove(const Value& guard) {
    const Ref<TiedEntry> entry = guard.is(Tag::ScalarRef) ? guard.as<Scalar>().value.object_if<TiedEntry>() : nullptr;
    if (const Ref<HashMagic> tie = entry ? entry->hash->tie : nullptr) tie->remove(entry->id);
  }

  const Ref<TranslatedHash> hash;
  const Value id;
};

class FieldHash : public TranslatedHash {
 public:
  enum Mode : std::uint8_t { Plain, Ids, Fields };  // As the Perl half numbers them.
  explicit FieldHash(Mode hash_mode) : mode(hash_mode) {}

  Value translate(const Value& key, Use use) override {
    if (mode != Fields || use != Use::Create) return id_of(key);
    if (const Value object = key.is_reference() ? key : registry().find(key); object.is_reference())
      registry().add(object.referent(), storage.get(),
                     [&] { return tie ? TiedEntry::guard(*this, id_of(object)) : Value(); });
    return id_of(key);
  }

  const Mode mode;
};

// Gives the hash's mode, after setting it unless `mode` is Plain.
int convert_hash(const Value& reference, int mode) {
  if (!reference.is(Tag::HashRef)) return FieldHash::Plain;
  Hash& hash = reference.as<Hash>();
  if (const auto* field = dynamic_cast<FieldHash*>(magic_of(hash))) return field->mode;
  if (mode == FieldHash::Plain || hash.has(Referent::Magical | Referent::IsStash)) return FieldHash::Plain;
  const Ref<FieldHash> field = make<FieldHash>(mode == FieldHash::Ids ? FieldHash::Ids : FieldHash::Fields);
  for (const Hash::Entry& entry : hash.entries())
    if (entry.exists()) field->storage->slot(*entry.key) = entry.slot;
  hash.clear();
  set_magic(hash, field);
  return field->mode;
}

Value register_object(const Value& object, Values hashes) {
  if (!object.is_reference()) fail("Attempt to register a non-ref");
  registry().add(object.referent(), nullptr);
  for (const Value& reference : hashes) {
    if (!reference.is(Tag::HashRef)) continue;
    const TranslatedHash* translation = translation_of(reference.as<Hash>());
    registry().add(object.referent(), translation ? translation->storage.get() : &reference.as<Hash>());
  }
  return object;
}

}  // namespace

void boot_field_hash() {
  Package module("Hash::Util::FieldHash");
  if (const Ref<Code> accessor = module.stash().find_method("_ob_reg"))
    if (const Value objects = call_scalar(*accessor); objects.is(Tag::HashRef)) registry().objects = objects.as<Hash>();
  module.define("_fieldhash", "$$", [](const Value& reference, int mode) { return convert_hash(reference, mode); });
  Package(TiedEntry::guard_class).define("DESTROY", [](const Value& guard) { TiedEntry::remove(guard); });
  module.define("id", "$", [](const Value& value) { return id_of(value); });
  module.define("id_2obj", "$", [](const Value& id) { return registry().find(id); });
  module.define("register", "$@", [](const Value& object, Values hashes) { return register_object(object, hashes); });
}

}  // namespace skein
