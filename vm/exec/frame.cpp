// A frame's life apart from running ops: making and freeing it, and its part in an unwind.
#include "vm/exec/frame.hpp"

#include "vm/exec/arguments.hpp"
#include "vm/exec/chain_walk.hpp"
#include "vm/exec/dynamic_variables.hpp"
#include "vm/exec/host.hpp"
#include "vm/exec/saved.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace {

using Reason = PendingUnwind::Reason;

// Runaway recursion fails with a message before it takes the machine's memory.
constexpr std::uint32_t most_frames = 10'000'000;

std::size_t frame_size(const Body& body) { return sizeof(Frame) + body.slot_count * sizeof(Value); }

Handler landing(const Body& body, std::uint32_t index, std::uint32_t op) {
  return {true, index, op, body.regions[index].first_temporary, body.regions[index].mark};
}

bool is_inside(const Body& body, std::uint32_t inner, std::uint32_t outer) {
  while (inner != Region::none && inner != outer) inner = body.regions[inner].parent;
  return inner == outer;
}

}  // namespace

Value new_cell(char sigil) {
  if (sigil == '@') return Value::reference(*Array::make());
  return sigil == '%' ? Value::reference(*Hash::make()) : Value::owning(Tag::Box, Scalar::make());
}

// A cell is never a ScalarRef, so that tag tells the weak form, which inner subs share.
Value captured(const Variable& capture, const Value& cell) {
  if (capture.is_named || cell.is(Tag::ScalarRef)) return cell;
  const Ref<Scalar> weak = Scalar::make(Value::reference(cell.referent()));
  weak->weaken();
  return Value::reference(*weak);
}

Value cell_in(const Variable& capture, const Value& held) {
  if (capture.is_named || !held.is(Tag::ScalarRef)) return held;
  const Value& reference = held.as<Scalar>().value;
  return reference.is(Tag::ScalarRef) ? alias(reference.as<Scalar>()) : reference;
}

Ref<Code> copy_without_captures(const Code& code) {
  Ref<Code> copy = Code::make(code.routine);
  copy->package = code.package;
  copy->name = code.name;
  copy->prototype = code.prototype;
  copy->is_lvalue = code.is_lvalue;
  copy->is_method = code.is_method;
  copy->is_lexical = code.is_lexical;
  return copy;
}

void Body::count_memory() {
  const auto size_of = [](const auto&... tables) { return ((tables.capacity() * sizeof(tables[0])) + ...); };
  tally.add(size_of(ops, constants, sites, regions, operand_lists, labels, slots, captures, fields));
}

Body::~Body() {
  while (spare_frames && !heap().is_tearing_down()) std::exchange(spare_frames, spare_frames->next_spare_)->free();
}

Frame::Frame(Body& compiled) : body(compiled) {
  is_frame_ = true;
  std::uninitialized_default_construct_n(slots(), body.slot_count);
  set_base(Space::Slot, slots());
  set_base(Space::Constant, body.constants.data());
  set_base(Space::Topic, &topic_slot());
}

Frame* Frame::allocate(Body& body) {
  if (body.frames_made == most_frames) fail("Recursion is too deep: a sub is limited to 10000000 calls in progress");
  machine().host.quotas.check_depth();
  auto* frame = ::new (heap().allocate(frame_size(body))) Frame(body);
  ++body.frames_made;
  for (auto& [slot, cell] : body.adoptions) frame->slots()[slot] = std::move(cell);
  body.adoptions.clear();
  return frame;
}

Ref<Frame> Frame::make(Code& code, Want want, Array& arguments) {
  Ref<Frame> frame = make(code, want);
  frame->arguments = {};
  frame->shifted = 0;
  if (frame->body.arguments == Body::Arguments::Array) {
    frame->slots()[frame->body.arguments_slot()] = Value::reference(arguments);
    return frame;
  }
  if (arguments.refs == 1 && !arguments.flags) {
    frame->own_arguments_ = arguments;
  } else {
    List aliases;
    alias_elements(arguments, aliases);
    frame->own_arguments_ = Array::make(aliases);
  }
  frame->arguments = {frame->own_arguments_->begin(), frame->own_arguments_->size()};
  return frame;
}

