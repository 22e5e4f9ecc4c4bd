#include "vm/object/class.hpp"

#include "vm/object/convert.hpp"
#include "vm/object/stash.hpp"

namespace skein {

Ref<ClassObject> ClassObject::make(Class& its_class) {
  auto object = Ref<ClassObject>::adopt(new (heap().allocate_referent(Kind::ClassObject)) ClassObject(its_class));
  if (const std::size_t count = its_class.fields.size()) {
    object->fields_ = static_cast<Value*>(heap().allocate(count * sizeof(Value)));
    std::uninitialized_fill_n(object->fields_, count, Value::absent());
  }
  bless(*object, *its_class.package);
  return object;
}

// As in perl, the last field goes first.
ClassObject::~ClassObject() {
  if (!fields_) return;
  const Values slots = fields();
  std::destroy(slots.rbegin(), slots.rend());
  heap().free(fields_, slots.size_bytes());
}

}  // namespace skein
