// The compiler: the parser (vm/syntax) hands each finished sub to the passes here, which turn its tree into ops.
// compiler.cpp is the list of passes; each has a file of its own.
#pragma once

#include <functional>
#include "vm/bytecode/body.hpp"
#include "vm/exec/compiler_interface.hpp"
#include "vm/syntax/tree.hpp"

namespace skein {

Compiler& standard_compiler();  // It has no state, so all machines share it.

// A machine's state. If it is set, Compiler::compile hands the next program to this, to be recorded or replayed.
struct ProgramDetour : Object {
  std::function<Ref<Code>(SourceUnit)> compile;
};

// Computes operators whose operands are constants, and drops branches that cannot be taken.
void fold_constants(SubTree& tree);
// Tells each node how its value is used: its Context and Access.
void propagate_context(SubTree& tree);
// Keeps `sub () { $x }` from becoming a constant if anything but its declaration may write to $x.
void keep_changing_closures(SubTree& tree);
// Finds the cheapest way in which the sub can be given its arguments.
Body::Arguments classify_argument_use(const SubTree& tree);
// Lays the tree out as ops, in execution order.
Ref<Body> emit(SubTree& tree, Body::Arguments arguments);
// Has results made where they are wanted, shortens chains of jumps and removes what cannot be reached.
void peephole(Body& body);

// Whether running a node could change any variable, and so the meaning of an operand that came before it.
bool may_write(const Node& node);
// Whether it calls Perl that is not part of it, which could do anything.
bool runs_code(const Node& node);
// Whether it could assign to one scalar variable.
bool may_assign(const Node& node, const Node& variable);
// Whether what it gives may be a new reference, which keeps its target alive to the end of the statement.
bool gives_temporary(const Node& node);
bool is_same_variable(const Node& left, const Node& right);

}  // namespace skein
