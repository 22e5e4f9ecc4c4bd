// An array while C indexes it through AvARRAY: its elements move to a vector of pointers, which Perl reaches as magic.
// They move back once Perl has used it for about as long as moving them takes, or changes its length.
#pragma once

#include "runtime/xs/annex.hpp"

namespace skein::xs {

class PointerArray final : public ArrayMagic {
 public:
  explicit PointerArray(Array& array) : array_(array) {}
  ~PointerArray() override;
  // Null unless the array's elements are in one.
  static PointerArray* of(const Array& array) {
    Annex* annex = array.has(Referent::Magical) ? annex_if_any(array) : nullptr;
    PointerArray* pointers = annex ? annex->part<ArrayPart>().pointers.get() : nullptr;
    return pointers && pointers->holds_elements_ ? pointers : nullptr;
  }
  static skein_vector& vector_for(Array& array);
  void move_back();

  void extend(ssize_t last);
  SV** place(ssize_t index);  // It becomes part of the array.

  std::int64_t size() override;
  Value fetch(std::int64_t index) override;
  bool exists(std::int64_t index) override;
  void store(std::int64_t index, const Value& value) override;
  void resize(std::int64_t size) override;
  Value remove(std::int64_t index) override;
  List perform(std::string_view method, Values arguments, bool wants_list) override;
  Scalar* real_element(std::int64_t index) override;

  skein_vector vector{nullptr, -1, -1};

 private:
  struct ArrayPart : AnnexPart {
    Ref<PointerArray> pointers;
  };

  static skein_vector& take_elements(Array& array);
  bool stays();

  Array& array_;
  bool holds_elements_ = false;
  std::int64_t uses_ = 0;  // By Perl, since C last asked for the vector.
};

}  // namespace skein::xs
