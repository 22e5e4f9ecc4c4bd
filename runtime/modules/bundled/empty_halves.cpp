// Modules that need nothing of their compiled half here, but which do not load without it.
#include "runtime/modules/registry.hpp"

namespace skein {

// The class inherits all its methods from Math::BigInt::Calc.
void boot_fast_calc() {}

// Their keywords are in vm/syntax/grammar/parse_extension.cpp.
void boot_keyword_defer() {}
void boot_keyword_match() {}
void boot_keyword_try() {}

// It takes from Params::Util::PP each function that is not defined.
void boot_params_util() {}

// The class inherits all its methods from Template::Stash.
void boot_template_stash() {}

}  // namespace skein
