// Attaching magic to containers, and the defaults that a special array or hash need not write for itself.
#include "vm/object/containers.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/realm.hpp"
#include "vm/object/side_tables.hpp"

namespace skein {
namespace {

Object* attached(const Referent& container) {
  return container.has(Referent::Magical) ? realm().side_tables->container_magic.find(&container)->second.get()
                                          : nullptr;
}

void attach(Referent& container, Ref<Object> magic) {
  auto& table = realm().side_tables->container_magic;
  const Ref<Object> previous = realm().side_tables->take_magic(container);
  container.unset(Referent::Magical);
  if (container.has(Referent::Extended)) extension_of(container).has_new_magic = true;
  if (!magic) return;
  container.set(Referent::Magical);
  table.emplace(&container, std::move(magic));
}

}  // namespace

ArrayMagic* magic_of(const Array& array) { return static_cast<ArrayMagic*>(attached(array)); }
HashMagic* magic_of(const Hash& hash) { return static_cast<HashMagic*>(attached(hash)); }
void set_magic(Array& array, Ref<ArrayMagic> magic) { attach(array, std::move(magic)); }
void set_magic(Hash& hash, Ref<HashMagic> magic) { attach(hash, std::move(magic)); }

void prepare_to_change(Referent& container) {
  if (container.has(Referent::ReadOnly)) fail_read_only();
  if (container.has(Referent::Watched)) realm().dependencies.classes_changed();
}

bool ArrayMagic::exists(std::int64_t index) { return index < size() && fetch(index).is_defined(); }
void ArrayMagic::store(std::int64_t /*index*/, const Value& /*value*/) { fail_read_only(); }
void ArrayMagic::resize(std::int64_t /*size*/) { fail_read_only(); }
void ArrayMagic::clear() { resize(0); }

Value ArrayMagic::remove(std::int64_t index) {
  Value old = fetch(index);
  store(index, {});
  return old;
}

List ArrayMagic::perform(std::string_view /*method*/, Values /*arguments*/, bool /*wants_list*/) { fail_read_only(); }

void HashMagic::store(const Value& /*key*/, const Value& /*value*/) { fail_read_only(); }
Value HashMagic::remove(const Value& /*key*/) { fail_read_only(); }
void HashMagic::clear() { fail_read_only(); }

Value HashMagic::scalar() {
  std::size_t count = 0;
  for (Value key = first_key(); key.is_defined(); key = next_key(key)) ++count;
  return count;
}

}  // namespace skein
