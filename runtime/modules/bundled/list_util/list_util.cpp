// Loads List::Util.
#include "runtime/modules/bundled/list_util/list_util.hpp"

#include "runtime/modules/core/scalar_util.hpp"
#include "runtime/modules/registry.hpp"

namespace skein {

void boot_list_util() {
  Package package("List::Util");
  list_util::define_folds(package);
  list_util::define_blocks(package);
  list_util::define_pairs(package);
  list_util::define_selections(package);
  package.stash().glob("REAL_MULTICALL").scalar().set(true);
  define_scalar_util();
  define_sub_util();
}

}  // namespace skein
