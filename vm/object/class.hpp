// The classes of `use feature 'class'`, and their objects.
//
// An object is a row of slots, one for each field, with those of the base classes first. So a field's number is known
// when it is declared, and a method reads it as it does one of its own variables: see Space::Field.
#pragma once

#include <vector>

#include "vm/object/code.hpp"
#include "vm/object/hash.hpp"

namespace skein {

// Which arguments a default takes the place of: `=`, `//=` or `||=`.
enum class DefaultFor : std::uint8_t { Missing, Undefined, False };

class Class : public Object {
 public:
  struct Field {
    enum class Default : std::uint8_t { None, Constant, EmptyArray, EmptyHash, Computed };

    Ref<String> parameter;  // Null unless it has :param.
    Default start = Default::None;
    DefaultFor replaces = DefaultFor::Missing;
    Value source;  // The constant, or a reference to a method that assigns to the field.
  };

  explicit Class(Stash& home) : package(&home) {}

  bool derives_from(const Class& base) const {
    const Class* each = this;
    while (each && each != &base) each = each->parent.get();
    return each;
  }

  Stash* const package;
  Ref<Class> parent;
  // These three start as copies of the parent's.
  std::vector<Field> fields;
  Ref<Hash> parameters = Hash::make();  // From a name to the number of its field.
  List adjusters;                       // References to the ADJUST blocks, which are methods.
  bool is_complete = false;             // Its block has been compiled. Only then can it have objects.
  bool has_subclasses = false;
};

class ClassObject : public Referent {
 public:
  static Ref<ClassObject> make(Class& its_class);  // Its fields are Absent, until they are initialised.
  ~ClassObject();

  Values fields() const { return {fields_, type->fields.size()}; }

  const Class* const type;  // Its package, which the object counts, keeps it.

 private:
  friend struct FieldOffsets;
  explicit ClassObject(const Class& its_class) : Referent(Kind::ClassObject), type(&its_class) {}

  Value* fields_ = nullptr;
};

}  // namespace skein
