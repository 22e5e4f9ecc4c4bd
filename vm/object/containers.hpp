// Arrays and hashes as Perl code sees them: these operations honour ties, read-only flags, locked keys, @ISA and
// stashes, take negative indices, and take and give plain values. Any of them may run Perl or fail.
#pragma once

#include "vm/object/array.hpp"
#include "vm/object/hash.hpp"

namespace skein {

// Stands in for an array's storage: a tie, or a special variable like @-. Indices are not negative.
// A read-only array needs only `size` and `fetch`; the defaults of the others are built on `store` and `resize`.
class ArrayMagic : public Object {
 public:
  virtual std::int64_t size() = 0;
  virtual Value fetch(std::int64_t index) = 0;
  virtual bool exists(std::int64_t index);
  virtual void store(std::int64_t index, const Value& value);
  virtual void resize(std::int64_t size);
  virtual Value remove(std::int64_t index);
  virtual void clear();
  virtual void reserve(std::int64_t /*size*/) {}
  virtual bool takes_negative_indices() { return false; }
  virtual Value* tie_slot() { return nullptr; }                             // It holds the object, if this is a tie.
  virtual Scalar* real_element(std::int64_t /*index*/) { return nullptr; }  // Where it has none, a proxy is made.
  // push, pop, shift, unshift and splice, by their TIEARRAY method names.
  virtual List perform(std::string_view method, Values arguments, bool wants_list);
};

// Stands in for a hash's storage: a tie, or a special variable like %SIG or %+.
class HashMagic : public Object {
 public:
  virtual Value fetch(const Value& key) = 0;
  virtual bool exists(const Value& key) = 0;
  virtual Value first_key() = 0;  // Undef at the end.
  virtual Value next_key(const Value& last) = 0;
  virtual void store(const Value& key, const Value& value);  // The defaults refuse changes.
  virtual Value remove(const Value& key);
  virtual void clear();
  virtual Value scalar();
  virtual Value* tie_slot() { return nullptr; }  // As an array's.
  // For `local` on an element: the record that undoes it. Null to have it fetched now and stored again later.
  virtual Ref<class Saved> localize(const Value& /*key*/) { return nullptr; }

  Value last_key;  // Where `each` stands.
};

// Null unless the container is Magical.
ArrayMagic* magic_of(const Array& array);
HashMagic* magic_of(const Hash& hash);
// Null takes the magic away. While it is there, the container's own elements are out of sight.
void set_magic(Array& array, Ref<ArrayMagic> magic);
void set_magic(Hash& hash, Ref<HashMagic> magic);

// The container that a slot is or refers to, if its storage can be used directly; otherwise null.
constexpr unsigned unreadable = Referent::Magical | Referent::OverloadsDeref;
constexpr unsigned unwritable = unreadable | Referent::ReadOnly | Referent::Watched;
[[gnu::always_inline]] inline Array* plain_array(const Value& slot, unsigned excluded) {
  const Value& value = peek(slot);
  return value.is(Tag::ArrayRef) && !value.referent().has(excluded) ? &value.as<Array>() : nullptr;
}
[[gnu::always_inline]] inline Hash* plain_hash(const Value& slot, unsigned excluded) {
  const Value& value = peek(slot);
  return value.is(Tag::HashRef) && !value.referent().has(excluded) ? &value.as<Hash>() : nullptr;
}

// Call it before changing the storage of a container that is not Magical: it refuses if the container is read-only.
void prepare_to_change(Referent& container);

std::size_t size_of(Array& array);
Value fetch(Array& array, std::int64_t index);
void store(Array& array, std::int64_t index, Value value);
bool exists(Array& array, std::int64_t index);
Value remove(Array& array, std::int64_t index);
Ref<Scalar> element(Array& array, std::int64_t index);  // The element itself, created if need be.
// The element itself if it exists, else a stand-in that creates it when written to.
Ref<Scalar> deferred_element(Array& array, std::int64_t index);
void push(Array& array, Values moved);
void unshift(Array& array, Values moved);
Value pop(Array& array);
Value shift(Array& array);
void resize(Array& array, std::int64_t size);
void clear(Array& array);
void replace_contents(Array& array, Values moved);
void copy_elements(Array& array, List& out);
void alias_elements(Array& array, List& out);  // Pushes boxes.

// A key is any plain value: it is made a string unless the hash is tied.
std::size_t size_of(Hash& hash);
Value scalar_value(Hash& hash);  // %hash in scalar context.
Value fetch(Hash& hash, const Value& key);
void store(Hash& hash, const Value& key, Value value);
bool exists(Hash& hash, const Value& key);
Value remove(Hash& hash, const Value& key);
Ref<Scalar> element(Hash& hash, const Value& key);
Ref<Scalar> deferred_element(Hash& hash, const Value& key);
void clear(Hash& hash);
void replace_contents(Hash& hash, Values moved_pairs);
Value next_key(Hash& hash);  // Steps the iterator of `each`; undef at the end.

enum class HashPart : std::uint8_t { Keys, Values, Pairs };
void copy_elements(Hash& hash, HashPart part, List& out);
void alias_elements(Hash& hash, HashPart part, List& out);  // Pushes the values' boxes.

}  // namespace skein
