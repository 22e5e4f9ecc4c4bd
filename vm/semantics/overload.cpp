// Finding and calling the methods of `use overload`. The search is the one in `perldoc overload`: the left operand's
// method, the right one's, a method to derive it from, `nomethod`, and last Perl's own operator if `fallback` is true.
#include "vm/object/overload.hpp"

#include <algorithm>

#include "vm/exec/callback.hpp"
#include "vm/exec/frame.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/call.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/semantics/comparison.hpp"
#include "vm/semantics/dereference.hpp"
#include "vm/semantics/origin.hpp"
#include "vm/semantics/overload_operand.hpp"

namespace skein {
namespace {

using Fallback = OverloadTable::Fallback;

// clang-format off
constexpr std::string_view keys[] = {
    ")", "${}", "@{}", "%{}", "*{}", "&{}", "++", "--", "bool", "0+", "\"\"", "!", "=", "abs", "neg", "<>", "int",
    "<", "<=", ">", ">=", "==", "!=", "lt", "le", "gt", "ge", "eq", "ne", "nomethod",
    "+", "+=", "-", "-=", "*", "*=", "/", "/=", "%", "%=", "**", "**=", "<<", "<<=", ">>", ">>=",
    "&", "&=", "&.", "&.=", "|", "|=", "|.", "|.=", "^", "^=", "^.", "^.=", "<=>", "cmp", "~", "~.",
    "atan2", "cos", "sin", "exp", "log", "sqrt", "x", "x=", ".", ".=", "~~", "-X", "qr"};
// clang-format on
static_assert(std::size(keys) == overload_count);

std::size_t index_of(Overload operation) { return static_cast<std::size_t>(operation); }
std::string key_of(Overload operation) { return std::string(keys[index_of(operation)]); }
Overload assigning(Overload operation) { return static_cast<Overload>(index_of(operation) + 1); }

// overload.pm keeps `fallback`, and a method that was given by name, in the scalar that shares the method's glob.
Value scalar_beside(Stash& package, const std::string& method) {
  for (const Ref<String>& name : std::vector(package.linear_isa())) {
    Stash* ancestor = name == package.name ? &package : machine().find_stash(*name);
    const Glob* glob = ancestor ? ancestor->find_glob(method) : nullptr;
    if (glob && glob->code()) return load(glob->body->scalar);
  }
  return {};
}

// The name may say in which class the search starts.
Code* find_named_method(Stash& package, std::string name) {
  for (std::size_t at; (at = name.find('\'')) != std::string::npos;) name.replace(at, 1, "::");
  const std::size_t last = name.rfind("::");
  if (last == std::string::npos) return package.find_method(name);
  Stash* start = machine().find_stash(name.substr(0, last));
  return start ? start->find_method(name.substr(last + 2)) : nullptr;
}

// A name that resolves to nothing is an error only once it is used. Until then a Code with no package stands for it.
Ref<Code> find_overload(Stash& package, Overload operation) {
  const std::string method = "(" + key_of(operation);
  Code* found = package.find_method(method);
  const bool is_placeholder = found && found->name && found->name->view() == "nil" && found->package &&
                              found->package->name->view() == "overload";
  if (!is_placeholder) return found;
  const Value name = scalar_beside(package, method);
  const Ref<Code> unresolved = Code::make();
  unresolved->name = name.is_defined() ? to_string(name) : String::make("???");
  Code* named = find_named_method(package, unresolved->name->to_utf8());
  return named ? Ref<Code>(named) : unresolved;
}

// An operand and what its class overloads. It keeps the table, which Perl code could otherwise replace meanwhile.
class Side {
 public:
  Side(const OverloadOperand& given, Overload operation) : operand(given), value(given.value) {
    const OverloadTable* table = value.blessed() ? value.blessed()->overloads() : nullptr;
    if (table && !is_switched_off(operation)) table_ = const_cast<OverloadTable*>(table);
  }

  explicit operator bool() const { return static_cast<bool>(table_); }
  bool has(Overload operation) const { return method(operation); }
  Code* method(Overload operation) const { return table_ ? (*table_)[operation] : nullptr; }
  bool may_derive() const { return table_ && table_->fallback != Fallback::No; }
  bool allows_built_in() const { return !table_ || table_->fallback == Fallback::Yes; }
  std::string description() const {
    return table_ ? "in overloaded package " + value.blessed()->name->to_utf8() : "has no overloaded magic";
  }

