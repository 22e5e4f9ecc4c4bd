// What an lvalue sub may return, which depends on whether its caller is about to assign to the result.
#pragma once

#include <string_view>

#include "vm/ops/handler.hpp"

namespace skein::op {

// Whether what `op` gives is assigned to, by its own sub or by one that it is returned to.
bool is_assigned_to(const Op* op, const Frame& frame);
// Fails if `op` calls `code`, which is not an lvalue sub, for something to assign to.
void check_lvalue_call(const Code& code, const Op* op, const Frame& frame);
// Fails if what `op` gives, which perl calls `what`, is assigned to.
void refuse_assignment(std::string_view what, const Op* op, const Frame& frame);
// Makes the results of an lvalue sub, from `mark` on, what its caller wants: copies, variables or targets.
void prepare_lvalue_results(Frame& frame, std::size_t mark);

}  // namespace skein::op
