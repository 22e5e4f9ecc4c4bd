// `new` puts its parameters into their fields, fills the others in order, and runs the ADJUST blocks. It does so by
// itself as far as the first step that is Perl code. From there on a continuation takes over, so that code runs in
// frames like any other, and may park with no C++ stack.
#include "vm/semantics/construction.hpp"

#include <algorithm>

#include "vm/exec/frame.hpp"
#include "vm/exec/host_call.hpp"
#include "vm/object/array.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/release/release.hpp"
#include "vm/semantics/signatures.hpp"

namespace skein {
namespace {

using Default = Class::Field::Default;

std::string quoted_name(const Class& type) { return '"' + type.package->name->to_utf8() + '"'; }

bool wants_default(const Class::Field& field, const Value& given) {
  if (field.replaces == DefaultFor::False) return !truth(load(given));
  return field.replaces == DefaultFor::Undefined ? !given.is_defined() : given.is(Tag::Absent);
}

// An object that is being made.
class Progress {
 public:
  explicit Progress(Class& type) : self(Value::owning(Tag::ObjectRef, ClassObject::make(type))) {}
  Progress(Progress&&) = default;
  // If it has failed, a destructor may yet look at the fields.
  ~Progress() {
    if (!self.is_defined() || heap().is_tearing_down()) return;
    for (Value& slot : object().fields())
      if (slot.is(Tag::Absent)) slot.clear();
  }

  void take_parameters(Values pairs) {
    for (std::size_t index = 0; index < pairs.size(); index += 2) {
      const Ref<String> name = to_string(pairs[index]);
      if (const Value* number = object().type->parameters->find(*name)) {
        object().fields()[number->as_int()] = index + 1 < pairs.size() ? pairs[index + 1] : Value();
        continue;
      }
      if (!unknown_) unknown_ = Hash::make();
      unknown_->slot(*name) = true;
    }
  }

  // Gives the next method to call, or null if the object is ready.
  Code* advance() {
    const Class& type = *object().type;
    const Values slots = object().fields();
    while (step_ < slots.size()) {
      const Class::Field& field = type.fields[step_];
      Value& slot = slots[step_++];
      if (!wants_default(field, slot)) continue;
      if (field.parameter && field.start == Default::None)
        fail("Required parameter '" + field.parameter->to_utf8() + "' is missing for " + quoted_name(type) +
             " constructor");
      slot = field.start == Default::Constant     ? field.source
             : field.start == Default::EmptyArray ? new_cell('@')
             : field.start == Default::EmptyHash  ? new_cell('%')
                                                  : Value();
      if (field.start == Default::Computed) return &field.source.as<Code>();
    }
    if (const std::size_t block = step_++ - slots.size(); block < type.adjusters.size())
      return &type.adjusters[block].as<Code>();
    if (unknown_) refuse_unknown();
    return nullptr;
  }

  Value self;

 private:
  ClassObject& object() const { return self.as<ClassObject>(); }

  [[noreturn]] void refuse_unknown() const {
    const bool is_british = is_in_force(Change::BritishSpelling);
    std::vector<std::string> names;
    for (const Hash::Entry& entry : unknown_->entries()) names.push_back(entry.key->to_utf8());
    if (is_british) std::ranges::sort(names);
    std::string message = std::string(is_british ? "Unrecognised" : "Unrecognized") + " parameters for " +
                          quoted_name(*object().type) + " constructor: ";
    for (const std::string& name : names) message += (&name == names.data() ? "" : ", ") + name;
    fail(message);
  }

  std::size_t step_ = 0;  // The fields, and then the ADJUST blocks.
  Ref<Hash> unknown_;     // The parameters that no field takes. Null if there are none.
};

class Construction final : public Continuation {
 public:
  explicit Construction(Progress progress) : progress_(std::move(progress)) {}

  Ref<Frame> call_of(Code& method) {
    invocant_ = progress_.self;
    Ref<Frame> frame = Frame::make(method, Want::Void);
    frame->pass({&invocant_, 1});
    frame->set_back(this);
    return frame;
  }
  bool eval(Interpreter& interpreter) override {
    invocant_.clear();
    Code* method = progress_.advance();
    if (!method) return return_to_back(interpreter, {&progress_.self, 1});
    interpreter.go_to(call_of(*method));
    return true;
  }
  void setr(Values /*results*/) override {}
  bool is_barrier() const override { return true; }

 private:
  Progress progress_;
  Value invocant_;  // The argument of the running method.
};

void construct(Call& call) {
  Class& type = call.data().as<Class>();
  if (!type.is_complete) fail("Cannot create an object of incomplete class " + quoted_name(type));
  if (call.size() % 2 == 0) warn("Odd number of arguments passed to " + quoted_name(type) + " constructor");
  Progress progress(type);
  if (call.size() > 0) progress.take_parameters(call.arguments.subspan(1));
  Code* method = progress.advance();
  if (method) delegate(call, make<Construction>(std::move(progress))->call_of(*method));
  else call.give(std::move(progress.self));
}

}  // namespace

Ref<Code> constructor_for(Class& made) {
  const Ref<Native> native = make<Native>(construct, Native::Arguments::Copied);
  native->data = Value::object(made);
  Ref<Code> code = Code::make(native);
  code->package = made.package;
  code->name = String::make("new");
  return code;
}

void refuse_invocant(const Code& method, const Class& wanted, const Value& invocant) {
  if (invocant.is(Tag::ObjectRef))
    blame_caller("Cannot invoke a method of " + quoted_name(wanted) + " on an instance of " +
                 quoted_name(*invocant.as<ClassObject>().type));
  blame_caller("Cannot invoke method \"" + (method.name ? method.name->to_utf8() : "__ANON__") +
               "\" on a non-instance");
}

}  // namespace skein
