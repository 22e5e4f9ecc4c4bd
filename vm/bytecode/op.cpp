#include "vm/bytecode/op.hpp"

namespace skein {
namespace {

// The names that rows use in their three columns.
namespace roles {
using enum Role;
template <class... Roles>
constexpr std::array<Role, 4> of(Roles... used) {
  return {used...};
}
#define OP(name, operands, ...) constexpr std::array name##_roles = of operands;
#include "vm/bytecode/op_table.def"
#undef OP
}  // namespace roles

struct Flags : Op {
  static constexpr std::uint32_t None = 0, Want = WantMask, Container = OfHash | Direct | Vivifies | OnlyBoxes,
                                 Operator = Modifies | TakesLeft | TakesRight | Discarded,
                                 Items = Aliases | Places | AssignedTo | Returned,
                                 Call = Want | Aliases | AssignedTo | Returned;
#define OP(name, operands, flags, ...) static constexpr std::uint32_t name##_flags = flags;
#include "vm/bytecode/op_table.def"
#undef OP
};

constexpr std::uint32_t implied_by(const std::array<Role, 4>& roles) {
  return (roles[0] == Role::Out ? Op::Assigns : 0U) | (is_run(roles[1]) ? Op::InScratch | Op::Spreads : 0U);
}

}  // namespace

constinit const OpInfo op_table[] = {
#define OP(name, operands, flags, effects, dispatch, description)                                               \
  {#name, roles::name##_roles, Flags::name##_flags | implied_by(roles::name##_roles), effects_of(OpCode::name), \
   description},
#include "vm/bytecode/op_table.def"
#undef OP
};
constinit const std::size_t op_count = std::size(op_table);

}  // namespace skein
