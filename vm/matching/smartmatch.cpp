// Smartmatch, by the table in perlop: the right operand chooses the section, and the left one the row.
#include "vm/semantics/smartmatch.hpp"

#include <algorithm>

#include "vm/exec/machine.hpp"
#include "vm/matching/matching.hpp"
#include "vm/object/call.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/semantics/operators.hpp"

namespace skein {
namespace {

// An object is never looked into.
bool is_array(const Value& value) { return value.is(Tag::ArrayRef) && !value.blessed(); }
bool is_hash(const Value& value) { return value.is(Tag::HashRef) && !value.blessed(); }
bool is_container(const Value& value) { return is_array(value) || is_hash(value); }
bool is_numeric(const Value& value) { return value.is_number() || value.is(Tag::Bool) || value.is(Tag::NumericStr); }

// An array's elements, or a hash's keys.
List members(const Value& container) {
  List list;
  if (container.is(Tag::ArrayRef)) copy_elements(container.as<Array>(), list);
  else copy_elements(container.as<Hash>(), HashPart::Keys, list);
  return list;
}

template <class Test>
bool any_member(const Value& container, Test test) {
  return std::ranges::any_of(members(container), test);
}
template <class Test>
bool every_member(const Value& container, Test test) {
  return std::ranges::all_of(members(container), test);
}

auto is_key_of(const Value& hash) {
  return [&hash](const Value& key) { return exists(hash.as<Hash>(), key); };
}
auto is_matched_by(Regex& regex) {
  return [&regex](const Value& subject) {
    Value unused;
    Value* match_slot = innermost_match_slot();
    return match(regex, subject, match_slot ? *match_slot : unused);
  };
}

// The arrays on the right that are being gone through, so that a circular one is noticed.
struct Visit {
  const Counted* array;
  const Visit* outer;
};

Value match_values(const Value& left, const Value& right, const Visit* visit);

bool match_element(const Value& left, const Value& right, const Visit& visit) {
  for (const Visit* earlier = &visit; earlier && is_array(right); earlier = earlier->outer)
    if (earlier->array == right.counted()) return is_array(left) && left.counted() == right.counted();
  return truth(match_values(left, right, &visit));
}

bool match_array(const Value& left, const Value& array, const Visit& visit) {
  if (is_hash(left)) return any_member(array, is_key_of(left));
  if (Regex* regex = regex_of(left)) return any_member(array, is_matched_by(*regex));
  if (!left.is_defined()) return any_member(array, [](const Value& element) { return !element.is_defined(); });
  if (!is_array(left))
    return any_member(array, [&](const Value& element) { return match_element(left, element, visit); });
  return std::ranges::equal(members(left), members(array),
                            [&](const Value& x, const Value& y) { return match_element(x, y, visit); });
}

bool match_hash(const Value& left, const Value& hash) {
  if (is_hash(left)) return size_of(left.as<Hash>()) == size_of(hash.as<Hash>()) && every_member(left, is_key_of(hash));
  if (is_array(left)) return any_member(left, is_key_of(hash));
  if (Regex* regex = regex_of(left)) return any_member(hash, is_matched_by(*regex));
  return left.is_defined() && exists(hash.as<Hash>(), left);
}

Value match_code(const Value& left, Code& code) {
  if (!is_container(left)) return call_scalar(code, {left});
  bool accepts_all = true;  // The sub sees every member, even after it has refused one.
  for (const Value& member : members(left)) accepts_all &= truth(call_scalar(code, {member}));
  return accepts_all;
}

Value match_scalar(const Value& left, const Value& right) {
  if (std::optional<Value> result = overloaded_binary(Overload::SmartMatch, left, right)) return *result;
  if (!left.is_defined()) return false;
  if (!is_numeric(right) && !(is_numeric(left) && looks_like_number(right)))
    return binary(Overload::StringEqual, left, right);
  return binary(Overload::Equal, left, right,
                current_site().pragmas.has(hint::integer) ? Variant::Integer : Variant::Standard);
}

Value match_values(const Value& left, const Value& right, const Visit* visit) {
  check_stack_headroom();
  if (is_overloaded(right)) {  // Unlike any other operator, it asks the right operand first.
    if (const Ref<Code> method = overload_method(Overload::SmartMatch, right))
      return call_scalar(*method, {right, left, true});
    if (std::optional<Value> result = overloaded_binary(Overload::SmartMatch, left, right)) return *result;
  }
  if (!right.is_defined()) return !left.is_defined();
  if (Regex* regex = regex_of(right))
    return is_container(left) ? any_member(left, is_matched_by(*regex)) : is_matched_by(*regex)(left);
  if (right.blessed()) fail("Smart matching a non-overloaded object breaks encapsulation");
  if (right.is(Tag::CodeRef)) return match_code(left, *to_code(right));
  if (is_array(right)) return match_array(left, right, {right.counted(), visit});
  return is_hash(right) ? Value(match_hash(left, right)) : match_scalar(left, right);
}

}  // namespace

Value smartmatch(const Value& left, const Value& right) { return match_values(left, right, nullptr); }

}  // namespace skein
