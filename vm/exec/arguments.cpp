#include "vm/exec/arguments.hpp"

#include <algorithm>

#include "vm/value/containers.hpp"
#include "vm/value/convert.hpp"

namespace skein {

Value read_element_place(const Value& argument) {
  const Value* pair = argument.as_place();
  return pair[0].is(Tag::HashRef) ? fetch(pair[0].as<Hash>(), pair[1]) : fetch(pair[0].as<Array>(), to_int(pair[1]));
}

Value alias_argument(Value& argument) {
  if (argument.is(Tag::Place)) return alias(box(*argument.as_place()));
  if (!argument.is(Tag::ElementPlace)) return alias(box(argument));
  const Value* pair = argument.as_place();
  return Value::owning(Tag::Box, pair[0].is(Tag::HashRef) ? deferred_element(pair[0].as<Hash>(), pair[1])
                                                          : deferred_element(pair[0].as<Array>(), to_int(pair[1])));
}

void expand_spreads(List& list, std::size_t mark, Passing passing) {
  const Value* first =
      std::find_if(list.begin() + mark, list.end(), [](const Value& item) { return item.is(Tag::Spread); });
  if (first == list.end()) return;
  const std::size_t start = first - list.begin();
  List rest;
  rest.take(list.from(start));
  list.truncate(start);
  for (Value& item : rest) {
    if (!item.is(Tag::Spread)) list.push(std::move(item));
    else if (passing == Passing::Copies) copy_elements(item.as<Array>(), list);
    else alias_elements(item.as<Array>(), list);
  }
}

void resolve_arguments(Values run, Passing passing) {
  for (Value& argument : run) {
    if (passing == Passing::Aliases) argument = alias_argument(argument);
    else if (argument.is(Tag::Place) || argument.is(Tag::ElementPlace) || argument.is_box())
      argument = read_argument(argument);
  }
}

}  // namespace skein
