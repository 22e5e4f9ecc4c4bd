#include "vm/exec/binding.hpp"

#include "vm/exec/host.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/array.hpp"

namespace skein {
namespace {

class SpecialVariable : public Magic {
 public:
  SpecialVariable(Value (*getter)(), void (*setter)(const Value&), OnLocal on_local)
      : get_(getter), set_(setter), on_local_(on_local) {}
  Value get() override { return get_(); }
  void set(const Value& value) override { set_ ? set_(value) : fail_read_only(); }
  void localize() override {
    if (on_local_ == OnLocal::Undefine) set({});
  }
  bool is_restorable() const override { return set_ != nullptr; }

 private:
  Value (*get_)();
  void (*set_)(const Value&);
  OnLocal on_local_;
};

Referent& reference_argument(const Call& call, std::size_t index, Tag tag, std::string_view type) {
  const Value& value = peek(call[index]);
  if (!value.is(tag))
    fail(call.code.full_name() + ": argument " + std::to_string(index + 1) + " is not " + std::string(type) +
         " reference");
  return value.referent();
}

// "object" or "class" if the first argument is one that has the sub as a method; else empty.
std::string invocant_of(const Call& call) {
  if (call.size() == 0 || !call.code.name) return {};
  const Value& first = peek(call[0]);
  Stash* package = first.is_string() ? machine().find_stash(first.as_string()) : first.blessed();
  if (!package || package->find_method(*call.code.name) != &call.code) return {};
  return first.is_string() ? "class" : "object";
}

std::string argument_count(std::size_t least, std::size_t most) {
  const bool is_open = most >= binding::unlimited - 1;
  const std::string range = is_open         ? "at least " + std::to_string(least)
                            : least == most ? std::to_string(least)
                                            : std::to_string(least) + " to " + std::to_string(most);
  return range + (least == 1 && (is_open || most == 1) ? " argument" : " arguments");
}

}  // namespace

namespace binding {

void fail_usage(const Call& call, std::size_t least, std::size_t most) {
  const std::string invocant = least > 0 ? invocant_of(call) : "";
  const std::size_t given = invocant.empty() ? 0 : 1;
  const std::string rest = given && most == 1 ? "" : (given ? ", " : "") + argument_count(least - given, most - given);
  fail("Usage: " + call.code.full_name() + "(" + invocant + rest + ")");
}

Array& array_argument(const Call& call, std::size_t index) {
  return static_cast<Array&>(reference_argument(call, index, Tag::ArrayRef, "an ARRAY"));
}
Hash& hash_argument(const Call& call, std::size_t index) {
  return static_cast<Hash&>(reference_argument(call, index, Tag::HashRef, "a HASH"));
}

}  // namespace binding

Package::Package(std::string_view name) : stash_(&machine().stash(name)) {}

Package Package::builtins() { return Package(*machine().builtins); }

Code& Package::define_native(std::string_view name, Native::Function function, Native::Arguments arguments,
                             Value data) {
  const Ref<Native> native = make<Native>(function, arguments);
  native->data = std::move(data);
  Glob& glob = stash_->glob(name);
  // A reference that was taken before the module was loaded, as Exporter does, finds the definition.
  if (!glob.code() || glob.code()->is_defined()) glob.body->code = Code::make();
  Code& code = *glob.code();
  code.routine = native;
  code.package = stash_;
  code.name = glob.name;
  machine().host.vet_native(code);
  realm().dependencies.classes_changed();
  return code;
}

void Package::constant(std::string_view name, Value value) {
  Code& code = define_native(name, nullptr);
  code.routine = make<ConstantRoutine>(List{std::move(value)});
  code.prototype = String::make("");
}

void define_special(std::string_view name, Value (*get)(), void (*set)(const Value&), OnLocal on_local) {
  machine().glob(name).scalar().attach(make<SpecialVariable>(get, set, on_local));
}

Code& builtin_code(std::string_view name) {
  if (const Glob* glob = machine().builtins->find_glob(name); glob && glob->code()) return *glob->code();
  return Package::builtins().define(
      name, [](Call& call) { fail("The " + call.code.name->to_utf8() + " function is not implemented in Skein"); });
}

}  // namespace skein
