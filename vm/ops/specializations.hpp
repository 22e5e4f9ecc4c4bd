// The one way in which ops are fused or specialised. A specialization does the usual case of its op, often with the op
// that follows, and so saves a temporary and a dispatch. In any other case it gives null, and the handler runs. So the
// ops alone say what a program means, and only the standard loop uses these.
//
// Each has `suits`, which is asked once for each op of its kind, and `take`, which has to set the frame's `pc` before
// anything that could fail. specializations.def lists them.
#pragma once

#include "vm/characters/common_strings.hpp"
#include "vm/matching/position.hpp"
#include "vm/ops/calls.hpp"
#include "vm/ops/control.hpp"
#include "vm/ops/elements.hpp"
#include "vm/ops/loops.hpp"
#include "vm/regex/engines/program.hpp"

namespace skein::op::specialized {

inline const Value* constant_at(Operand operand, const Body& body) {
  return space_of(operand) == Space::Constant ? &body.constants[index_of(operand)] : nullptr;
}

// Only a jump backwards has to count towards the async check, so most of these take none.
inline bool goes_forward(const Op* jump) { return jump->d > 0; }

// Whether an op's result serves only to decide the jump that follows it.
inline bool feeds_jump(const Op* op, OpCode jump = OpCode::jump_if) {
  return !op->has(Op::Assigns) && op[1].code == jump && op[1].b == op->a && op[1].has(Op::Takes);
}
inline bool decides_jump(const Op* op, OpCode jump = OpCode::jump_if) {
  return feeds_jump(op, jump) && goes_forward(op + 1);
}

inline const Op* decide(const Op* jump, bool holds) {
  if (holds) return jump->has(Op::Negated) ? jump + 1 : jump + jump->d;
  return jump->has(Op::Negated) ? jump + jump->d : jump + 1;
}

struct ClearOne {
  static bool suits(const Op* op, const Body& /*body*/) { return op->d == 1; }
  static const Op* take(const Op* op, Frame& frame) {
    frame.slot(op->a).clear();
    return op + 1;
  }
};

struct JumpForward {
  static bool suits(const Op* op, const Body& /*body*/) { return goes_forward(op); }
  static const Op* take(const Op* op, Frame& /*frame*/) { return op + op->d; }
};

struct CheckArgumentCount {
  static bool suits(const Op* op, const Body& /*body*/) { return op[1].code == OpCode::check_signature; }
  static const Op* take(const Op* op, Frame& frame) {
    const auto count = static_cast<std::int64_t>(frame.arguments.size() - frame.shifted);
    return count >= op[1].a && count <= op[1].d ? op + 2 : nullptr;
  }
};

// Conditions. There are two questions, and each can be asked of a slot wherever that is to be found.

struct IsTrue {
  static constexpr OpCode jump = OpCode::jump_if;
  static const Op* ask(const Op* op, const Value& slot) {
    const Value& value = peek(slot);
    if (value.tag() <= Tag::UInt) return decide(op, value.tag() >= Tag::Bool && value.as_int() != 0);
    if (value.is_string()) return decide(op, string_truth(value.as_string()));
    if (!value.is_reference()) return nullptr;
    const Stash* package = value.referent().blessed_into;
    return !package || package->is_known_to_lack_overloads(machine().dependencies) ? decide(op, true) : nullptr;
  }
};

struct IsDefined {
  static constexpr OpCode jump = OpCode::jump_if_defined;
  static const Op* ask(const Op* op, const Value& slot) {
    const Value& value = peek(slot);
    return value.is(Tag::Magic) ? nullptr : decide(op, value.is_defined());
  }
};

template <class Question>
struct OfOperand {
  static bool suits(const Op* op, const Body& /*body*/) { return goes_forward(op); }
  static const Op* take(const Op* op, Frame& frame) {
    Value& operand = frame[op->b];
    const Op* next = Question::ask(op, operand);
    if (next && op->has(Op::Takes)) operand.clear();
    return next;
  }
};

template <class Question>
struct OfResult {
  static bool suits(const Op* op, const Body& /*body*/) { return decides_jump(op, Question::jump); }
  static const Op* ask_unless_missing(const Op* op, const Value* slot) {
    return slot ? Question::ask(op + 1, *slot) : decide(op + 1, false);
  }
};

template <class Question>
struct OfGlobal : OfResult<Question> {
  static const Op* take(const Op* op, Frame& frame) {
    return Question::ask(op + 1, frame[op->b].as<Glob>().body->scalar);
  }
};

template <class Question>
struct OfArgument : OfResult<Question> {
  static const Op* take(const Op* op, Frame& frame) {
    const std::size_t index = frame.shifted + op->b;
    if (index >= frame.arguments.size()) return decide(op + 1, false);
    const Value& argument = frame.arguments[index];
    if (argument.is(Tag::ElementPlace)) return nullptr;
    return Question::ask(op + 1, argument.is(Tag::Place) ? *argument.as_place() : argument);
  }
};

template <class Question>
struct OfField : OfResult<Question> {
  static const Op* take(const Op* op, Frame& frame) {
    const Hash* hash = plain_hash(frame[op->b], unreadable | Referent::ReadOnly);
    return hash ? OfField::ask_unless_missing(op, hash->find(frame[op->c].as_string(), frame.cell_after(op->c)))
                : nullptr;
  }
};

template <class Question>
struct OfHashElement : OfResult<Question> {
  static const Op* take(const Op* op, Frame& frame) {
    const Hash* hash = plain_hash(frame[op->b], unreadable | Referent::ReadOnly);
    const Value& key = peek(frame[op->c]);
    return hash && key.is_string() ? OfHashElement::ask_unless_missing(op, hash->find(key.as_string())) : nullptr;
  }
};

template <class Question>
struct OfArrayElement : OfResult<Question> {
  static const Op* take(const Op* op, Frame& frame) {
    const Value* slot = array_slot(op, frame, unreadable);
    return slot ? Question::ask(op + 1, *slot) : nullptr;
  }
};

using IfOperand = OfOperand<IsTrue>;
using IfGlobal = OfGlobal<IsTrue>;
using IfArgument = OfArgument<IsTrue>;
using IfField = OfField<IsTrue>;
using IfHashElement = OfHashElement<IsTrue>;
using IfArrayElement = OfArrayElement<IsTrue>;
using IfOperandDefined = OfOperand<IsDefined>;
using IfGlobalDefined = OfGlobal<IsDefined>;
using IfArgumentDefined = OfArgument<IsDefined>;
using IfFieldDefined = OfField<IsDefined>;
using IfHashElementDefined = OfHashElement<IsDefined>;
using IfArrayElementDefined = OfArrayElement<IsDefined>;

struct IfExists {
  static bool suits(const Op* op, const Body& /*body*/) { return op->has(Op::OfHash) && decides_jump(op); }
  static const Op* take(const Op* op, Frame& frame) {
    const Hash* hash = plain_hash(frame[op->b], unreadable);
    const Value& key = peek(frame[op->c]);
    return hash && key.is_string() ? decide(op + 1, hash->find(key.as_string())) : nullptr;
  }
};

struct IfArrayHasElements {
  static bool suits(const Op* op, const Body& /*body*/) { return decides_jump(op); }
  static const Op* take(const Op* op, Frame& frame) {
    const Array* array = plain_array(frame[op->b], unreadable);
    return array ? decide(op + 1, array->size() > 0) : nullptr;
  }
};

struct IfReference : OfResult<IsTrue> {
  static const Op* take(const Op* op, Frame& frame) {
    const Value& value = peek(frame[op->b]);
    if (!value.is_reference()) return value.is(Tag::Magic) ? nullptr : decide(op + 1, false);
    const Stash* package = value.referent().blessed_into;
    return decide(op + 1, !package || string_truth(*package->name));
  }
};

template <Overload operation, class Test>
struct IfNumbers {
  static bool suits(const Op* op, const Body& /*body*/) { return op->operation == operation && feeds_jump(op); }
  static const Op* take(const Op* op, Frame& frame) {
    if (std::int64_t x = 0, y = 0; read_integer(frame[op->b], x) && read_integer(frame[op->c], y)) [[likely]]
      return branch(op + 1, frame, Test()(x, y));
    double x = 0, y = 0;
    return as_doubles(peek(frame[op->b]), peek(frame[op->c]), x, y) ? branch(op + 1, frame, Test()(x, y)) : nullptr;
  }
};

using IfLess = IfNumbers<Overload::Less, std::less<>>;
using IfLessEqual = IfNumbers<Overload::LessEqual, std::less_equal<>>;
using IfGreater = IfNumbers<Overload::Greater, std::greater<>>;
using IfGreaterEqual = IfNumbers<Overload::GreaterEqual, std::greater_equal<>>;
using IfEqual = IfNumbers<Overload::Equal, std::equal_to<>>;
using IfNotEqual = IfNumbers<Overload::NotEqual, std::not_equal_to<>>;

// ASCII is the same bytes in either encoding.
template <Overload operation>
struct IfStringAndConstant {
  static bool suits(const Op* op, const Body& body) {
    const Value* constant = constant_at(op->c, body);
    return op->operation == operation && constant && constant->is_string() && constant->as_string().is_ascii() &&
           decides_jump(op);
  }
  static const Op* take(const Op* op, Frame& frame) {
    const Value& value = peek(frame[op->b]);
    if (!value.is_string()) return nullptr;
    return decide(op + 1, have_same_bytes(value, frame.constant(op->c)) == (operation == Overload::StringEqual));
  }
};

template <Overload operation>
struct IfStrings {
  static bool suits(const Op* op, const Body& /*body*/) { return op->operation == operation && feeds_jump(op); }
  static const Op* take(const Op* op, Frame& frame) {
    const Value &left = peek(frame[op->b]), &right = peek(frame[op->c]);
    if (!are_comparable_strings(left, right)) return nullptr;
    return branch(op + 1, frame, have_same_bytes(left, right) == (operation == Overload::StringEqual));
  }
};

using IfSameAsConstant = IfStringAndConstant<Overload::StringEqual>;
using IfOtherThanConstant = IfStringAndConstant<Overload::StringNotEqual>;
using IfSameString = IfStrings<Overload::StringEqual>;
using IfOtherString = IfStrings<Overload::StringNotEqual>;

// Code tries one /^.../ or /\G.../gc after another, and most cannot even begin. Failing then changes nothing.
struct IfMatchCannotStart {
  static bool suits(const Op* op, const Body& /*body*/) {
    return op->has(Op::Global) == op->has(Op::KeepsPosition) && decides_jump(op);
  }
  static const Op* take(const Op* op, Frame& frame) {
    const Value &subject = frame[op->b], &value = peek(subject);
    if (!value.is_string() || value.as_string().is_utf8()) return nullptr;
    const regex::Pattern& pattern = regex::pattern_of(frame[op->c].as<Regex>());
    const String& text = value.as_string();
    const std::size_t start =
        pattern.program->starts_at_anchor && subject.is_box() ? regex::position_in(text, subject.as<Scalar>()) : 0;
    return pattern.program->fails_at_start(text.data()[start]) ? decide(op + 1, false) : nullptr;
  }
};

// Under `use integer`, whose one op would first have to look which operator it is.

struct IfIntegersCompare {
  static bool suits(const Op* op, const Body& /*body*/) {
    return op->operation >= Overload::Less && op->operation <= Overload::NotEqual && decides_jump(op);
  }
  static const Op* take(const Op* op, Frame& frame) {
    std::int64_t x = 0, y = 0;
    if (!read_integer(frame[op->b], x) || !read_integer(frame[op->c], y)) return nullptr;
    return decide(op + 1, integers_compare(op->operation, x, y));
  }
};

template <Overload operation, class Wrapping>
struct IntegerOperator {
  static bool suits(const Op* op, const Body& /*body*/) {
    return op->operation == operation && space_of(op->a) == Space::Slot;
  }
  static const Op* take(const Op* op, Frame& frame) {
    std::int64_t x = 0, y = 0;
    if (!read_integer(frame[op->b], x) || !read_integer(frame[op->c], y)) return nullptr;
    Value* target = &frame.slot(op->a);
    if (target->is_counted() && (!op->has(Op::Assigns) || (target = &unguarded(*target))->is_counted())) return nullptr;
    target->overwrite(static_cast<std::int64_t>(Wrapping()(x, y)));
    return op + 1;
  }
};

using IntegerAdd = IntegerOperator<Overload::Add, std::plus<std::uint64_t>>;
using IntegerSubtract = IntegerOperator<Overload::Subtract, std::minus<std::uint64_t>>;
using IntegerMultiply = IntegerOperator<Overload::Multiply, std::multiplies<std::uint64_t>>;

// The usual step of a loop over a range or an array.
struct NextElement {
  static bool suits(const Op* /*op*/, const Body& /*body*/) { return true; }
  static const Op* take(const Op* op, Frame& frame) {
    Value *state = &frame.slot(op->b), &variable = frame[op->a];
    if (state[0].is_int()) {
      const std::int64_t next = state[0].as_int();
      if (next > state[1].as_int() || variable.is_counted()) return nullptr;
      state[0].overwrite(next + 1);
      variable.overwrite(next);
      return jump(op, frame);
    }
    Array& array = state[0].as<Array>();
    const std::int64_t index = state[1].as_int(), limit = state[2].as_int();
    if (array.has(Referent::Magical) || static_cast<std::size_t>(index) >= array.size()) return nullptr;
    if (limit == private_items || limit == temporary_items) take_item(variable, array, index, limit);
    else if (index >= limit || !move_on(op, variable, array, index)) return nullptr;
    state[1].overwrite(index + 1);
    return jump(op, frame);
  }

