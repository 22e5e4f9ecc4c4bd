// A Safe compartment: while a thread is in one, another package stands in for main, and more operators are masked.
#pragma once

#include "vm/object/call.hpp"

namespace skein {

// Makes a package ready to be a root, which calls itself "main".
void prepare_root(Stash& root);
// `mask` is added to the one in force. As in perl, a failure ends here, with a warning.
List call_in_compartment(Stash& root, std::string_view mask, Code& code, Want want);
bool is_in_compartment();

// Masks these operators too, until the innermost compartment is left.
void add_to_operation_mask(std::string_view mask);

}  // namespace skein