  // Calls the method for `used` on behalf of `wanted`. `swapped` is undef for an assignment.
  Value call(Overload used, Overload wanted, const Value& other, Value swapped) const {
    Value* origin = operand.variable || only_reads_arguments(*method(used)) ? nullptr : origin_of(operand.source);
    return call_on(origin ? alias(box(*origin)) : operand.argument(), used, wanted, other, std::move(swapped));
  }
  // The same with `self`, which may be a Box, as the first argument.
  Value call_on(Value self, Overload used, Overload wanted, const Value& other, Value swapped) const {
    std::array<Value, 5> arguments{std::move(self), other, std::move(swapped)};
    std::size_t count = 3;
    if (used == Overload::NoMethod) arguments[count++] = key_of(wanted);
    if (is_numeric_bitwise(wanted)) {
      arguments[4] = true;
      count = 5;
    }
    if (used != wanted || !is_discarded(wanted)) return call_scalar(*runnable(used), Values(arguments.data(), count));
    skein::call(*runnable(used), Values(arguments.data(), count), Want::Void);
    return {};
  }

  const OverloadOperand& operand;
  const Value& value;

 private:
  static bool is_discarded(Overload operation) {
    const Frame* frame = current_frame();
    return frame && frame->pc->operation == operation && frame->pc->has(Op::Discarded);
  }

  static bool is_numeric_bitwise(Overload operation) {
    using enum Overload;
    constexpr std::array bitwise{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Complement};
    return std::ranges::count(bitwise, operation) && current_site().pragmas.has(Feature::Bitwise);
  }

  Ref<Code> runnable(Overload operation) const {
    Code& code = *method(operation);
    if (code.is_defined()) return code;
    if (code.package || !code.name) return to_code(Value::reference(code));
    const std::string class_name = value.blessed()->name->to_utf8();
    if (Code* stand_in = autoload(value.blessed()->find_method("AUTOLOAD"), class_name, *code.name)) return stand_in;
    fail("Can't resolve method \"" + code.name->to_utf8() + "\" overloading \"" + key_of(operation) +
         "\" in package \"" + class_name + "\"");
  }

