// What perl calls its operators in errors and warnings.
#pragma once

#include "vm/object/overload.hpp"

namespace skein {

std::string_view operation_name(Overload operation);
std::string integer_operation_name(Overload operation);  // Under `use integer`.
std::string builtin_description(std::string_view name);

}  // namespace skein
