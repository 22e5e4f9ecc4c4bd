// What the name in \N{...} stands for, in a string or a pattern, under the `use charnames` that is in scope.
#pragma once

#include "vm/text/string.hpp"

namespace skein {

struct NamedCharacters {
  Ref<String> text;   // In UTF-8. It may have any length. Null if the name is wrong,
  std::string error;  // in which case this says why.
};

// It may run Perl.
NamedCharacters characters_named(String& name);

}  // namespace skein
