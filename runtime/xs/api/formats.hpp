// C's printf, as perl has it: with SVf and UTF8f, and with characters above 255.
#pragma once

#include "runtime/xs/types.hpp"

namespace skein::xs {

// `encoding` is that of the format's own text.
Ref<String> formatted(std::string_view format, va_list* arguments, Encoding encoding = Encoding::Bytes);

}  // namespace skein::xs
