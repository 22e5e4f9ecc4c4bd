// The magic behind tied scalars, arrays and hashes. A tied handle needs none: runtime/io looks at Io::tied.
#include "vm/builtins/tied_variables.hpp"

#include <algorithm>
#include <vector>

#include "vm/exec/machine.hpp"
#include "vm/object/call.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/element_proxy.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/io.hpp"
#include "vm/object/translated_hash.hpp"

namespace skein {
namespace {

// What the three kinds of tie share. Whoever calls a method holds the magic, so the method may untie the variable.
template <class Interface>
class Tie : public Interface {
 public:
  explicit Tie(Value object_slot, Interface* hidden_magic = nullptr)
      : hidden(hidden_magic), object_(std::move(object_slot)) {}
  Value object() const { return load(object_); }
  Value& object_slot() { return object_; }

  const Ref<Interface> hidden;  // The magic of a special array or hash that has been tied. Usually null.

 protected:
  template <class... Arguments>
  Value invoke(std::string_view method, const Arguments&... arguments) const {
    return call_method(method, {object(), Value(arguments)...});
  }

 private:
  Value object_;  // A slot: in a self-tie, the box of a weak reference. The program can weaken or change it too.
};

// Inside its own FETCH or STORE, a tied scalar is an ordinary variable. Other threads still go through the methods.
class TiedScalar : public Tie<Magic> {
 public:
  using Tie::Tie;

  Value get() override {
    if (is_inside_method()) return own_value();
    const MethodScope scope(*this);
    Value fetched = invoke("FETCH");
    own_value() = fetched;
    if (untied_early) std::exchange(untied_early, nullptr)->set(fetched);
    return fetched;
  }
  void set(const Value& value) override {
    own_value() = value;
    if (is_inside_method()) return;
    const MethodScope scope(*this);
    invoke("STORE", value);
    untied_early = nullptr;
  }
  void localize() override { set({}); }
  bool keeps_value() const override { return true; }

  bool is_inside_method() const { return std::ranges::find(inside_, &thread_state()) != inside_.end(); }

  Ref<Scalar> untied_early;  // The variable, if a method that is still running has untied it.

 private:
  class MethodScope {
   public:
    explicit MethodScope(TiedScalar& tie) : tie_(tie), thread_(&thread_state()) { tie.inside_.push_back(thread_); }
    ~MethodScope() { std::erase(tie_.inside_, thread_); }
    MethodScope(const MethodScope&) = delete;
    MethodScope& operator=(const MethodScope&) = delete;

   private:
    TiedScalar& tie_;
    const ThreadState* thread_;
  };

  std::vector<const ThreadState*> inside_;  // The threads that are in FETCH or STORE.
};

class TiedArray : public Tie<ArrayMagic> {
 public:
  TiedArray(Value object, Array& array) : Tie(std::move(object), magic_of(array)) {}

  Value* tie_slot() override { return &object_slot(); }
  std::int64_t size() override {
    const std::int64_t size = to_int(invoke("FETCHSIZE"));
    if (size < 0) fail("FETCHSIZE returned a negative value");
    return size;
  }
  Value fetch(std::int64_t index) override { return invoke("FETCH", index); }
  bool exists(std::int64_t index) override { return truth(invoke("EXISTS", index)); }
  void store(std::int64_t index, const Value& value) override { invoke("STORE", index, value); }
  void resize(std::int64_t size) override { invoke("STORESIZE", size); }
  Value remove(std::int64_t index) override { return invoke("DELETE", index); }
  void clear() override { invoke("CLEAR"); }
  void reserve(std::int64_t size) override { invoke("EXTEND", size); }

  bool takes_negative_indices() override {
    Stash* package = object().blessed();
    const Glob* flag = package ? package->find_glob("NEGATIVE_INDICES") : nullptr;
    return flag && truth(load(flag->body->scalar));
  }
  List perform(std::string_view method, Values arguments, bool wants_list) override {
    List all{object()};
    for (const Value& argument : arguments) all.push(argument);
    return call_method(method, all, wants_list ? Want::List : Want::Scalar);
  }
};

class TiedHash final : public Tie<HashMagic> {
 public:
  TiedHash(Value object, Hash& hash)
      : Tie(std::move(object), magic_of(hash)), hash_(hash), translation_(translation_of(hash)) {
    if (translation_) translation_->tie = this;
  }
  ~TiedHash() override {
    if (translation_ && !heap().is_tearing_down() && translation_->tie == this) translation_->tie = nullptr;
  }

  Value* tie_slot() override { return &object_slot(); }
  Value fetch(const Value& key) override { return invoke("FETCH", translated(key)); }
  bool exists(const Value& key) override { return truth(invoke("EXISTS", translated(key))); }
  Value first_key() override { return invoke("FIRSTKEY"); }
  Value next_key(const Value& last) override { return invoke("NEXTKEY", last); }
  void store(const Value& key, const Value& value) override {
    invoke("STORE", translated(key, TranslatedHash::Use::Create), value);
  }
  Value remove(const Value& key) override { return invoke("DELETE", translated(key)); }
  void clear() override { invoke("CLEAR"); }

