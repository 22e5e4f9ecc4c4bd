#include "vm/ops/lists.hpp"

#include <algorithm>
#include <ranges>

#include "vm/exec/arguments.hpp"
#include "vm/exec/operator_state.hpp"
#include "vm/exec/saved.hpp"
#include "vm/ops/containers.hpp"
#include "vm/ops/lvalues.hpp"
#include "vm/semantics/arithmetic.hpp"

namespace skein::op {
namespace {

bool counts_in_integers(const Value& from, const Value& to) {
  const auto is_numeric = [](const Value& end) {
    return end.is_number() || end.is(Tag::NumericStr) || end.is(Tag::Bool) || end.is_reference();
  };
  if (is_numeric(from) || is_numeric(to)) return true;
  const bool has_leading_zero = from.is_string() && from.as_string().size() > 1 && from.as_string().data()[0] == '0';
  const bool starts_numeric = from.is_defined() ? looks_like_number(from) && !has_leading_zero : to.is_defined();
  return starts_numeric && (!to.is_defined() || looks_like_number(to));
}

std::int64_t range_end(const Value& slot) {
  const Value number = to_number(slot);
  const double approximate = number_to_double(number);
  if (!number.is_int() && !(approximate > -0x1p63 && approximate < 0x1p63))
    fail("Range iterator outside integer range");
  return number_to_int(number);
}

// An lvalue sub that is assigned to gives the array or hash itself, as a target for assign_list.
const Op* push_target(const Op* op, Frame& frame) {
  frame.scratch.push(Value::reference(*container_operand(op, frame[op->b])));
  return op + 1;
}

const Op* push_hash(const Op* op, Frame& frame, HashPart part) {
  const Ref<Hash> hash = hash_operand(op, frame[op->b]);
  if (op->has(Op::Aliases | Op::Places)) alias_elements(*hash, part, frame.scratch);
  else copy_elements(*hash, part, frame.scratch);
  return op + 1;
}

const Op* push_array(const Op* op, Frame& frame, Ref<Array> array) {
  if (op->has(Op::Places)) frame.scratch.push(Value::owning(Tag::Spread, std::move(array)));
  else if (op->has(Op::Aliases)) alias_elements(*array, frame.scratch);
  else copy_elements(*array, frame.scratch);
  return op + 1;
}

Ref<Array> array_with_each_reset(const Op* op, Frame& frame) {
  Ref<Array> array = array_operand(op, frame[op->b]);
  set_each_position(*array, 0);
  return array;
}

}  // namespace

std::optional<std::pair<std::int64_t, std::int64_t>> integer_range(const Value& from, const Value& to) {
  if (!counts_in_integers(from, to)) return std::nullopt;
  const std::int64_t first = range_end(from);
  return std::pair{first, range_end(to)};
}

void push_range(const Value& from, const Value& to, List& out) {
  if (const auto bounds = integer_range(from, to)) {
    const auto [first, last] = *bounds;
    if (last < first) return;
    const std::uint64_t span = static_cast<std::uint64_t>(last) - first;
    out.reserve_more(std::min<std::uint64_t>(span, max_elements) + 1);
    in_pieces<4>(span + 1, [&, from = first](std::size_t start, std::size_t end) {
      for (std::uint64_t offset = start; offset < end; ++offset) out.push(static_cast<std::int64_t>(from + offset));
    });
    return;
  }
  Value item = to_string(from);
  Pace pace;
  for (const Ref<String> last = to_string(to); item.is_string() && item.as_string().length() <= last->length();) {
    out.push(item);
    pace.step(4);
    const std::string_view text = item.as_string().view();
    if (equal(item.as_string().text(), last->text()) || text.empty() ||
        !std::isalnum(static_cast<unsigned char>(text[0])))
      return;
    if (!std::all_of(text.begin(), text.end(), [](unsigned char c) { return std::isalnum(c); })) return;
    skein::step(Overload::Increment, item);
  }
}

void unpack_rest(char sigil, Value& slot, Values moved) {
  if (!slot.is_defined()) slot = new_cell(sigil);
  if (sigil == '@') replace_contents(slot.as<Array>(), moved);
  else assign_pairs(slot.as<Hash>(), moved);
}

const Op* push_container(const Op* op, Frame& frame) {
  if (op->has(Op::Returned) && is_assigned_to(op, frame)) return push_target(op, frame);
  if (op->has(Op::OfHash)) return push_hash(op, frame, HashPart::Pairs);
  return push_array(op, frame, array_operand(op, frame[op->b]));
}

const Op* push_keys(const Op* op, Frame& frame) {
  if (op->has(Op::Returned)) refuse_assignment(op->has(Op::OfHash) ? "keys" : "keys on array", op, frame);
  if (op->has(Op::OfHash)) return push_hash(op, frame, HashPart::Keys);
  push_range(0, static_cast<std::int64_t>(size_of(*array_with_each_reset(op, frame))) - 1, frame.scratch);
  return op + 1;
}

const Op* push_values(const Op* op, Frame& frame) {
  if (op->has(Op::OfHash)) return push_hash(op, frame, HashPart::Values);
  return push_array(op, frame, array_with_each_reset(op, frame));
}

const Op* drop(const Op* op, Frame& frame) {
  frame.scratch.truncate(mark_at(op->b, frame));
  return op + 1;
}

// The newest is first, as that is the order in which perl frees them.
const Op* hold(const Op* op, Frame& frame) {
  Value held;
  Ref<Array> several;
  for (const Value& item : frame.scratch.from(mark_at(op->b, frame)) | std::views::reverse) {
    const Value& value = item.is_box() && item.counted()->refs == 1 ? peek(item) : item;
    if (!value.is_reference() || value.counted()->refs > 1) continue;
    if (held.is_defined() && !several) several = Array::make({&held, 1});
    if (several) several->push(value);
    else held = value;
  }
  return put(op, frame, several ? Value::owning(Tag::ArrayRef, std::move(several)) : std::move(held));
}

const Op* last_item(const Op* op, Frame& frame) {
  const std::size_t mark = mark_at(op->b, frame);
  Value last = frame.scratch.size() > mark ? frame.scratch.pop() : Value();
  frame.scratch.truncate(mark);
  return put(op, frame, std::move(last));
}

const Op* count_items(const Op* op, Frame& frame) {
  const std::size_t mark = mark_at(op->b, frame), count = frame.scratch.size() - mark;
  frame.scratch.truncate(mark);
  return put(op, frame, count);
}

const Op* resolve(const Op* op, Frame& frame) {
  resolve_arguments(run_of(op, frame), Passing::Copies);
  return op + 1;
}

const Op* reference_items(const Op* op, Frame& frame) {
  for (Value& item : frame.scratch.from(mark_at(op->b, frame))) item = Value::reference(skein::box(item));
  return op + 1;
}

const Op* range(const Op* op, Frame& frame) {
  const RangeEnd from(frame[op->b]), to(frame[op->c]);
  push_range(*from, *to, frame.scratch);
  return op + 1;
}

const Op* repeat_list(const Op* op, Frame& frame) {
  const std::size_t count = repeat_count(frame[op->c]);
  List& list = frame.scratch;
  const std::size_t mark = mark_at(op->b, frame), size = list.size() - mark;
  if (count == 0 || size == 0) {
    list.truncate(mark);
    return op + 1;
  }
  const std::size_t copies = size * std::min<std::size_t>(count - 1, max_elements);
  list.reserve_more(copies);
  in_pieces(copies, [&](std::size_t start, std::size_t end) {
    for (std::size_t index = start; index < end; ++index) list.push(list[mark + index]);
  });
  return op + 1;
}

const Op* list_slice(const Op* op, Frame& frame) {
  List& list = frame.scratch;
  const std::size_t indices = mark_at(op->b, frame), items = mark_at(op->c, frame);
  const auto size = static_cast<std::int64_t>(list.size() - items);
  Pace pace;
  for (std::size_t at = indices; at < items && size > 0; ++at, pace.step()) {
    std::int64_t index = to_int(list[at]);
    if (index < 0) index += size;
    list[at] = index >= 0 && index < size ? list[items + index] : Value();
  }
  list.truncate(size > 0 ? items : indices);
  return op + 1;
}

// A target is a Place or a Box, Absent for `undef`, or a reference to the array, hash or glob to assign to.
// With Localizes, each glob is given a `local` of what is assigned to it.
const Op* assign_list(const Op* op, Frame& frame) {
  List& list = frame.scratch;
  const std::size_t first = mark_at(op->b, frame), end = mark_at(op->c, frame);
  const bool wants_list = want_of(op, frame) == Want::List;
  Values values(list.begin() + first, end - first);
  List results;
  for (Value& target : paced(list.from(end))) {
    if (target.is(Tag::ArrayRef)) {
      replace_contents(target.as<Array>(), std::exchange(values, {}));
      if (wants_list)
        op->has(Op::Aliases) ? alias_elements(target.as<Array>(), results) : copy_elements(target.as<Array>(), results);
    } else if (target.is(Tag::HashRef)) {
      assign_pairs(target.as<Hash>(), std::exchange(values, {}));
      if (wants_list)
        op->has(Op::Aliases) ? alias_elements(target.as<Hash>(), HashPart::Pairs, results)
                             : copy_elements(target.as<Hash>(), HashPart::Pairs, results);
    } else {
      Value value = values.empty() ? Value() : std::move(values.front());
      if (!values.empty()) values = values.subspan(1);
      Value& slot = target.is(Tag::Place) ? *target.as_place() : target;
      if (target.is(Tag::GlobRef) && op->has(Op::Localizes)) local_glob_for(frame, target.as<Glob>(), value);
      if (target.is(Tag::GlobRef)) target.as<Glob>().assign(value);
      else if (!target.is(Tag::Absent)) assign(slot, std::move(value));
      if (wants_list)
        results.push(op->has(Op::Aliases) ? alias(skein::box(slot)) : target.is(Tag::Absent) ? Value() : target);
    }
  }
  if (!op->has(Op::Aliases)) resolve_arguments(results, Passing::Copies);  // Only now: a target may come twice.
  list.truncate(first);
  list.take_all(results);
  return wants_list ? op + 1 : put(op, frame, end - first);
}

}  // namespace skein::op
