// An order for the objects that are left at the end, in which no destructor finds what its object holds destroyed.
#pragma once

#include "vm/object/list.hpp"

namespace skein {

// Sorts references to objects so that each comes before those that it leads to, unless they lead back to it.
List holders_first(List objects);

}  // namespace skein
