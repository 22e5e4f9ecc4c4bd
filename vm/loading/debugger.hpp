// The hooks of `perldoc perldebguts`. Code gets them only if $^P asks while it is compiled.
#pragma once

#include "vm/object/code.hpp"
#include "vm/object/pragmas.hpp"

namespace skein {

class Continuation;
class Frame;

namespace debugger {

// The bits of $^P.
constexpr unsigned calls = 0x01, statements = 0x02, sub_lines = 0x10, single_step = 0x20;
constexpr unsigned eval_places = 0x100, source = 0x400;
constexpr unsigned all_for_switch = 0x73f;

unsigned flags();
// Those that apply to code at that place: none in the package DB, or in a built-in module.
unsigned flags_at(const Site& site);

// For -d. From then on each thread has its own $DB::single.
void start();
void begin_run();

// While compiling.
void keep_source(const String& file, std::string_view text);
void note_statement(const Site& site);
void note_sub(const std::string& name, const Site& last, std::uint32_t first_line);
void note_file(const String& file);

// Before a statement: a call of DB::DB to put on the chain, or null. It waits while another thread is in one.
Ref<Continuation> stop_before(Frame& frame);
// What is to be called in place of `callee`: DB::sub, or else itself.
Code& route(Code& callee);
void name_callee(Frame& router, Code& callee);  // In $DB::sub, until that call of DB::sub has ended.
bool is_router(const Frame& frame);             // `caller` does not show those.

}  // namespace debugger
}  // namespace skein
