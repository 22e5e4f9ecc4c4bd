#include "vm/exec/arguments.hpp"

#include <algorithm>

#include "vm/base/safepoint.hpp"
#include "vm/object/call.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/convert.hpp"

namespace skein {

namespace {

Value read_substring(const Value* slots) {
  const Value subject = read_argument(slots[1]), &offset = slots[2], &length = slots[3];
  if (subject.is_string() && !subject.as_string().is_utf8() && offset.is_int() &&
      offset.as_uint() <= subject.as_string().size() && length.is_int() && length.as_int() >= 0)
    return subject.as_string().view().substr(offset.as_uint(), length.as_uint());
  return call_builtin("substr", List{subject, offset, length}, Want::Scalar).pop();
}

Value alias_substring(Value* slots) {
  const List arguments{Value::reference(alias_argument(slots[1]).as<Scalar>()), slots[2], slots[3]};
  return alias(call_builtin("\\substr", arguments, Want::Scalar).back().as<Scalar>());
}

}  // namespace

Value read_element_place(const Value& argument) {
  const Value *pair = argument.as_place(), &key = pair[1];
  if (pair[0].is(Tag::HashRef) && !pair[0].referent().has(Referent::Magical) && key.is_string())
    if (const Value* slot = pair[0].as<Hash>().find(key.as_string())) return load(*slot);
  if (pair[0].is(Tag::ArrayRef) && !pair[0].referent().has(Referent::Magical) && key.is_int() &&
      key.as_uint() < pair[0].as<Array>().size())
    return load(pair[0].as<Array>()[key.as_uint()]);
  if (!pair[0].is_defined()) return read_substring(pair);
  return pair[0].is(Tag::HashRef) ? fetch(pair[0].as<Hash>(), pair[1]) : fetch(pair[0].as<Array>(), to_int(pair[1]));
}

Value alias_argument(Value& argument) {
  if (argument.is(Tag::Place)) return alias(box(*argument.as_place()));
  if (!argument.is(Tag::ElementPlace)) return alias(box(argument));
  Value* pair = argument.as_place();
  if (!pair[0].is_defined()) return alias_substring(pair);
  return Value::owning(Tag::Box, pair[0].is(Tag::HashRef) ? deferred_element(pair[0].as<Hash>(), pair[1])
                                                          : deferred_element(pair[0].as<Array>(), to_int(pair[1])));
}

void expand_spreads(List& list, std::size_t mark, Passing passing) {
  const Value* first = list.begin() + mark;
  for (Pace pace; first != list.end() && !first->is(Tag::Spread); ++first) pace.step();
  if (first == list.end()) return;
  if (first == &list.back()) {
    const Value last = list.pop();
    return passing == Passing::Copies ? copy_elements(last.as<Array>(), list) : alias_elements(last.as<Array>(), list);
  }
  const std::size_t start = first - list.begin();
  List rest;
  rest.take(list.from(start));
  list.truncate(start);
  for (Value& item : paced(rest)) {
    if (!item.is(Tag::Spread)) list.push(std::move(item));
    else if (passing == Passing::Copies) copy_elements(item.as<Array>(), list);
    else alias_elements(item.as<Array>(), list);
  }
}

void resolve_arguments(Values run, Passing passing) {
  for (Value& argument : paced(run)) {
    if (passing == Passing::Copies) resolve_argument(argument);
    else if (!argument.is_box()) argument = alias_argument(argument);
  }
}

}  // namespace skein
