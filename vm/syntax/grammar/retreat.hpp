// Programs try `eval STRING` to see whether it compiles, and a C++ exception through the parser costs many times the
// parsing. So after the usual fatal errors the parser retreats instead: it moves to the end of the text, where each
// of its routines returns. Nothing that it finds wrong on the way is reported.
#pragma once

#include "vm/exec/machine.hpp"

namespace skein {

class Retreat {
 public:
  // Calls $SIG{__DIE__}, and then silences it and all warnings.
  explicit Retreat(Value error);
  // Makes the error the thread's pending unwind, in place of any later one.
  ~Retreat();
  Retreat(const Retreat&) = delete;
  Retreat& operator=(const Retreat&) = delete;

 private:
  Value error_;
  Machine::WarnOverride warn_override_;
  Value die_hook_;
};

}  // namespace skein
