// Syntax::Keyword::Dynamically. Unlike `local` it keeps the variable, and changes only its value.
#include "runtime/modules/bundled/keywords/dynamically.hpp"

#include <algorithm>

#include "runtime/modules/registry.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/chain_copy.hpp"
#include "vm/exec/enclosure.hpp"
#include "vm/exec/frame.hpp"
#include "vm/object/containers.hpp"

namespace skein {
namespace {

struct Usage : Object {
  bool is_inherited = false;  // By async subs: `use Syntax::Keyword::Dynamically -async`.
};

class DynamicValue final : public Saved {
 public:
  // A box, or a reference to a hash and a key.
  DynamicValue(Value variable, Value key) : variable_(std::move(variable)), key_(std::move(key)), other_(read()) {}

  void restore() override { write(std::move(other_)); }
  // What would run Perl stays as it is, as with `local`.
  void swap() override {
    if (is_plain()) write(std::exchange(other_, read()));
  }
  Target target() const override { return {variable_.counted(), key_.is_defined() ? key_.counted() : nullptr}; }
  Ref<Saved> copy(ChainCopy& chain) const override {
    if (!is_plain()) return nullptr;
    Ref<DynamicValue> twin = make<DynamicValue>(*this);
    chain.own(twin->variable_);
    return twin;
  }

  // Null if it is not plain.
  Ref<Saved> with_present_value() const { return is_plain() ? make<DynamicValue>(variable_, key_) : nullptr; }

 private:
  bool is_plain() const {
    constexpr unsigned special = Referent::Magical | Referent::ReadOnly;
    if (variable_.referent().has(special)) return false;
    const Value* element = key_.is_defined() ? variable_.as<Hash>().find(key_.as_string()) : nullptr;
    return !element || !element->is_box() || !element->referent().has(special);
  }
  Value read() const {
    if (!key_.is_defined()) return load(variable_);
    return exists(variable_.as<Hash>(), key_) ? fetch(variable_.as<Hash>(), key_) : Value::absent();
  }
  void write(Value value) {
    if (!key_.is_defined()) variable_.as<Scalar>().set(std::move(value));
    else if (value.is(Tag::Absent)) remove(variable_.as<Hash>(), key_);
    else store(variable_.as<Hash>(), key_, std::move(value));
  }

  Value variable_, key_, other_;
};

// (\$variable, value) or (\%hash, key, value). It gives the value.
void set(Call& call) {
  Frame* frame = as_frame(thread_state().interpreter->continuation());
  const bool is_element = call.size() == 3 && call[0].is(Tag::HashRef);
  if (!frame || (!is_element && (call.size() != 2 || !call[0].is(Tag::ScalarRef))))
    fail("dynamically needs an assignment to a scalar");
  const Value key = is_element ? Value(machine().intern(*to_string(call[1]))) : Value();
  save(*frame, make<DynamicValue>(is_element ? call[0] : alias(call[0].as<Scalar>()), key));
  if (is_element) store(call[0].as<Hash>(), key, call[2]);
  else call[0].as<Scalar>().set(call[1]);
  call.give(call.arguments.back());
}

}  // namespace

std::vector<Ref<Saved>> inherit_dynamic_values() {
  std::vector<Ref<Saved>> inherited;
  if (!machine().state<Usage>().is_inherited) return inherited;
  const auto add = [&](const Saved& record) {
    const auto* dynamic = dynamic_cast<const DynamicValue*>(&record);
    const auto has_its_target = [&](const Ref<Saved>& other) { return other->target() == record.target(); };
    if (!dynamic || std::ranges::any_of(inherited, has_its_target)) return;
    if (Ref<Saved> twin = dynamic->with_present_value()) inherited.push_back(std::move(twin));
  };
  for (const Saved* record = thread_state().saves; record; record = record->older) {
    add(*record);
    if (const auto* heir = dynamic_cast<DynamicValueHeir*>(record->enclosure()))
      for (const Ref<Saved>& earlier : heir->inherited) add(*earlier);
  }
  return inherited;
}

void boot_dynamically() {
  Package package("Syntax::Keyword::Dynamically");
  transferring(package.define_native("_set", set));
  package.define("_enable_async_mode", [] { machine().state<Usage>().is_inherited = true; });
}

}  // namespace skein
