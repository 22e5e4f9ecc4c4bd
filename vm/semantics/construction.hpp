// Making the objects of a `class`, and what its methods ask of their invocants.
#pragma once

#include "vm/object/class.hpp"

namespace skein {

Ref<Code> constructor_for(Class& made);  // Its `new`.
[[noreturn]] void refuse_invocant(const Code& method, const Class& wanted, const Value& invocant);

}  // namespace skein
