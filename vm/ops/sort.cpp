// `sort`: a stable merge sort of a private copy, which stays in bounds whatever the comparator answers.
#include <algorithm>

#include "vm/base/merge_sort.hpp"
#include "vm/builtins/collation.hpp"
#include "vm/characters/character_locale.hpp"
#include "vm/exec/callback.hpp"
#include "vm/ops/handler.hpp"
#include "vm/ops/sort_keys.hpp"
#include "vm/semantics/dereference.hpp"

namespace skein::op {
namespace {

// Sorts by a key that is taken once from each value.
template <class KeyOf, class IsAfter>
void sort_into(List& values, List& out, const KeyOf& key_of, const IsAfter& is_after) {
  struct Item {
    decltype(key_of(values[0])) key;
    Value* value;
  };
  std::vector<Item> items;
  Tally working_space;
  working_space.add(2 * values.size() * sizeof(Item));
  items.reserve(values.size());
  for (Value& value : paced(values)) items.push_back({key_of(value), &value});
  merge_sort(items, [&](const Item& left, const Item& right) { return is_after(left.key, right.key); });
  out.reserve_more(items.size());
  for (const Item& item : paced(items)) out.push(std::move(*item.value));
}

const Value* itself(const Value& value) { return &value; }

bool is_positive(const Value& order) { return order.is_int() ? order.as_int() > 0 : to_int(order) > 0; }

void sort_plainly(const Op* op, List& values, List& out) {
  const bool is_reversed = op->has(Op::Descending);
  const auto all = [&](const auto& test) {
    for (const Value& value : paced(values))
      if (!test(value)) return false;
    return true;
  };
  const auto directed = [=](const auto& is_after) {
    return [=](const auto& left, const auto& right) {
      return is_reversed ? is_after(right, left) : is_after(left, right);
    };
  };
  const bool is_numeric = op->operation == Overload::Compare;
  if (is_numeric && all([](const Value& value) { return peek(value).is_int(); }))
    return sort_into(values, out, [](const Value& value) { return to_int(value); }, directed(std::greater<>()));
  if (op->variant == Variant::Standard &&
      sort_by_values(op->operation, is_reversed ? Order::Descending : Order::Ascending, values, out))
    return;
  if (!is_numeric && all([](const Value& value) { return value.is_string() && !value.as_string().is_utf8(); }))
    return sort_into(
        values, out, [](const Value& value) { return value.as_string().view(); }, directed(std::greater<>()));
  if (!all([](const Value& value) { return !is_overloaded(peek(value)); }))
    return sort_into(values, out, itself, directed([op](const Value* left, const Value* right) {
                       return is_positive(skein::binary(op->operation, *left, *right));
                     }));
  List keys;
  keys.reserve_more(values.size());
  const auto converted = [&](const Value& value) {
    keys.push(is_numeric ? to_number(value) : Value(to_string(value)));
    return &keys.back();
  };
  sort_into(values, out, converted, directed([is_numeric](const Value* left, const Value* right) {
              return (is_numeric ? compare_numbers(*left, *right).value_or(0)
                                 : skein::compare(left->as_string().text(), right->as_string().text())) > 0;
            }));
}

void sort_by_locale(List& values, List& out) {
  sort_into(values, out, itself, [](const Value* left, const Value* right) {
    return is_positive(collated(Overload::StringCompare, *left, *right));
  });
}

void sort_by_code(const Value& comparator, Callee kind, Stash& package, List& values, List& out) {
  const Ref<Code> code = runnable_code(comparator);
  if (!code) {
    const Ref<Code> declared = find_code(comparator);
    fail(declared && declared->name ? "Undefined sort subroutine \"" + declared->full_name() + "\" called"
                                    : "Undefined subroutine in sort");
  }
  if ((code->prototype && code->prototype->view() == "$$") || code->routine->form == Routine::Form::Native)
    return sort_into(values, out, itself, [&](const Value* left, const Value* right) {
      return is_positive(call_scalar(*code, {*left, *right}));
    });
  Glob &a = package.glob("a"), &b = package.glob("b");
  if (code->routine->form == Routine::Form::Compiled && sort_by_keys(*code, a, b, values, out)) return;
  LocalScalar first(a), second(b);
  RepeatedCall compare(*code);
  compare.callback().callee = kind;
  sort_into(values, out, itself, [&](const Value* left, const Value* right) {
    first.bind(*left);
    second.bind(*right);
    return is_positive(compare());
  });
}

// `call` holds the block, and then the @_ that it reads.
void sort_by_call(const Array& call, Stash& package, List& values, List& out) {
  LocalScalar first(package.glob("a")), second(package.glob("b"));
  sort_into(values, out, itself, [&](const Value* left, const Value* right) {
    first.bind(*left);
    second.bind(*right);
    return is_positive(call_scalar(call[0].as<Code>(), Values(call.begin() + 1, call.end())));
  });
}

// Some are boxes already if a loop or a sub may write to them.
List take_items(const Op* op, Frame& frame) {
  List values;
  const std::size_t mark = mark_at(op->b, frame);
  if (mark == 0) values.take_all(frame.scratch);
  else
    in_pieces(frame.scratch.size() - mark, [&](std::size_t start, std::size_t end) {
      values.take(frame.scratch.from(mark + start).first(end - start));
    });
  frame.scratch.truncate(mark);
  if (op->has(Op::PassesBoxes))
    for (Value& value : paced(values)) skein::box(value);
  return values;
}

}  // namespace

const Op* sort_by_operator(const Op* op, Frame& frame) {
  List values = take_items(op, frame);
  if (op->operation == Overload::StringCompare && follows_locale(frame.site().pragmas, LC_COLLATE))
    sort_by_locale(values, frame.scratch);
  else sort_plainly(op, values, frame.scratch);
  return op + 1;
}

const Op* sort_by_sub(const Op* op, Frame& frame) {
  List values = take_items(op, frame);
  sort_by_code(load(frame[op->d]), Callee::Sub, *frame.site().package, values, frame.scratch);
  return op + 1;
}

const Op* sort_by_block(const Op* op, Frame& frame) {
  List values = take_items(op, frame);
  sort_by_code(load(frame[op->d]), Callee::QuotedBlock, *frame.site().package, values, frame.scratch);
  return op + 1;
}

const Op* sort_with_arguments(const Op* op, Frame& frame) {
  List values = take_items(op, frame);
  sort_by_call(frame[op->d].as<Array>(), *frame.site().package, values, frame.scratch);
  return op + 1;
}

}  // namespace skein::op
