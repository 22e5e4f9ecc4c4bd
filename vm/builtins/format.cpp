#include "vm/builtins/format.hpp"

#include "vm/exec/chain_walk.hpp"
#include "vm/exec/frame.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace {

bool has_variable(const Body& body, const Variable& variable) {
  const auto& variables = variable.storage == Variable::Storage::Slot ? body.slots : body.captures;
  return variable.index < variables.size() && variables[variable.index].get() == &variable;
}

Frame* frame_with(const Variable& variable) {
  for (Frame& frame : frames_from(current_continuation()))
    if (has_variable(frame.body, variable)) return &frame;
  return nullptr;
}

// `bound` is what the variable was at compile time, or undef if it belongs to a call of a sub.
Value cell_for(const Variable& capture, const Value& bound) {
  Frame* frame = capture.source ? frame_with(*capture.source) : nullptr;
  if (Value cell = frame ? frame->share_variable(*capture.source) : bound; cell.is_defined()) return cell;
  if (capture.is_named) warn(Warning::Closure, "Variable \"" + capture.name + "\" is not available");
  return new_cell(capture.sigil());
}

}  // namespace

Ref<Code> close_format(Code& format) {
  if (format.captures().empty()) return format;
  const Ref<Code> copy = copy_without_captures(format);
  copy->set(Referent::IsFormat);
  copy->make_captures(format.captures().size());
  for (const Ref<Variable>& capture : static_cast<Body&>(*copy->routine).captures)
    copy->captures()[capture->index] = cell_for(*capture, format.captures()[capture->index]);
  return copy;
}

}  // namespace skein
