// The named operators that work on strings. vm/syntax/builtins.def lists their arguments.
//
// This folder has the builtins that need neither an op of their own nor the operating system. Each is a native, which
// the compiler finds by its name. operators_builtins.hpp has those that are not about strings.
#pragma once

namespace skein {

void install_text_builtins();

// Its parts, one to a file.
void install_case_builtins();
void install_formline();
void install_substring_builtins();
void install_vec_builtins();

}  // namespace skein
