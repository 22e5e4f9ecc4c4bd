// vec: a string as an array of unsigned integers. Those of a byte or more are big-endian; smaller ones fill each byte
// from its low end.
#include <algorithm>

#include "vm/builtins/string_edit.hpp"
#include "vm/builtins/text_builtins.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"

namespace skein {
namespace {

struct Element {
  // From the arguments of any of the three builtins.
  explicit Element(const Call& call) {
    const std::int64_t width = to_int(call[2]);
    const double position = call[1].is_int() ? static_cast<double>(call[1].as_int()) : to_double(call[1]);
    if (width < 1 || width > 64 || (width & (width - 1))) fail("Illegal number of bits in vec");
    if (width > 32) warn(Warning::Portable, "Bit vector size > 32 non-portable");
    bits = static_cast<unsigned>(width);
    is_negative = position <= -1;
    const auto index = static_cast<std::size_t>(position > 0 ? std::min(position, 0x1p48) : 0);
    first_byte = index * bits / 8;
    shift = static_cast<unsigned>(index * bits % 8);
  }

  std::size_t size() const { return (bits + 7) / 8; }
  unsigned mask() const { return (1U << bits) - 1; }  // For an element that is smaller than a byte.

  unsigned bits;
  unsigned shift;
  std::size_t first_byte;
  bool is_negative;
};

Ref<String> vector_bytes(const Value& value) {
  Ref<String> string = to_string(value);
  if (string->is_utf8() && !(string = downgraded(*string)))
    fail("Use of strings with code points over 0xFF as arguments to vec is forbidden");
  return string;
}

std::uint64_t read_element(const Value& value, const Element& element) {
  const Ref<String> string = vector_bytes(value);
  if (element.is_negative || element.first_byte >= string->size()) return 0;
  const auto* bytes = reinterpret_cast<const unsigned char*>(string->data());
  if (element.bits < 8) return bytes[element.first_byte] >> element.shift & element.mask();
  std::uint64_t number = 0;
  for (std::size_t at = element.first_byte; at < element.first_byte + element.size(); ++at)
    number = number << 8 | (at < string->size() ? bytes[at] : 0);
  return number;
}

void write_element(Scalar& variable, const Element& element, std::uint64_t number) {
  if (element.is_negative) fail("Negative offset to vec in lvalue context");
  const std::size_t end = element.first_byte + element.size();
  if (end > String::max_size) fail("Out of memory!");
  Ref<String> string;
  {
    const Value old = variable.get();
    string = old.is_defined() ? vector_bytes(old) : String::make("");
  }
  release_for_editing(variable, *string);
  if (string->is_shared() || end > string->size()) {
    const std::size_t missing = end - std::min(end, string->size());
    StringBuilder own(std::move(string));
    own.append(missing, '\0');
    string = own.finish();
  }
  char* bytes = string->writable_data() + element.first_byte;
  if (element.bits < 8) {
    *bytes =
        static_cast<char>((*bytes & ~(element.mask() << element.shift)) | (number & element.mask()) << element.shift);
  } else {
    for (std::size_t index = element.size(); index--; number >>= 8) bytes[index] = static_cast<char>(number);
  }
  variable.set(std::move(string));
}

// What `\vec(...)` points to.
class ElementMagic : public Magic {
 public:
  ElementMagic(Scalar& variable, const Element& element) : variable_(variable), element_(element) {}

  // The variable may be another of these.
  Value get() override {
    check_stack_headroom();
    const Value vector = variable_->get();
    return vector.is_defined() ? read_element(vector, element_) : 0;
  }
  void set(const Value& value) override {
    check_stack_headroom();
    write_element(*variable_, element_, to_uint(value));
  }

 private:
  Ref<Scalar> variable_;
  Element element_;
};

}  // namespace

void install_vec_builtins() {
  Package builtins = Package::builtins();
  builtins.define_native("vec", [](Call& call) { call.give(read_element(call[0], Element(call))); });
  builtins.define_native("vec=", [](Call& call) {
    const Element element(call);
    write_element(call[0].as<Scalar>(), element, to_uint(call[3]));
    call.give(call[3]);
  });
  builtins.define_native("\\vec", [](Call& call) {
    const Ref<Scalar> element = Scalar::make_magical(make<ElementMagic>(call[0].as<Scalar>(), Element(call)));
    element->set(Referent::IsLvalue);
    call.give(Value::reference(*element));
  });
}

}  // namespace skein