  // Where the variable is an alias, the one box moves along from element to element.
  static bool move_on(const Op* op, Value& variable, Array& array, std::size_t index) {
    Value& item = array[index];
    if (item.is(Tag::Absent)) return false;
    if (!op->has(Op::Aliases)) {
      if (index > 0) carry_mark_back(variable, array[index - 1]);
      variable = item;
      return true;
    }
    if (index == 0 || !variable.is_box() || item.is_box()) return false;
    Value& previous = array[index - 1];
    Scalar& box = variable.as<Scalar>();
    if (!previous.is_box() || previous.counted() != &box || box.refs != 2 || box.flags || box.blessed_into)
      return false;
    previous.swap(box.value);
    box.value.swap(item);
    return true;
  }
};

// `$a->[1]{key}`: the inner container need not be counted, and so released, if nothing can run while it is in hand.
struct ElementOfElement {
  static bool suits(const Op* op, const Body& /*body*/) {
    const OpCode next = op[1].code;
    return op->sigil && !op->has(Op::Assigns) && op[1].b == op->a && op[1].c != op->a &&
           (next == OpCode::array_element || next == OpCode::hash_field || next == OpCode::hash_element);
  }
  static const Op* take(const Op* op, Frame& frame) {
    frame.pc = op;
    const Value* inner = writable_slot(op, frame);
    const Op* read = op + 1;
    const Value& key = peek(frame[read->c]);
    const Value* slot = nullptr;
    if (inner && read->code == OpCode::array_element) {
      const Array* array = plain_array(*inner, unreadable);
      if (array && key.is_int() && key.as_uint() < array->size()) slot = &(*array)[key.as_uint()];
    } else if (const Hash* hash = inner ? plain_hash(*inner, unreadable) : nullptr; hash && key.is_string()) {
      slot = read->code == OpCode::hash_field ? hash->find(key.as_string(), frame.cell_after(read->c))
                                              : hash->find(key.as_string());
    }
    if (!slot || peek(*slot).is(Tag::Magic)) return nullptr;
    frame.pc = read;
    return put(read, frame, load(*slot));
  }
};

struct FollowScalarReference {
  static bool suits(const Op* op, const Body& /*body*/) { return op->sigil == '$' && !op->has(Op::Direct); }
  static const Op* take(const Op* op, Frame& frame) {
    const Value& reference = peek(frame[op->b]);
    if (!reference.is(Tag::ScalarRef) || reference.referent().has(Referent::OverloadsDeref)) return nullptr;
    frame[op->a] = alias(reference.as<Scalar>());
    return op + 1;
  }
};

// `$text .= $piece`, where there is room for it.
struct AppendOne {
  static bool suits(const Op* op, const Body& /*body*/) { return op->has(Op::Modifies) && op->c == 1; }
  static const Op* take(const Op* op, Frame& frame) {
    const Value &target = unguarded(frame[op->a]), &piece = peek(frame[frame.body.operand_lists[op->b]]);
    if (!target.is(Tag::Str) || !piece.is_string()) return nullptr;
    String &text = target.as_string(), &more = piece.as_string();
    const std::size_t size = text.size(), added = more.size();
    if (text.is_shared() || text.is_utf8() || more.is_utf8() || added > text.capacity() - size) return nullptr;
    copy_bytes(text.writable_data() + size, more.data(), added);
    text.set_size(size + added);
    return op + 1;
  }
};

// `substr $text, $offset, 1`
struct OneCharacter {
  static bool suits(const Op* op, const Body& body) {
    const Value* count = constant_at(op->d, body);
    return count && count->is_int() && count->as_int() == 1;
  }
  static const Op* take(const Op* op, Frame& frame) {
    const Value& subject = peek(frame[op->b]);
    Value& target = op->has(Op::Assigns) ? unguarded(frame[op->a]) : frame[op->a];
    std::int64_t offset = 0;
    if (!subject.is_string() || !read_integer(frame[op->c], offset) || target.is_box()) return nullptr;
    const String& text = subject.as_string();
    if (text.is_utf8() || static_cast<std::size_t>(offset) >= text.size()) return nullptr;
    frame.pc = op;  // It may allocate, and so fail.
    target = Ref<String>(CommonStrings::get().byte(text.data()[offset]));
    return op + 1;
  }
};

}  // namespace skein::op::specialized
