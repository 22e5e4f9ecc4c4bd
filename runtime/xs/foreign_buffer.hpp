// A scalar whose string is in memory that C has supplied, with SvPV_set. Perl sees what is there at each read. Once it
// is assigned to, the scalar is an ordinary one again.
#pragma once

#include <cstdlib>

#include "runtime/xs/annex.hpp"

namespace skein::xs {

class ForeignBuffer final : public Magic {
 public:
  explicit ForeignBuffer(Scalar& owner) : owner_(owner) { annex_of(owner).has_foreign_bytes = true; }
  ~ForeignBuffer() override {
    if (capacity > 0) std::free(bytes);
  }
  static ForeignBuffer* of(const Referent& sv) {
    const Annex* annex = sv.has(Referent::Magical) ? annex_if_any(sv) : nullptr;
    return annex && annex->has_foreign_bytes ? static_cast<const Scalar&>(sv).find_magic<ForeignBuffer>() : nullptr;
  }

  // The scalar's own value is a number, or undef.
  Value get() override {
    if (!is_string) return own_value();
    Ref<String> text = String::make({bytes, size}, encoding);
    return own_value().is_defined() ? dualvar(own_value(), std::move(text)) : Value(std::move(text));
  }
  void set(const Value& value) override {
    const Ref<Magic> self = this;
    annex_of(owner_).has_foreign_bytes = false;
    Magic::set(value);
    owner_.detach(*this);
  }

  char* bytes = nullptr;
  STRLEN size = 0;
  STRLEN capacity = 0;  // Zero unless the scalar owns the memory.
  Encoding encoding = Encoding::Bytes;
  bool is_string = false;  // SvPOK

 private:
  Scalar& owner_;
};

}  // namespace skein::xs
