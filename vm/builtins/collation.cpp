#include "vm/builtins/collation.hpp"

#include <cstring>

#include "vm/bytecode/operation_names.hpp"
#include "vm/characters/character_locale.hpp"
#include "vm/exec/binding.hpp"
#include "vm/object/overload.hpp"

namespace skein {
namespace {

// What cannot be had in the locale's own encoding stays as it is.
Ref<String> in_locale_encoding(String& text) {
  Ref<String> recoded = is_utf8_locale() ? upgraded(text) : downgraded(text);
  return recoded ? recoded : Ref<String>(text);
}

}  // namespace

Value collated(Overload operation, const Value& left, const Value& right) {
  if (!chosen_locale() || is_overloaded(peek(left)) || is_overloaded(peek(right)))
    return binary(operation, left, right);
  const Ref<String> first = to_string(left), second = to_string(right);
  const int order =
      ::strcoll_l(in_locale_encoding(*first)->data(), in_locale_encoding(*second)->data(), chosen_locale());
  // Only equal strings compare equal.
  return order == 0 ? binary(operation, first, second)
                    : binary(operation, order < 0 ? "a" : "b", order < 0 ? "b" : "a");
}

void install_collation_builtins() {
  using enum Overload;
  const auto apply = [](Call& call) {
    call.give(collated(static_cast<Overload>(call.data().as_int()), call[0], call[1]));
  };
  for (const Overload operation : {StringCompare, StringLess, StringLessEqual, StringGreater, StringGreaterEqual})
    Package::builtins().define_native(operation_name(operation), apply, Native::Arguments::Copied,
                                      static_cast<int>(operation));
}

}  // namespace skein
