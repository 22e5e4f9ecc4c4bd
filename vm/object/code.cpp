#include "vm/object/code.hpp"

#include <memory>

#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/stash.hpp"

namespace skein {
namespace {

const ConstantRoutine* constant_of(const Code* code) {
  const bool is_constant = code && code->routine && code->routine->form == Routine::Form::Constant;
  return is_constant ? static_cast<const ConstantRoutine*>(code->routine.get()) : nullptr;
}

bool same_constant(const ConstantRoutine& left, const ConstantRoutine& right) {
  if (left.values.size() != 1 || right.values.size() != 1) return false;
  const Value first = load(left.values[0]), second = load(right.values[0]);
  if (!first.is_defined() || !second.is_defined()) return first.is_defined() == second.is_defined();
  return equal(Text(first), Text(second));
}

std::string without_spaces(const String* prototype) {
  if (!prototype) return "none";
  std::string text = prototype->to_utf8();
  std::erase_if(text, [](char character) { return character == ' ' || character == '\t' || character == '\n'; });
  return "(" + text + ")";
}

}  // namespace

Ref<Code> Code::make(Ref<Routine> routine) {
  auto code = Ref<Code>::adopt(new (heap().allocate_referent(Kind::Code)) Code);
  code->routine = std::move(routine);
  return code;
}

Ref<Code> Code::make_constant(Value value) {
  Ref<Code> code = make(skein::make<ConstantRoutine>(List{std::move(value)}));
  code->prototype = String::make("");
  return code;
}

Ref<Code> Code::make_constant_list(List values) {
  Ref<Code> code = make_constant({});
  auto& routine = static_cast<ConstantRoutine&>(*code->routine);
  routine.values = std::move(values);
  routine.is_list = true;
  return code;
}

Code::~Code() {
  if (!captures_) return;
  std::destroy_n(captures_, capture_count_);
  heap().free(captures_, capture_count_ * sizeof(Value));
}

void Code::make_captures(std::size_t count) {
  if (count == 0) return;
  captures_ = static_cast<Value*>(heap().allocate(count * sizeof(Value)));
  capture_count_ = static_cast<std::uint32_t>(count);
  std::uninitialized_default_construct_n(captures_, count);
}

void Code::swap_definition(Code& other) {
  std::swap(routine, other.routine);
  std::swap(captures_, other.captures_);
  std::swap(capture_count_, other.capture_count_);
}

std::string Code::full_name() const {
  // `local *__ANON__ = "name"` names a package's anonymous subs for a while.
  if (const Value* entry = !name && package ? package->find("__ANON__") : nullptr; entry && entry->is(Tag::Glob))
    return entry->as<Glob>().effective_name();
  std::string own = name ? name->to_utf8() : "__ANON__";
  return is_lexical ? own : (package ? package->name->to_utf8() : "main") + "::" + own;
}

void warn_redefined(const Code& old, const Code* replacement, std::string_view name) {
  const ConstantRoutine* constant = constant_of(&old);
  if (old.package && old.package->name->view() == "autouse") return;  // That pragma's stubs are there to be replaced.
  if (!constant)
    return warn(Warning::Redefine,
                (old.routine->is_method ? "Method " : "Subroutine ") + std::string(name) + " redefined");
  const std::string message = "Constant subroutine " + std::string(name) + " redefined";
  const ConstantRoutine* other = constant_of(replacement);
  if (!other || !same_constant(*constant, *other)) warn_by_default(Warning::Redefine, message);
  else if (!constant->values[0].is_box() || constant->values[0].counted() != other->values[0].counted())
    warn(Warning::Redefine, message);
}

void warn_if_prototypes_differ(const Code& old, const String* prototype, std::string_view name) {
  const std::string before = without_spaces(old.prototype.get()), after = without_spaces(prototype);
  if (before == after) return;
  warn_by_default(Warning::Prototype, "Prototype mismatch: sub " + std::string(name) + (old.prototype ? " " : ": ") +
                                          before + " vs " + after);
}

}  // namespace skein
