// Boots POSIX, and holds the conventions that its parts share.
#include "runtime/modules/bundled/posix/posix.hpp"

#include "runtime/modules/registry.hpp"
#include "runtime/os/system_call.hpp"

namespace skein {

Value posix::system_result(std::int64_t result) {
  if (result == -1) {
    failed_with(errno);
    return {};
  }
  return result == 0 ? Value("0 but true") : Value(result);
}

Value posix::make_structure(std::string_view class_name, const void* bytes, std::size_t size) {
  const Ref<Scalar> scalar = Scalar::make(std::string_view(static_cast<const char*>(bytes), size));
  bless(*scalar, machine().stash(class_name));
  return Value::reference(*scalar);
}

Scalar& posix::structure_in(const Value& object, std::string_view class_name, std::size_t size, std::string_view role) {
  if (object.is(Tag::ScalarRef) && object.blessed() && object.blessed()->isa(*String::make(class_name))) {
    Scalar& scalar = object.as<Scalar>();
    if (scalar.value.is_string() && scalar.value.as_string().size() == size) return scalar;
  }
  fail(std::string(role) + " is not of type " + std::string(class_name));
}

void boot_posix() {
  Package module("POSIX");
  for (const auto define : {posix::define_constants, posix::define_mathematics, posix::define_strings,
                            posix::define_time, posix::define_locale, posix::define_signals, posix::define_terminals,
                            posix::define_processes, posix::define_files})
    define(module);
}

}  // namespace skein
