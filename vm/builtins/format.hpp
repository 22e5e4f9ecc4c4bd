// A format closes over its variables each time that it is written, not when it is declared.
#pragma once

#include "vm/object/code.hpp"

namespace skein {

// A copy of the format that shares the variables of the innermost running call of the code around it.
Ref<Code> close_format(Code& format);

}  // namespace skein
