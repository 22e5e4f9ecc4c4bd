// The compiled half of POSIX, a file to a subject. POSIX.pm itself supplies what Perl has a builtin for.
#pragma once

#include "vm/exec/binding.hpp"

namespace skein::posix {

void define_constants(Package& module);
void define_mathematics(Package& module);
void define_strings(Package& module);
void define_time(Package& module);
void define_locale(Package& module);
void define_signals(Package& module);
void define_terminals(Package& module);
void define_processes(Package& module);
void define_files(Package& module);

// The module's convention for what a system call gives: undef with $! set for -1, and "0 but true" for 0.
Value system_result(std::int64_t result);

// An object that is a blessed scalar holding the bytes of a C structure, as SigSet and Termios are.
Value make_structure(std::string_view class_name, const void* bytes, std::size_t size);
// The scalar of such an object. Fails with "`role` is not of type `class_name`" for any other value.
Scalar& structure_in(const Value& object, std::string_view class_name, std::size_t size, std::string_view role);

// A copy of an object's structure, so that nothing points into a string while Perl may run.
template <class Structure>
class Unpacked {
 public:
  Unpacked(const Value& object, std::string_view class_name, std::string_view role)
      : scalar_(structure_in(object, class_name, sizeof(Structure), role)) {
    scalar_->value.as_string().view().copy(reinterpret_cast<char*>(&fields), sizeof fields);
  }
  void write_back() { scalar_->set(std::string_view(reinterpret_cast<const char*>(&fields), sizeof fields)); }

  Structure fields{};

 private:
  Ref<Scalar> scalar_;
};

}  // namespace skein::posix