[[gnu::flatten]] void Frame::build_argument_array() {
  Ref<Array> array = Array::with_capacity(arguments.size());
  for (Value& argument : arguments) {
    if (argument.is(Tag::Place)) array->push(alias(box(*argument.as_place())));
    else array->push(argument.is(Tag::ElementPlace) ? in_registers(alias_argument(argument)) : Value(argument));
  }
  slots()[body.arguments_slot()] = Value::owning(Tag::ArrayRef, std::move(array));
}

void Frame::free() {
  --body.frames_made;
  const std::size_t size = frame_size(body);
  this->~Frame();
  heap().free(this, size);
}

void Frame::dispose() {
  clear(slots(), slots() + body.slot_count);
  scratch.truncate(0);
  back_ = nullptr;
  recycle();
}

Value Frame::share_variable(const Variable& declaration) {
  Value* slot = nullptr;
  if (declaration.index < body.slots.size() && body.slots[declaration.index].get() == &declaration)
    slot = slots() + declaration.index;
  if (declaration.index < body.fields.size() && body.fields[declaration.index].get() == &declaration)
    slot = &(*this)[operand_of(declaration)];
  for (std::size_t index = 0; !slot && index < body.captures.size(); ++index) {
    const Variable& capture = *body.captures[index];
    if (&capture != &declaration && capture.declaration.get() != &declaration) continue;
    if (!capture.is_named) return cell_in(capture, code_->captures()[index]);
    slot = &code_->captures()[index];
  }
  if (!slot) return {};
  if (declaration.sigil() == '$' || declaration.sigil() == '&') box(*slot);
  else if (!slot->is_defined()) *slot = new_cell(declaration.sigil());
  return *slot;
}

// The slot of one is filled from its declaration to the end of its block.
Scope Frame::dynamic_variables() {
  Scope scope;
  for (std::size_t slot = body.slots.size(); slot-- > 0;)
    if (const Variable& variable = *body.slots[slot]; slots()[slot].is_defined() && is_dynamic_name(variable.name))
      scope.emplace_back(variable.name, Value::reference(share_variable(variable).referent()));
  return scope;
}

Scope Frame::lexical() {
  Scope scope = dynamic_variables();
  const auto add = [&](const Variable& variable) {
    if (variable.name.size() <= 1 || is_dynamic_name(variable.name)) return;
    const Value cell = share_variable(variable.declaration ? *variable.declaration : variable);
    if (!cell.is_defined()) return;
    if (!variable.name.starts_with(glob_holder_prefix))
      scope.emplace_back(variable.name, Value::reference(cell.referent()));
    else scope.emplace_back("*" + variable.name.substr(glob_holder_prefix.size()), load(cell));
  };
  // A variable is in scope if the innermost region that holds it is one of those round this op.
  std::vector<std::uint32_t> owners(body.slots.size());
  for (std::uint32_t index = 0; index < body.regions.size(); ++index)
    std::fill(owners.begin() + body.regions[index].first_slot, owners.begin() + body.regions[index].end_slot, index);
  for (std::size_t slot = std::min<std::size_t>(owners.size(), site().declared_slots); slot-- > 0;)
    if (is_inside(body, site().region, owners[slot])) add(*body.slots[slot]);
  for (const Ref<Variable>& capture : body.captures) add(*capture);
  return scope;
}

void Frame::restore(const Region& region) {
  ThreadState& thread = thread_state();
  while (thread.saves && thread.saves->owner == this) {
    const Op& saver = *thread.saves->op;
    if (body.regions[body.sites[saver.site].region].depth < region.depth) return;
    // Variables declared after a `local` are destroyed while it is still in force.
    const std::uint32_t first =
        std::max<std::uint32_t>(info_of(saver.code).roles[3] == Role::Declared ? saver.d : 0, region.first_slot);
    if (first < region.end_slot) clear(slots() + first, slots() + region.end_slot);
    run_destructors();
    const auto record = Ref<Saved>::adopt(std::exchange(thread.saves, thread.saves->older));
    record->restore();
  }
}

