#include "vm/exec/op.hpp"

namespace skein {

const OpInfo& info_of(OpCode code) {
  static constexpr OpInfo table[] = {
#define OP(name, operands, dispatch, description) {#name, operands, description},
#include "vm/exec/op_table.def"
#undef OP
  };
  return table[static_cast<std::size_t>(code)];
}

}  // namespace skein
