// Finding the text that `require` and `do` compile.
#pragma once

#include "vm/exec/compiler_interface.hpp"

namespace skein {

// "Foo::Bar" to "Foo/Bar.pm".
std::string module_file(std::string_view module);

struct PerlVersion {
  static PerlVersion of(const Value& number_or_vstring);
  std::string text() const;
  auto operator<=>(const PerlVersion&) const = default;

  unsigned major = 0, minor = 0, patch = 0;
};
enum class Bound : std::uint8_t { AtLeast, Below };  // `use VERSION` or `no VERSION`.
void check_perl_version(const Value& wanted, Bound bound);

// Source that is about to be compiled and run.
struct PendingUnit : Object {
  void dispose() override;

  SourceUnit unit;
  Ref<String> request;  // The key in %INC, or the text of an eval.
  Ref<Object> loading;  // Until a `require` has succeeded or failed: what other threads that want the file wait for.
};

// Both look through @INC and enter the file in %INC.
Ref<PendingUnit> find_required(String& name);  // Null if it is loaded already. Fails if there is no such file.
Ref<PendingUnit> find_for_do(String& name);    // Null, with $! set, if there is no such file.

}  // namespace skein