  Ref<OverloadTable> table_;
};

// The last two steps of the search.
std::optional<Value> last_resort(Overload operation, const Side& operand, const Value& argument = {}) {
  if (operand.has(Overload::NoMethod)) return operand.call(Overload::NoMethod, operation, argument, false);
  if (operand.allows_built_in()) return std::nullopt;
  fail("Operation \"" + key_of(operation) + "\": no method found, argument " + operand.description());
}

std::optional<Value> last_resort(Overload operation, const Side& left, const Side& right) {
  if (left.has(Overload::NoMethod)) return left.call(Overload::NoMethod, operation, right.operand.argument(), false);
  if (right.has(Overload::NoMethod)) return right.call(Overload::NoMethod, operation, left.operand.argument(), true);
  if (left.allows_built_in() && right.allows_built_in()) return std::nullopt;
  fail("Operation \"" + key_of(operation) + "\": no method found,\n\tleft argument " + left.description() +
       ",\n\tright argument " + right.description());
}

// . and x are derived from string conversion, which is what Perl's own operators do.
bool derives_from_string(Overload operation, const Side& left, const Side& right) {
  return (operation == Overload::Concat || operation == Overload::Repeat) && (left.may_derive() || right.may_derive());
}

std::optional<Value> derive_comparison(Overload operation, const Side& left, const Side& right) {
  if (operation < Overload::Less || operation > Overload::StringNotEqual) return std::nullopt;
  const Overload order = operation <= Overload::NotEqual ? Overload::Compare : Overload::StringCompare;
  if (left.may_derive() && left.has(order))
    return order_satisfies(operation, to_int(left.call(order, operation, right.operand.argument(), false)));
  if (right.may_derive() && right.has(order))
    return order_satisfies(operation, to_int(right.call(order, operation, left.operand.argument(), true)));
  return std::nullopt;
}

std::optional<Value> first_conversion(const Side& operand, std::initializer_list<Overload> conversions) {
  for (const Overload conversion : conversions)
    if (operand.has(conversion)) return operand.call(conversion, conversion, {}, false);
  return std::nullopt;
}

std::optional<Value> derive_unary(Overload operation, const Side& operand) {
  using enum Overload;
  switch (operation) {
    case String: return first_conversion(operand, {Number, Bool});
    case Number: return first_conversion(operand, {String, Bool});
    case Bool: return first_conversion(operand, {Number, String});
    case Not:
      if (const std::optional<Value> converted = first_conversion(operand, {Bool, Number, String}))
        return !truth(*converted);
      return std::nullopt;
    case Negate:
      if (operand.has(Subtract)) return operand.call(Subtract, Negate, 0, true);
      return std::nullopt;
    case Abs:
      if (!(operand.has(Less) || operand.has(Compare)) || !(operand.has(Negate) || operand.has(Subtract)))
        return std::nullopt;
      if (!truth(overloaded_binary(Less, operand.value, 0).value_or(false))) return operand.value;
      return overloaded_unary(Negate, operand.value);
    default: return std::nullopt;
  }
}

// What the copy constructor gives; nothing if the object is to be changed as it is.
std::optional<Value> copy_object(const Side& object) {
  if (object.has(Overload::Copy)) return object.call(Overload::Copy, Overload::Copy, {}, false);
  if (!object.may_derive() || !object.value.is(Tag::ScalarRef) || object.value.as<Scalar>().value.is_reference())
    return last_resort(Overload::Copy, object);
  const Ref<Scalar> copy = Scalar::make(object.value.as<Scalar>().get());
  bless(*copy, *object.value.blessed());
  return Value::reference(*copy);
}

// Calls a method that changes its object, which must therefore be the slot's alone. The method may assign to $_[0].
Value mutate(Value& slot, const Side& object, Overload used, Overload wanted, const OverloadOperand& other,
             Value swapped) {
  const bool is_passed_twice = other.value.is_reference() && other.value.counted() == object.value.counted();
  const std::uint32_t own_references = 2 + is_passed_twice;  // The slot, and the copies made for this operation.
  const bool is_magical = peek(slot).is(Tag::Magic);
  Value changed;  // Only for a magical slot.
  if (is_magical || object.value.counted()->refs > own_references) {
    std::optional<Value> copy = copy_object(object);
    if (copy && !copy->is_reference()) fail("Copy method did not return a reference");
    if (is_magical) changed = copy.value_or(object.value);
    if (copy) assign(slot, std::move(*copy));
  }
  const bool was_boxed = slot.is_box();
  Value result = object.call_on(alias(box(slot)), used, wanted, other.argument(), std::move(swapped));
  if (!was_boxed) unbox_if_unique(slot);
  // The result of ++ or -- is not assigned, yet a tie must hear of the change.
  const bool is_step = used == wanted || used == Overload::NoMethod;
  if (is_magical && is_step && wanted <= Overload::Decrement) assign(slot, std::move(changed));
  return result;
}

std::optional<Value> assigned_value(Overload operation, Value& slot, const Side& left, const Side& right) {
  const Overload assignment = assigning(operation);
  if (left.has(assignment)) return mutate(slot, left, assignment, assignment, right.operand, {});
  if (left.may_derive() && left.has(operation)) return left.call(operation, assignment, right.operand.argument(), {});
  if (right.has(operation)) return right.call(operation, assignment, left.operand.argument(), true);
  if (derives_from_string(operation, left, right)) return std::nullopt;
  if (left.has(Overload::NoMethod)) return mutate(slot, left, Overload::NoMethod, assignment, right.operand, {});
  return last_resort(assignment, left, right);
}

}  // namespace

Ref<OverloadTable> OverloadTable::build(Stash& package) {
  if (!package.find_method("((") && !package.find_method("()")) return nullptr;
  Ref<OverloadTable> table = make<OverloadTable>();
  if (const Value setting = scalar_beside(package, "()"); setting.is_defined())
    table->fallback = truth(setting) ? Fallback::Yes : Fallback::No;
  bool has_method = false;
  for (std::size_t index = index_of(Overload::Fallback) + 1; index < overload_count; ++index) {
    table->methods[index] = find_overload(package, static_cast<Overload>(index));
    if (table->methods[index]) has_method = true;
  }
  return has_method || (package.find_method("()") && table->fallback != Fallback::Yes) ? table : nullptr;
}

bool OverloadTable::overloads_dereference() const {
  return std::any_of(&methods[index_of(Overload::ToScalar)], &methods[index_of(Overload::ToCode) + 1],
                     [](const Ref<Code>& method) { return static_cast<bool>(method); });
}

bool is_switched_off(Overload operation) {
  const Pragmas& pragmas = current_site().pragmas;
  if (!pragmas.has(hint::no_overloading)) return false;
  const Value mask = pragmas.entry("overloading");
  if (!mask.is_string()) return true;
  const std::size_t bit = index_of(operation);
  return bit / 8 < mask.as_string().size() && (mask.as_string().data()[bit / 8] >> (bit % 8) & 1);
}

void check_conversion_rounds(std::size_t rounds) {
  constexpr std::size_t most = 100'000;
  if (rounds > most) fail("Nesting is too deep: overloading gave another object " + std::to_string(most) + " times");
}

bool is_overloaded(const Value& value) { return value.blessed() && value.blessed()->overloads(); }

Code* overload_method(Overload operation, const Value& operand) {
  return Side(OverloadOperand(operand), operation).method(operation);
}

std::optional<Value> overloaded_binary(Overload operation, const Value& left, const Value& right) {
  return overloaded_binary(operation, OverloadOperand(left), OverloadOperand(right));
}

std::optional<Value> overloaded_binary(Overload operation, const OverloadOperand& left, const OverloadOperand& right) {
  const Side first(left, operation), second(right, operation);
  if (!first && !second) return std::nullopt;
  if (first.has(operation)) return first.call(operation, operation, right.argument(), false);
  if (second.has(operation)) return second.call(operation, operation, left.argument(), true);
  if (std::optional<Value> derived = derive_comparison(operation, first, second)) return derived;
  if (derives_from_string(operation, first, second)) return std::nullopt;
  return last_resort(operation, first, second);
}

bool overloaded_assignment(Overload operation, Value& slot, const OverloadOperand& target,
                           const OverloadOperand& right) {
  const Side first(target, operation), second(right, operation);
  std::optional<Value> result = first || second ? assigned_value(operation, slot, first, second) : std::nullopt;
  if (result) assign(slot, std::move(*result));
  return result.has_value();
}

std::optional<Value> overloaded_unary(Overload operation, const Value& operand, const Value& argument) {
  if (!is_overloaded(operand)) return std::nullopt;
  return overloaded_unary(operation, OverloadOperand(operand), argument);
}

std::optional<Value> overloaded_unary(Overload operation, const OverloadOperand& operand, const Value& argument) {
  using enum Overload;
  const Side side(operand, operation);
  if (!side) return std::nullopt;
  if (side.has(operation)) return side.call(operation, operation, argument, false);
  // An object can always be used as the reference that it is.
  if ((operation >= ToScalar && operation <= ToCode) || operation == Iterate) return std::nullopt;
  if (side.may_derive()) {
    // These are derived from a conversion, which Perl's own operator asks for.
    if (operation == Int || operation == FileTest || operation == Regex) return std::nullopt;
    if (std::optional<Value> derived = derive_unary(operation, side)) return derived;
  }
  return last_resort(operation, side, argument);
}

bool overloaded_step(Overload operation, Value& slot, const OverloadOperand& target) {
  const Side side(target, operation);
  if (!side) return false;
  const Overload sum = operation == Overload::Increment ? Overload::Add : Overload::Subtract;
  if (side.has(operation)) mutate(slot, side, operation, operation, OverloadOperand(Value()), false);
  else if (side.may_derive() && side.has(assigning(sum)))
    assign(slot, mutate(slot, side, assigning(sum), operation, OverloadOperand(1), {}));
  else if (side.may_derive() && side.has(sum)) assign(slot, side.call(sum, operation, 1, {}));
  else if (side.has(Overload::NoMethod))
    mutate(slot, side, Overload::NoMethod, operation, OverloadOperand(Value()), false);
  else return last_resort(operation, side).has_value();
  return true;
}

}  // namespace skein
