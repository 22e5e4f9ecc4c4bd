// The functions of List::Util that fold a list into one number or string.
#include <cmath>

#include "runtime/modules/bundled/list_util/list_util.hpp"
#include "vm/base/safepoint.hpp"
#include "vm/semantics/operators.hpp"

namespace skein::list_util {
namespace {

// As in perl, only what is already an integer is added exactly: a string goes through floating point.
Value term_of(const Value& value) {
  if (value.is_int() || is_overloaded(value)) return value;
  if (value.is(Tag::NumericStr) && to_number(value).is_int()) return to_number(value);
  return to_double(value);
}

template <Overload Operation>
bool combine_exactly(std::int64_t left, std::int64_t right, std::int64_t& result) {
  if constexpr (Operation == Overload::Add) return !__builtin_add_overflow(left, right, &result);
  else return !__builtin_mul_overflow(left, right, &result);
}

template <Overload Operation>
double combine_doubles(double left, double right) {
  return Operation == Overload::Add ? left + right : left * right;
}

template <Overload Operation>
Value combine(const Value& left, const Value& right) {
  if (std::int64_t exact = 0;
      left.is_int() && right.is_int() && combine_exactly<Operation>(left.as_int(), right.as_int(), exact))
    return exact;
  if (left.is_reference() || right.is_reference())
    if (const auto result = overloaded_binary(Operation, left, right)) return term_of(*result);
  const double first = to_double(left);
  return combine_doubles<Operation>(first, to_double(right));
}

template <Overload Operation>
Value combine_all(Value total, Values values) {
  std::size_t at = 0;
  // The two loops for plain numbers keep the total in a register.
  if (total.is_int()) {
    std::int64_t exact = total.as_int(), next = 0;
    for (; at < values.size() && values[at].is_int() && combine_exactly<Operation>(exact, values[at].as_int(), next);
         ++at)
      exact = next;
    total = exact;
  }
  while (at < values.size()) {
    total = combine<Operation>(total, term_of(values[at++]));
    if (!total.is_num()) continue;
    double inexact = total.as_num();
    for (; at < values.size() && values[at].is_number(); ++at)
      inexact = combine_doubles<Operation>(inexact, number_to_double(values[at]));
    total = inexact;
  }
  return total;
}

template <Overload Operation>
Value accumulate(Values values) {
  Value total = term_of(values[0]);
  in_pieces(values.size() - 1, [&](std::size_t start, std::size_t end) {
    total = combine_all<Operation>(std::move(total), values.subspan(1 + start, end - start));
  });
  return total;
}

enum class Extreme : std::uint8_t { Least, Greatest };

// What a value is compared by, so that it is converted only once.
Value rank_of(const Value& value) { return value.is_number() || is_overloaded(value) ? value : to_number(value); }

// Of equal values, min keeps the first and max the last. Any number beats a NaN.
template <Extreme Wanted>
bool displaces(const Value& best, const Value& candidate) {
  if (best.is_reference() || candidate.is_reference())
    if (const auto greater = overloaded_binary(Overload::Greater, best, candidate))
      return truth(*greater) == (Wanted == Extreme::Least);
  const double old = to_double(best), other = to_double(candidate);
  return std::isnan(old) || (Wanted == Extreme::Least ? other < old : other >= old);
}

template <Extreme Wanted>
Value extreme_number(Values values) {
  if (values.empty()) return {};
  const Value* best = values.data();
  Value best_rank = rank_of(*best);
  for (const Value& value : paced(values.subspan(1))) {
    if (value.is_int() && best_rank.is_int()) {
      if ((value.as_int() < best_rank.as_int()) != (Wanted == Extreme::Least)) continue;
      best_rank.overwrite(value.as_int());
    } else {
      Value rank = rank_of(value);
      if (!displaces<Wanted>(best_rank, rank)) continue;
      best_rank = std::move(rank);
    }
    best = &value;
  }
  return *best;
}

Value extreme_string(Values values, Extreme wanted) {
  if (values.empty()) return {};
  const Value* best = values.data();
  for (const Value& value : paced(values.subspan(1))) {
    const int order = compare(Text(value), Text(*best));
    if (wanted == Extreme::Least ? order < 0 : order > 0) best = &value;
  }
  return *best;
}

}  // namespace

void define_folds(Package& package) {
  package.define("sum", "@",
                 [](Values values) { return values.empty() ? Value() : accumulate<Overload::Add>(values); });
  package.define("sum0", "@",
                 [](Values values) { return values.empty() ? Value(0) : accumulate<Overload::Add>(values); });
  package.define("product", "@",
                 [](Values values) { return values.empty() ? Value(1) : accumulate<Overload::Multiply>(values); });
  package.define("min", "@", [](Values values) { return extreme_number<Extreme::Least>(values); });
  package.define("max", "@", [](Values values) { return extreme_number<Extreme::Greatest>(values); });
  package.define("minstr", "@", [](Values values) { return extreme_string(values, Extreme::Least); });
  package.define("maxstr", "@", [](Values values) { return extreme_string(values, Extreme::Greatest); });
}

}  // namespace skein::list_util
