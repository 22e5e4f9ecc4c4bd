#include "vm/object/scalar.hpp"

#include <algorithm>

#include "vm/object/errors.hpp"
#include "vm/object/realm.hpp"
#include "vm/object/side_tables.hpp"

namespace skein {
namespace {

// Empties a Value without releasing what it points to.
void forget(Value& value) { new (&value) Value(); }

void leave_watchers(Scalar& scalar) {
  auto& references = realm().side_tables->watchers[&scalar.value.referent()].weak_references;
  std::size_t index = scalar.pos;
  if (index >= references.size() || references[index] != &scalar)  // pos() has been assigned.
    index = std::find(references.begin(), references.end(), &scalar) - references.begin();
  references[index] = references.back();
  references[index]->pos = static_cast<std::uint32_t>(index);
  references.pop_back();
  scalar.unset(Referent::Weak);
}

}  // namespace

Value Magic::get() { return load(rest_); }

void Magic::set(const Value& value) {
  if (const Ref<Magic> link = next()) link->set(value);
  else rest_ = value;
}

Ref<Scalar> Scalar::make_magical(Ref<Magic> magic) {
  Ref<Scalar> scalar = make();
  scalar->attach(std::move(magic));
  return scalar;
}

Ref<Scalar> Scalar::make_read_only(Value plain) {
  Ref<Scalar> scalar = make(std::move(plain));
  scalar->set(ReadOnly);
  return scalar;
}

Value Scalar::get_magical() const {
  const Ref<Magic> held = magic();
  return held->get();
}

void Scalar::set_guarded(Value plain) {
  if (has(ReadOnly)) fail_read_only();
  unset(HasPos | MatchedEmpty);
  if (const Ref<Magic> held = magic()) return held->set(plain);
  if (has(Weak)) drop_weak_reference(*this);
  value = std::move(plain);
}

void Scalar::attach(Ref<Magic> magic) {
  if (has(Weak)) drop_weak_reference(*this);
  set(Magical);
  magic->rest_ = std::move(value);
  value = Value::owning(Tag::Magic, std::move(magic));
}

// The link keeps its hold on the rest, since one of its methods may still be running.
void Scalar::detach(Magic& link) {
  Value* holder = &value;
  while (holder->counted() != &link) holder = &holder->as<Magic>().rest_;
  *holder = link.rest_;
  if (!magic()) unset(Magical);
}

void Scalar::weaken() {
  if (!value.is_reference() || has(Weak)) return;
  Referent& target = value.referent();
  auto& references = realm().side_tables->watchers[&target].weak_references;
  pos = static_cast<std::uint32_t>(references.size());
  references.push_back(this);
  target.set(HasWeakRefs);
  unset(HasPos | MatchedEmpty);
  set(Weak);
  release(&target);
}

void Scalar::unweaken() {
  if (!has(Weak)) return;
  leave_watchers(*this);
  ++value.referent().refs;
}

void drop_weak_reference(Scalar& scalar) {
  leave_watchers(scalar);
  forget(scalar.value);
}

void notify_watchers(Referent& referent) {
  auto& all = realm().side_tables->watchers;
  const auto found = all.find(&referent);
  const SideTables::Watchers watchers = std::move(found->second);
  all.erase(found);
  for (Scalar* scalar : watchers.weak_references) {
    scalar->unset(Referent::Weak);
    forget(scalar->value);
  }
  for (const Ref<FreeHook>& hook : watchers.hooks) hook->freed(referent);
}

void on_free(Referent& referent, Ref<FreeHook> hook) {
  realm().side_tables->watchers[&referent].hooks.push_back(std::move(hook));
  referent.set(Referent::HasWeakRefs);
}

Extension& extension_of(const Referent& extended) {
  SideTables& tables = *realm().side_tables;
  Extension*& recent = tables.recent_extension(extended);
  return *(recent && recent->owner == &extended ? recent : recent = tables.extensions.find(&extended)->second.get());
}

Value load_special(const Value& slot) {
  if (peek(slot).is(Tag::Absent)) return {};
  const Ref<Magic> held = peek(slot).as<Magic>();
  return held->get();
}

Value dualvar(Value number, Ref<String> string) {
  Ref<Dual> dual = make<Dual>();
  dual->number = std::move(number);
  dual->string = std::move(string);
  return Value::owning(Tag::Dual, std::move(dual));
}

Value vstring(Ref<String> characters, std::string_view literal) {
  Value value = dualvar({}, std::move(characters));
  value.as<Dual>().literal = String::make(literal);
  return value;
}

}  // namespace skein
