// What most files of runtime/ need, precompiled. Each still includes what it uses.

#include "standard_headers.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/containers.hpp"
