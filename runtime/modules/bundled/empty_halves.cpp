// Modules whose compiled half only speeds up what they also have in Perl, but which do not load without it.
#include "runtime/modules/registry.hpp"

namespace skein {

// The class inherits all its methods from Math::BigInt::Calc.
void boot_fast_calc() {}

// It takes from Params::Util::PP each function that is not defined.
void boot_params_util() {}

// The class inherits all its methods from Template::Stash.
void boot_template_stash() {}

}  // namespace skein