void Frame::restore_all() {
  restore(body.regions[0]);
  has_saves = false;
}

// Leaves each region round the running op that `target` is not inside.
void Frame::leave_regions(std::uint32_t target) {
  for (std::uint32_t index = site().region; index != Region::none && !is_inside(body, target, index);) {
    const Region& region = body.regions[index];
    if (has_saves) restore(region);
    clear(slots() + region.first_slot, slots() + region.end_slot);
    if (region.match_slot != Region::none) slots()[region.match_slot].clear();
    index = region.parent;
  }
}

// Destructors that run on the way to an eval can tell from $@ that there has been a failure.
bool Frame::foresee_failure(const Value& error) {
  const Handler handler = catcher();
  const Region::Role role = body.regions[handler.region].role;
  if (handler && (role == Region::Role::Eval || role == Region::Role::UnitEval)) thread_variables().error = error;
  return handler.exists;
}

Handler Frame::catcher() {
  for (std::uint32_t index = site().region; index != Region::none; index = body.regions[index].parent) {
    const Region::Role role = body.regions[index].role;
    if (role >= Region::Role::Eval && role <= Region::Role::Require)
      return landing(body, index, body.regions[index].last);
  }
  return {};
}

Handler Frame::control(const PendingUnwind& jump) {
  const String* label = jump.payload.is_string() ? &jump.payload.as_string() : nullptr;
  if (jump.reason == Reason::Goto) {
    // Of several labels with one name, the one that takes the fewest regions to leave.
    for (std::uint32_t index = site().region; index != Region::none; index = body.regions[index].parent) {
      for (const Body::Label& target : body.labels) {
        const std::uint32_t region = body.sites[body.ops[target.op].site].region;
        if (equal(target.name->text(), label->text()) && is_inside(body, region, index)) {
          for (std::uint32_t entered = region; entered != index; entered = body.regions[entered].parent)
            if (body.regions[entered].has_state) fail("Can't \"goto\" into the middle of a foreach loop");
          return {true, region, target.op, target.first_temporary, target.mark};
        }
      }
    }
    return {};
  }
  for (std::uint32_t index = site().region; index != Region::none; index = body.regions[index].parent) {
    const Region& region = body.regions[index];
    const bool is_loop =
        region.role == Region::Role::Loop && (!label || (region.label && equal(region.label->text(), label->text())));
    if (is_loop && jump.reason >= Reason::Next && jump.reason <= Reason::Redo)
      return landing(body, index,
                     jump.reason == Reason::Next   ? region.next
                     : jump.reason == Reason::Last ? region.last
                                                   : region.redo);
    if (jump.reason == Reason::Break && region.sets_topic) return landing(body, index, region.next);
    if (region.role == (jump.reason == Reason::Break ? Region::Role::Given : Region::Role::When) &&
        jump.reason >= Reason::Break)
      return landing(body, index, region.last);
  }
  return {};
}

void Frame::land(const Handler& handler) {
  // The unwind is kept out of the way of the Perl code that cleaning up runs. If that fails, its own stays.
  PendingUnwind pending = std::move(thread_variables().unwind);
  leave_regions(handler.region);
  clear(slots() + handler.first_temporary, slots() + body.slot_count);
  scratch.truncate((*this)[handler.mark].as_int());
  run_destructors();
  thread_variables().unwind = std::move(pending);
  pc = body.ops.data() + handler.op;
}

void Frame::abandon() {
  finish();
  scratch.truncate(0);
  run_destructors();
}

Frame* current_frame() { return frames_from(current_continuation()).first(); }

}  // namespace skein