  // Without SCALAR it only says whether there are keys, and must not disturb an `each` that is under way.
  Value scalar() override {
    if (Stash* package = object().blessed(); package && package->find_method("SCALAR")) return invoke("SCALAR");
    if (!hash_.begin_iteration()) return 1;
    hash_.reset_iterator();
    return first_key().is_defined() ? 1 : 0;
  }

 private:
  Value translated(const Value& key, TranslatedHash::Use use = TranslatedHash::Use::Find) const {
    if (!key.is_defined()) warn_uninitialized(key);
    return translation_ ? translation_->translate(key, use) : key;
  }

  Hash& hash_;                   // Owns this magic, so it may be gone once a method has run.
  TranslatedHash* translation_;  // `hidden`, if it is one.
};

TiedScalar* tie_of(Scalar& scalar) { return scalar.find_magic<TiedScalar>(); }
TiedArray* tie_of(Array& array) { return dynamic_cast<TiedArray*>(magic_of(array)); }
TiedHash* tie_of(Hash& hash) { return dynamic_cast<TiedHash*>(magic_of(hash)); }
Io* handle_of(Referent& glob) { return static_cast<Glob&>(glob).body->io.get(); }

template <class Container>
Value* slot_behind(Referent& variable) {
  auto* magic = magic_of(static_cast<Container&>(variable));
  return magic ? magic->tie_slot() : nullptr;
}

Value slot_for(Referent& variable, const Value& object) {
  Value slot = object;
  if (is_self_tie(variable, object)) box(slot).weaken();
  return slot;
}

void change_magic(Array& array, Ref<ArrayMagic> magic) {
  prepare_to_change(array);
  set_magic(array, std::move(magic));
}

void change_magic(Hash& hash, Ref<HashMagic> magic) {
  hash.reset_iterator();
  set_magic(hash, std::move(magic));
}

}  // namespace

bool is_self_tie(Referent& variable, const Value& object) {
  Referent& target = object.referent();
  if (variable.kind != Kind::Glob) return &target == &variable;
  return target.kind == Kind::Glob ? handle_of(target) == handle_of(variable) : &target == handle_of(variable);
}

bool is_inside_tie_method(Referent& variable) {
  const TiedScalar* tie = variable.kind == Kind::Scalar ? tie_of(static_cast<Scalar&>(variable)) : nullptr;
  return tie && tie->is_inside_method();
}

void tie_variable(Referent& variable, const Value& object) {
  if (variable.kind == Kind::Glob) {
    Io& handle = static_cast<Glob&>(variable).io();
    handle.tied = slot_for(variable, object);
    return;
  }
  if (variable.has(Referent::ReadOnly)) fail_read_only();
  if (variable.kind == Kind::Scalar) {
    auto& scalar = static_cast<Scalar&>(variable);
    machine().has_tied_specials |= scalar.has(Referent::Magical);
    return scalar.attach(make<TiedScalar>(slot_for(variable, object)));
  }
  if (is_self_tie(variable, object)) fail("Self-ties of arrays and hashes are not supported");
  if (variable.kind == Kind::Array) {
    auto& array = static_cast<Array&>(variable);
    return change_magic(array, make<TiedArray>(object, array));
  }
  auto& hash = static_cast<Hash&>(variable);
  change_magic(hash, make<TiedHash>(object, hash));
}

void untie_variable(Referent& variable) {
  if (variable.kind == Kind::Glob) {
    if (Io* handle = handle_of(variable)) handle->tied = {};
  } else if (variable.kind == Kind::Array) {
    auto& array = static_cast<Array&>(variable);
    if (const TiedArray* tie = tie_of(array)) change_magic(array, tie->hidden);
  } else if (variable.kind == Kind::Hash) {
    auto& hash = static_cast<Hash&>(variable);
    if (const TiedHash* tie = tie_of(hash)) change_magic(hash, tie->hidden);
  } else if (auto& scalar = static_cast<Scalar&>(variable); TiedScalar* tie = tie_of(scalar)) {
    if (tie->is_inside_method()) tie->untied_early = scalar;
    scalar.detach(*tie);
  }
}

Value* tied_object_slot(Referent& variable) {
  switch (variable.kind) {
    case Kind::Glob:
      return handle_of(variable) && handle_of(variable)->tied.is_defined() ? &handle_of(variable)->tied : nullptr;
    case Kind::Array: return slot_behind<Array>(variable);
    case Kind::Hash: return slot_behind<Hash>(variable);
    default: break;
  }
  TiedScalar* tie = tie_of(static_cast<Scalar&>(variable));
  return tie ? &tie->object_slot() : nullptr;
}

Value tied_object(Referent& variable) {
  const Value* slot = tied_object_slot(variable);
  return slot ? load(*slot) : Value();
}

}  // namespace skein
