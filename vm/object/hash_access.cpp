// The hash half of containers.hpp.
#include "vm/object/containers.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/element_proxy.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/glob_scalar.hpp"
#include "vm/object/realm.hpp"
#include "vm/object/side_tables.hpp"
#include "vm/object/translated_hash.hpp"

namespace skein {
namespace {

bool is_locked(const Hash& hash) { return hash.has(Referent::ReadOnly); }

void check_allowed(const Hash& hash, const String& key) {
  if (is_locked(hash) && !hash.has_entry(key))
    fail("Attempt to access disallowed key '" + key.to_utf8() + "' in a restricted hash");
}

bool is_read_only(const Value& slot) { return slot.is_box() && slot.as<Scalar>().has(Referent::ReadOnly); }

void note_change(Hash& hash, const String& key) {
  if (hash.has(Referent::IsStash)) static_cast<Stash&>(hash).entry_changed(key);
}

// The variable that an element's slot is. In a stash that may be a glob.
Ref<Scalar> variable_in(const Hash& hash, Value& slot) {
  return slot.is(Tag::Glob) && hash.has(Referent::IsStash) ? glob_as_scalar(slot.as<Glob>()) : box(slot);
}

Value& writable_slot(Hash& hash, String& key) {
  check_allowed(hash, key);
  note_change(hash, key);
  return hash.slot(key);
}

enum class Passing : std::uint8_t { Copies, Aliases };

void flatten(Hash& hash, HashPart part, Passing passing, List& out) {
  hash.reset_iterator();
  if (hash.has(Referent::Magical)) {
    if (const Ref<TranslatedHash> view = translation_of(hash)) return flatten(*view->storage, part, passing, out);
    List keys;
    for (Value key = next_key(hash); key.is_defined(); key = next_key(hash)) keys.push(key);
    for (const Value& key : keys) {
      if (part != HashPart::Values) out.push(key);
      if (part == HashPart::Keys) continue;
      out.push(passing == Passing::Copies ? fetch(hash, key)
                                          : Value::owning(Tag::Box, ElementProxy::scalar(hash, key)));
    }
    return;
  }
  const std::size_t start = out.size();
  out.reserve_more(hash.size() * (part == HashPart::Pairs ? 2 : 1));
  // Another thread may change the hash between two pieces.
  const std::size_t first = hash.first_position();
  in_pieces(hash.entries().size(), [&](std::size_t from, std::size_t to) {
    const std::span<Hash::Entry> entries = hash.entries();
    const auto clamped = [&](std::size_t index) {
      return std::min(std::max(first + index, hash.first_position()) - hash.first_position(), entries.size());
    };
    for (Hash::Entry& entry : entries.subspan(clamped(from), clamped(to) - clamped(from))) {
      if (!entry.exists()) continue;
      if (part != HashPart::Values) out.push(entry.key);
      if (part != HashPart::Keys)
        out.push(passing == Passing::Aliases ? alias(*variable_in(hash, entry.slot)) : entry.slot);
    }
  });
  // Only now, since reading a tied element could change the hash.
  if (passing == Passing::Copies && part != HashPart::Keys)
    for (Value& item : paced(out.from(start)))
      if (item.is_box()) item = load(item);
}

}  // namespace

std::size_t size_of(Hash& hash) {
  if (!hash.has(Referent::Magical)) return hash.size();
  if (const TranslatedHash* view = translation_of(hash)) return view->storage->size();
  std::size_t count = 0;
  for (hash.reset_iterator(); next_key(hash).is_defined();) ++count;
  return count;
}

Value scalar_value(Hash& hash) {
  if (const Ref<HashMagic> magic = magic_of(hash)) return magic->scalar();
  return hash.size();
}

Value fetch(Hash& hash, const Value& key) {
  if (const Ref<HashMagic> magic = magic_of(hash)) return magic->fetch(load(key));
  const Ref<String> name = to_string(key);
  if (const Value* slot = hash.find(*name)) return load(*slot);
  check_allowed(hash, *name);
  return {};
}

void store(Hash& hash, const Value& key, Value value) {
  if (const Ref<HashMagic> magic = magic_of(hash)) return magic->store(load(key), value);
  const Ref<String> name = to_string(key);
  if (hash.has(Referent::IsStash)) {
    const Value* slot = hash.find(*name);
    if (value.is(Tag::Glob) || (slot && peek(*slot).is(Tag::Glob)))
      return static_cast<Stash&>(hash).glob(*name).assign(value);
  }
  assign(writable_slot(hash, *name), std::move(value));
}

bool exists(Hash& hash, const Value& key) {
  if (const Ref<HashMagic> magic = magic_of(hash)) return magic->exists(load(key));
  return hash.find(*to_string(key)) != nullptr;
}

Value remove(Hash& hash, const Value& key) {
  if (const Ref<HashMagic> magic = magic_of(hash)) return magic->remove(load(key));
  const Ref<String> name = to_string(key);
  note_change(hash, *name);
  if (!is_locked(hash)) return load(hash.remove(*name));
  if (!hash.has_entry(*name)) fail("Attempt to delete disallowed key '" + name->to_utf8() + "' from a restricted hash");
  if (const Value* slot = hash.find(*name); slot && is_read_only(*slot))
    fail("Attempt to delete readonly key '" + name->to_utf8() + "' from a restricted hash");
  return load(hash.hide(*name));
}

Ref<Scalar> element(Hash& hash, const Value& key) {
  if (hash.has(Referent::Magical)) {
    const Ref<TranslatedHash> view = translation_of(hash);
    if (!view) return ElementProxy::scalar(hash, load(key));
    return element(*view->storage, view->translate(load(key), TranslatedHash::Use::Create));
  }
  const Ref<String> name = to_string(key);
  if (!hash.has(Referent::IsStash)) return box(writable_slot(hash, *name));
  Value* existing = hash.find(*name);
  if (existing && existing->is(Tag::Glob)) return variable_in(hash, *existing);
  Value& slot = writable_slot(hash, *name);
  return slot.is_defined() ? box(slot) : ElementProxy::scalar(hash, name);
}

Ref<Scalar> deferred_element(Hash& hash, const Value& key) {
  if (hash.has(Referent::Magical))
    return translation_of(hash) && exists(hash, key) ? element(hash, key) : ElementProxy::scalar(hash, load(key));
  const Ref<String> name = to_string(key);
  Value* slot = hash.find(*name);
  return slot && (slot->is(Tag::Glob) || !hash.has(Referent::IsStash)) ? variable_in(hash, *slot)
                                                                       : ElementProxy::scalar(hash, name);
}

void clear(Hash& hash) {
  if (const Ref<HashMagic> magic = magic_of(hash)) {
    hash.reset_iterator();
    return magic->clear();
  }
  if (hash.has(Referent::IsStash)) packages_changed();
  if (!is_locked(hash)) return hash.clear();
  for (Hash::Entry& entry : hash.entries()) {
    if (is_read_only(entry.slot))
      fail("Attempt to delete readonly key '" + entry.key->to_utf8() + "' from a restricted hash");
    if (entry.exists()) hash.hide(*entry.key);
  }
}

void replace_contents(Hash& hash, Values moved_pairs) {
  if (moved_pairs.size() > undivided_work && !hash.flags) [[unlikely]] {
    const Ref<Hash> whole = Hash::make();
    whole->reserve(moved_pairs.size() / 2);
    Pace pace;
    for (std::size_t index = 0; index < moved_pairs.size(); index += 2, pace.step(4))
      whole->slot(*to_string(moved_pairs[index])) =
          index + 1 < moved_pairs.size() ? std::move(moved_pairs[index + 1]) : Value();
    clear(hash);
    return hash.swap_contents(*whole);
  }
  if (hash.flags || hash.size()) clear(hash);
  if (!hash.flags) hash.reserve(moved_pairs.size() / 2);
  for (std::size_t index = 0; index < moved_pairs.size(); index += 2) {
    const Value& key = moved_pairs[index];
    Value value = index + 1 < moved_pairs.size() ? std::move(moved_pairs[index + 1]) : Value();
    if (!hash.flags && key.is_string()) hash.slot(key.as_string()) = std::move(value);
    else store(hash, key, std::move(value));
  }
}

Value next_key(Hash& hash) {
  const Ref<HashMagic> magic = magic_of(hash);
  if (!magic) {
    const Hash::Entry* entry = hash.next_entry();
    return entry ? Value(entry->key) : Value();
  }
  magic->last_key = hash.begin_iteration() ? magic->first_key() : magic->next_key(Value(magic->last_key));
  if (!magic->last_key.is_defined()) hash.reset_iterator();
  return magic->last_key;
}

void copy_elements(Hash& hash, HashPart part, List& out) { flatten(hash, part, Passing::Copies, out); }
void alias_elements(Hash& hash, HashPart part, List& out) { flatten(hash, part, Passing::Aliases, out); }

}  // namespace skein
