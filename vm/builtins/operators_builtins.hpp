// The named operators on numbers, lists and ties that the compiler has no op for.
#pragma once

namespace skein {

void install_numeric_builtins();
void install_list_builtins();
void install_tie_builtins();

}  // namespace skein
