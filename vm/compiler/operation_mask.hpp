// Opcode's mask: the operators of perl that code may not be compiled with.
#pragma once

#include <string>

namespace skein {

struct SubTree;

// The mask in force: a bit for each of perl_operations(), as `vec` numbers them. Empty while nothing has been masked.
std::string& operation_mask();

// Fails if perl would compile the tree with a masked operator, or if it cannot be told which operators that would take.
void enforce_operation_mask(const SubTree& tree);

}  // namespace skein
