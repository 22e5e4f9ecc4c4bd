// This folder is the named operators on handles, a file for each family.
//
// What the files that define the I/O builtins share.
#pragma once

#include "runtime/io/state.hpp"
#include "vm/exec/native.hpp"

namespace skein {

void install_open_builtins();
void install_output_builtins();
void install_write_builtin();
void install_input_builtins();
void install_unbuffered_builtins();
void install_control_builtins();
void install_select_builtins();
void install_socket_builtins();
void install_layer_functions();
void install_io_variables();

// handle_argument.cpp

// For `print` and `open`, which take no undef, and under `use strict` no name in a variable.
void refuse_symbolic_handle(const Value& plain);
void report_not_socket(const HandleArgument& handle, std::string_view operation);
// False, after perl's warning and with $! set, unless the handle is open that way.
bool check_readable(const HandleArgument& handle, std::string_view operation);
bool check_writable(const HandleArgument& handle, std::string_view operation);
// Calls a method of the object that a handle is tied to.
List call_tied(const HandleArgument& handle, std::string_view method, Values arguments, Want want);
Value call_tied(const HandleArgument& handle, std::string_view method, Values arguments = {});

// variables.cpp

Glob& selected_output();
// The glob that $. belongs to, or null.
inline Glob* last_read_glob(const ThreadVariables& variables) {
  const Scalar* holder = variables.last_read.get();
  return holder && holder->value.is(Tag::GlobRef) ? &holder->value.as<Glob>() : nullptr;
}
void set_last_read(Glob* glob);

// output.cpp

// Appends to the layer's output in the layer's encoding. It may warn.
void append_text(Layer& layer, TextView text);
// Ends a print that went to `layer`: passes the output on, and honours $|.
bool finish_output(FileHandle& file, Layer& layer);

// Perl's `print` of one string, without $, and $\ (a backslash), past any tie. It honours layers and $|, and warns.
bool write_text(const HandleArgument& handle, TextView text, std::string_view operation);

// input.cpp

void readline(Call& call);

// open.cpp

// Both give false with $! set, or fail where perl's `open` would die.
bool open_by_specification(HandleArgument& handle, std::string_view specification);  // As two-argument open.
bool open_path(HandleArgument& handle, std::string_view path, FileAccess access);
bool open_temporary_file(HandleArgument& handle);

// argv.cpp

bool is_argv(const HandleArgument& handle);
enum class ArgumentNames : std::uint8_t { Magical, Literal };  // <> or <<>>
// Opens the next file that @ARGV names, or at the start of an empty @ARGV standard input. False when none is left.
bool open_next_argument(HandleArgument& handle, ArgumentNames names);

}  // namespace skein
