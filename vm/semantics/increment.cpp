// ++ and --, which also count in strings like "az" and go on past the ends of the integers.
#include <algorithm>
#include <cmath>

#include "vm/base/ascii.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/glob_scalar.hpp"
#include "vm/semantics/operators.hpp"
#include "vm/semantics/overload_operand.hpp"

namespace skein {
namespace {

bool is_letter(char character) { return (character | 0x20) >= 'a' && (character | 0x20) <= 'z'; }

// Letters, then digits.
bool is_counter(std::string_view text) {
  while (!text.empty() && is_letter(text[0])) text.remove_prefix(1);
  return std::ranges::all_of(text, is_digit);
}

// Each character stays in its own range and carries to the left: "Az" gives "Ba", and "zz" gives "aaa".
Value next_counter(TextView counter) {
  std::string text(counter.bytes);
  for (auto place = text.rbegin(); place != text.rend(); ++place) {
    if (*place != 'z' && *place != 'Z' && *place != '9') {
      ++*place;
      return TextView{text, counter.encoding};
    }
    *place = *place == 'z' ? 'a' : *place == 'Z' ? 'A' : '0';
  }
  text.insert(text.begin(), text.empty() || text[0] == '0' ? '1' : text[0]);
  return TextView{text, counter.encoding};
}

Value step_number(Overload operation, const Value& number) {
  const bool increments = operation == Overload::Increment;
  // Only ++ turns a whole float into an integer.
  Value result = !increments && number.is_num() ? Value(number.as_num() - 1) : add_numbers(number, increments ? 1 : -1);
  const double before = number_to_double(number);
  if (result.is_num() && !number.is(Tag::UInt) && std::isfinite(before) && result.as_num() == before)
    warn(Warning::Imprecision, std::string("Lost precision when ") + (increments ? "incrementing " : "decrementing ") +
                                   std::to_string(before) + " by 1");
  return result;
}

Value stepped(Overload operation, const Value& value) {
  if (!value.is_defined()) return step_number(operation, 0);
  if (value.is_reference()) return step_number(operation, value.as_uint());

  if (value.is(Tag::Regex) || (value.is(Tag::Dual) && value.as<Dual>().literal))
    return stepped(operation, to_string(value));
  if (value.is(Tag::Str) && operation == Overload::Increment && is_counter(value.as_string().view()))
    return next_counter(value.as_string().text());
  // Of the strings, only one that has failed to be a counter is warned about.
  if (value.is(Tag::NumericStr) || (value.is(Tag::Str) && operation == Overload::Decrement))
    return step_number(operation, parse_number(value.as_string().view()).value);
  if (!value.is(Tag::Str) || value.as_string().view().find_first_not_of(" \t\n+-.") != std::string_view::npos)
    return step_number(operation, to_number(value));
  warn(Warning::Numeric, "Argument \"" + to_utf8(value) + "\" treated as 0 in increment (++)");
  return 1;
}

}  // namespace

void step_from(Overload operation, Value& slot, Value current) {
  if (current.is(Tag::Glob) && glob_behind(slot)) fail_read_only();
  const OverloadOperand target(slot, std::move(current));
  if (!target.value.blessed() || !overloaded_step(operation, slot, target))
    assign(slot, stepped(operation, target.value));
}

void step(Overload operation, Value& target) { step_from(operation, target, load(target)); }

}  // namespace skein
