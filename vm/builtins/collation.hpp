// The order of strings under `use locale`.
#pragma once

#include "vm/semantics/operators.hpp"

namespace skein {

// `cmp`, `lt`, `le`, `gt` or `ge`, by the rules of LC_COLLATE. It may run Perl.
Value collated(Overload operation, const Value& left, const Value& right);

// The builtins that the parser puts in place of those operators. Each has the name that messages give its operator.
void install_collation_builtins();

}  // namespace skein
