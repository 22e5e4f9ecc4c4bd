// The compiled half of re.pm, which is all about the insides of perl's own engine. What programs use of re::, such as
// is_regexp and regnames, exists without it: see vm/matching/regex_builtins.cpp.
#include "vm/exec/binding.hpp"

namespace skein {

void boot_re() {
  Package re("re");
  re.define("install", "", [] { fail("use re 'debug' is not supported: Skein does not have perl's regex engine"); });
  const auto refuse = [](Call& call) {
    fail(call.code.full_name() + " is not supported: Skein does not have perl's regex optimiser");
  };
  re.define("regmust", "$", refuse);
  re.define("optimization", "$", refuse);
}

}  // namespace skein
