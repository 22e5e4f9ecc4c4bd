// Which nodes give variables rather than copies of them, for context propagation to decide where boxes are needed.
#pragma once

#include "vm/syntax/tree.hpp"

namespace skein {

// substr, vec and pos, which can be assigned to.
bool is_string_lvalue(const Node& node);
// Whether a node may give a variable or an element itself, even when it is only read.
bool gives_variables(const Node& node);
// Whether it is a list operator, such as `grep` or `sort`, and has variables among the items that it hands on.
bool passes_variables_on(const Node& node);
// Whether an argument can be passed as a variable only by way of a box, where most need only a place.
bool needs_boxes(const Node& argument);

// The items of `sort` and of a list slice are the variables themselves, but are not created.
void mark_as_existing(Node& item);
// Nor is an operand of `&&`, `||` or `//`, though the first two do create what is further inside one.
void mark_logical_operand(Node& operand, NodeKind logical);
// The elements in a repeated list that is passed to a sub are created only if it writes to them.
void mark_as_deferred(Node& item);
// What is in the list of a `map` or a `grep` is created even where it is only read.
void mark_to_vivify(Node& item);

// Whether the first child of a Sort might write to the items through $a and $b.
bool may_change_items(const Node& comparator);
// Whether a body, whose contexts are known, is seen to write to a variable or to refer to it.
bool writes_to(const Node& variable, const Node& body);

}  // namespace skein
