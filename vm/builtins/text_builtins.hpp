// The named operators that work on strings. vm/syntax/builtins.def lists their arguments.
#pragma once

namespace skein {

void install_text_builtins();

// Its parts, one to a file.
void install_case_builtins();
void install_formline();
void install_substring_builtins();
void install_vec_builtins();

}  // namespace skein
