// Params::Util, which PPI and Sub::Exporter need. It takes from Params::Util::PP each function that its compiled half
// does not define, but does not load unless that half does.
#include "runtime/modules/registry.hpp"

namespace skein {

void boot_params_util() {}

}  // namespace skein
