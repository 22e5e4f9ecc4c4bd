#include "vm/jit/families.hpp"

namespace skein::jit {

bool translate_op(Translator& t) {
  switch (t.op->code) {
    case OpCode::move: return move(t);
    case OpCode::take: return take(t);
    case OpCode::clear: return clear(t);
    case OpCode::place: return place(t);
    case OpCode::global: return global(t);
    case OpCode::unpack: return unpack(t);
    case OpCode::mark: return mark(t);
    case OpCode::push: return push(t);

    case OpCode::add:
    case OpCode::subtract:
    case OpCode::multiply: return arithmetic(t);
    case OpCode::divide: return divide(t);
    case OpCode::modulo:
    case OpCode::bitwise:
    case OpCode::integer: return integer(t);
    case OpCode::compare: return compare(t);
    case OpCode::order: return order(t);
    case OpCode::unary: return unary(t);
    case OpCode::step:
    case OpCode::post_step: return step(t);
    case OpCode::element_modify:
    case OpCode::element_post_step: return element_modify(t);

    case OpCode::length: return length(t);
    case OpCode::substring: return substring(t);

    case OpCode::jump: t.jump(t.op); return true;
    case OpCode::jump_if:
    case OpCode::jump_if_defined: return jump_if(t);
    case OpCode::logical_not: return logical_not(t);
    case OpCode::defined: return defined(t);
    case OpCode::begin_range: return begin_range(t);
    case OpCode::iterate: return iterate(t);

    case OpCode::array_element:
    case OpCode::hash_element:
    case OpCode::hash_field: return element(t);
    case OpCode::array_store:
    case OpCode::hash_store: return element_store(t);
    case OpCode::element_vivify: return element_vivify(t);
    case OpCode::array_size:
    case OpCode::last_index: return array_size(t);
    case OpCode::append: return append(t);

    case OpCode::call: return call(t);
    case OpCode::call_method: return call_method(t);
    case OpCode::bind_fields: return bind_fields(t);
    case OpCode::return_value: return return_value(t);
    case OpCode::return_list: return return_list(t);
    case OpCode::argument:
    case OpCode::shift_argument: return argument(t);
    case OpCode::argument_count: return argument_count(t);

    case OpCode::unpack_arguments: return unpack_arguments(t);
    default: return false;
  }
}

}  // namespace skein::jit
