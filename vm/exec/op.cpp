#include "vm/exec/op.hpp"

namespace skein {

constinit const OpInfo op_table[] = {
#define OP(name, operands, dispatch, description) {#name, operands, description},
#include "vm/exec/op_table.def"
#undef OP
};

}  // namespace skein
