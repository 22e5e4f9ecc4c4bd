// The native forms of ops, in a file for each family, named as in vm/ops. Each does the usual case exactly as its
// handler does, and misses in any other. One gives false, before it has emitted anything, to have the handler called.
#pragma once

#include "vm/jit/translator.hpp"

namespace skein::jit {

bool translate_op(Translator& t);

// variables.cpp
bool move(Translator& t);
bool take(Translator& t);
bool clear(Translator& t);
bool place(Translator& t);
bool global(Translator& t);
bool unpack(Translator& t);
bool mark(Translator& t);
bool push(Translator& t);

void put(Translator& t, const Datum& result);
Cell extend_scratch(Translator& t);  // It has to be the last guard.
// Puts a copy of a slot, or decides the jump that it would feed.
void put_copy(Translator& t, const Cell& slot, const Shape& seen);
// The value operand of an op that may have the flag Takes: see op::consume.
class Consumed {
 public:
  Consumed(Translator& t, Operand operand, const Shape& seen, bool takes);
  const Datum& commit();  // After the last guard.

 private:
  Translator& t_;
  Cell cell_;
  Datum datum_;
  bool takes_;
};

// arithmetic.cpp
bool arithmetic(Translator& t);
bool divide(Translator& t);
bool integer(Translator& t);
bool compare(Translator& t);
bool order(Translator& t);
bool unary(Translator& t);
bool step(Translator& t);
bool element_modify(Translator& t);

// strings.cpp
bool compare_strings(Translator& t);
bool length(Translator& t);
bool substring(Translator& t);

// control.cpp
bool jump_if(Translator& t);
bool logical_not(Translator& t);
bool defined(Translator& t);
bool begin_range(Translator& t);
bool iterate(Translator& t);

// Puts a boolean from the processor's flags, or decides the jump that it would feed.
void put_condition(Translator& t, x86::CondCode holds);
void decide_jump(Translator& t, const Op* jump, const Cell& value, Tags seen);
bool can_tell_truth(Tags seen);

// elements.cpp
bool element(Translator& t);
bool element_store(Translator& t);
bool element_vivify(Translator& t);
bool array_size(Translator& t);
bool append(Translator& t);

bool can_find_element(const Translator& t);
Cell find_element(Translator& t, unsigned excluded);  // Its slot, which may be Absent.
Cell find_element(Translator& t, const Cell& reference, unsigned excluded);
Cell find_field(Translator& t, x86::Gp hash, const String& key);

// calls.cpp
bool call(Translator& t);
bool call_method(Translator& t);
bool bind_fields(Translator& t);
bool return_value(Translator& t);
bool return_list(Translator& t);

bool has_landing(const Op& op);
void translate_landing(Translator& t);

// arguments.cpp
bool argument(Translator& t);
bool argument_count(Translator& t);

bool unpack_arguments(Translator& t);

}  // namespace skein::jit
