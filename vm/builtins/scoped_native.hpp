// A native that leaves a record in its caller's block, as `local` does, to be undone when that block is left.
// The parser must know of it, since only a block that may have records looks for them on its way out.
#pragma once

#include "vm/exec/native.hpp"

namespace skein {

// The `data` of such a native.
struct SavesInCallersBlock final : Object {};

inline bool saves_in_callers_block(const Code& code) {
  return code.is_defined() && code.routine->form == Routine::Form::Native &&
         static_cast<const Native&>(*code.routine).data.object_if<SavesInCallersBlock>();
}

}  // namespace skein
