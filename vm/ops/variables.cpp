// References, globs and closures.
#include <algorithm>

#include "vm/exec/callback.hpp"
#include "vm/exec/chain_walk.hpp"
#include "vm/exec/saved.hpp"
#include "vm/object/glob_scalar.hpp"
#include "vm/object/io.hpp"
#include "vm/ops/handler.hpp"
#include "vm/semantics/dereference.hpp"

namespace skein::op {
namespace {

Missing missing_of(const Op* op, const Value& operand) {
  if (!op->has(Op::Vivifies)) return Missing::Fail;
  if (!op->has(Op::OnlyBoxes) || operand.is_box()) return Missing::Create;
  // What is only listed or passed on can stand for an empty variable, if `strict refs` allows.
  using enum OpCode;
  constexpr std::array listing{push_container,         push_keys,          push_values, begin_array, begin_reversed,
                               begin_present_elements, OpCode::dereference};
  const bool is_listed = std::ranges::count(listing, op->code) > 0;
  return is_listed ? Missing::Fail : Missing::Refuse;
}

// As in perl, the destructor of each value finds the rest of the hash still there.
void destroy_one_by_one(Hash& hash) {
  const auto is_object = [](const Hash::Entry& entry) { return peek(entry.slot).blessed(); };
  if (std::ranges::none_of(hash.entries(), is_object)) return;
  while (hash.size() > 0 && !hash.has(unwritable)) {
    const Ref<String> key = std::ranges::find_if(hash.entries(), &Hash::Entry::exists)->key;
    hash.remove(*key);
    run_destructors();
  }
}

Ref<Referent> variable_operand(const Op* op, Value& operand, char sigil) {
  if (!op->has(Op::Direct)) return skein::dereference(operand, sigil, missing_of(op, operand));
  if (!operand.is_defined()) operand = new_cell(sigil);  // `my @a` makes its array on first use.
  return operand.referent();
}

void undefine_code(Code& code) {
  if (!code.routine) return;
  if (code.routine->form == Routine::Form::Compiled && static_cast<Body&>(*code.routine).is_running())
    fail("Can't undef active subroutine");
  if (code.routine->form == Routine::Form::Constant)
    warn(Warning::Misc, "Constant subroutine " + (code.name ? code.name->to_utf8() : "(anonymous)") + " undefined");
  code.swap_definition(*Code::make());
  code.prototype = nullptr;
  realm().dependencies.classes_changed();
}

// A sub that captures nothing is shared, and so `undef &$code` may have emptied it.
bool has_captures(const Code& model) {
  return model.routine && model.routine->form == Routine::Form::Compiled &&
         !static_cast<Body&>(*model.routine).captures.empty();
}

template <class T>
Value reference_or_undef(const Ref<T>& referent) {
  return referent ? Value::reference(*referent) : Value();
}

}  // namespace

void replace(const Op* op, Value& target, Value&& result) {
  if (op->has(Op::Assigns)) assign(target, std::move(result));
  else target = std::move(result);
}

Ref<Array> array_operand(const Op* op, Value& operand) {
  if (Array* array = plain_array(operand, Referent::OverloadsDeref)) return array;
  return static_cast<Array&>(*variable_operand(op, operand, '@'));
}

Ref<Hash> hash_operand(const Op* op, Value& operand) {
  if (Hash* hash = plain_hash(operand, Referent::OverloadsDeref)) return hash;
  return static_cast<Hash&>(*variable_operand(op, operand, '%'));
}

const Op* resume() {
  const Frame* frame = as_frame(current_continuation());
  return frame ? frame->pc : nullptr;
}

const Op* dereference(const Op* op, Frame& frame) {
  Value& operand = frame[op->b];
  const bool is_at_hand = op->sigil == '@' ? plain_array(operand, Referent::OverloadsDeref) != nullptr
                                           : op->sigil == '%' && plain_hash(operand, Referent::OverloadsDeref);
  if (is_at_hand) return put(op, frame, Value(peek(operand)));
  const Ref<Referent> variable = variable_operand(op, operand, op->sigil);
  return put(op, frame, op->sigil == '$' ? alias(static_cast<Scalar&>(*variable)) : Value::reference(*variable));
}

const Op* probe(const Op* op, Frame& frame) {
  Value& operand = frame[op->b];
  const bool creates = op->has(Op::Vivifies) && !peek(operand).is_defined();
  const Ref<Referent> variable = skein::dereference(operand, op->sigil, creates ? Missing::Create : Missing::Probe);
  if (!variable) return put(op, frame, {});
  return put(op, frame,
             op->sigil == '$' ? static_cast<Scalar&>(*variable).get() : static_cast<Glob&>(*variable).copy());
}

// For `local @$name`: a name or a glob will do, but a variable that has no name cannot be given a new value.
const Op* glob_to_localize(const Op* op, Frame& frame) {
  Value name = load(frame[op->b]);
  if (!name.is(Tag::GlobRef)) {
    skein::dereference(name, op->sigil, Missing::Refuse);
    if (name.is_reference()) fail("Can't localize through a reference");
  }
  return put(op, frame, Value::reference(*skein::dereference(name, '*', Missing::Refuse)));
}

const Op* handle_to_open(const Op* op, Frame& frame) {
  Value handle = load(frame[op->b]);
  if (!handle.is_defined())
    assign(frame[op->b], handle = Value::reference(*Glob::make(frame.site().package, frame[op->c].as_string())));
  return put(op, frame, std::move(handle));
}

const Op* code_reference(const Op* op, Frame& frame) {
  return put(op, frame, Value::reference(*declared_code(load(frame[op->b]))));
}

const Op* reference(const Op* op, Frame& frame) {
  if (Glob* glob = glob_behind(frame[op->b])) return put(op, frame, Value::reference(*glob));
  return put(op, frame, Value::reference(skein::box(frame[op->b])));
}

const Op* bind(const Op* op, Frame& frame) {
  Value target = load(frame[op->b]);
  if (op->sigil == '$' && target.is(Tag::GlobRef))
    target = Value::reference(*skein::dereference(target, '$', Missing::Fail));
  const Tag wanted = op->sigil == '$'   ? Tag::ScalarRef
                     : op->sigil == '@' ? Tag::ArrayRef
                     : op->sigil == '%' ? Tag::HashRef
                                        : Tag::CodeRef;
  if (!target.is_reference()) fail("Assigned value is not a reference");
  if (op->sigil == '$' && target.is(Tag::GlobRef)) target = Value::reference(*Scalar::make(target.as<Glob>().copy()));
  if (!target.is(wanted))
    fail(std::string("Assigned value is not ") +
         (op->sigil == '$'   ? "a SCALAR"
          : op->sigil == '@' ? "an ARRAY"
          : op->sigil == '%' ? "a HASH"
                             : "a CODE") +
         " reference");
  if (op->sigil == '&') assign(frame[op->a], std::move(target));
  else frame[op->a] = op->sigil == '$' ? alias(target.as<Scalar>()) : std::move(target);
  return op + 1;
}

const Op* glob_value(const Op* op, Frame& frame) { return put(op, frame, frame[op->b].as<Glob>().copy()); }

const Op* glob_slot(const Op* op, Frame& frame) {
  const Ref<String> name = to_string(frame[op->c]);
  const std::string_view slot = name->view();
  Glob& glob = frame[op->b].as<Glob>();
  const GlobBody& body = *glob.body;
  if (slot == "SCALAR") return put(op, frame, Value::reference(glob.scalar()));
  if (slot == "ARRAY") return put(op, frame, reference_or_undef(body.array));
  if (slot == "HASH") return put(op, frame, reference_or_undef(body.hash));
  if (slot == "CODE") return put(op, frame, reference_or_undef(body.code));
  if (slot == "IO" || slot == "FILEHANDLE") return put(op, frame, reference_or_undef(body.io));
  if (slot == "FORMAT") return put(op, frame, reference_or_undef(body.format));
  if (slot == "GLOB") return put(op, frame, Value::reference(glob));
  if (slot == "PACKAGE") return put(op, frame, glob.home ? Value(glob.home->name) : Value("__ANON__"));
  return put(op, frame, slot == "NAME" ? Value(glob.name) : Value());
}

const Op* assign_glob(const Op* op, Frame& frame) {
  const Ref<Glob> glob = frame[op->b].as<Glob>();
  Value value = load(frame[op->c]);
  if (op->has(Op::Localizes)) local_glob_for(frame, *glob, value);
  glob->assign(value);
  // @_ is in the frame rather than in its glob.
  if (glob == machine().topic && value.is(Tag::ArrayRef)) {
    Value& arguments = frame.slots()[frame.body.arguments_slot()];
    if (op->has(Op::Localizes)) skein::local_slot(frame, arguments);
    arguments = value;
  }
  return op + 1;
}

// b is a reference to what is to be undefined.
const Op* undefine(const Op* op, Frame& frame) {
  const Value& target = frame[op->b];
  if (target.is(Tag::ArrayRef)) {
    skein::clear(target.as<Array>());
    target.as<Array>().release_storage();
  } else if (target.is(Tag::HashRef)) {
    destroy_one_by_one(target.as<Hash>());
    skein::clear(target.as<Hash>());
    if (target.referent().has(Referent::IsStash)) {
      run_destructors();  // They could look the package up, and so give it its name again.
      target.as<Stash>().forget_name();
    }
  } else if (target.is(Tag::CodeRef)) {
    undefine_code(target.as<Code>());
  } else {
    target.as<Glob>().set_body(GlobBody::make());
  }
  return op + 1;
}

// It is a constant unless something else has hold of the variable.
const Op* constant_closure(const Op* op, Frame& frame) {
  const Code& model = frame[op->b].as<Code>();
  if (!has_captures(model)) return closure(op, frame);
  const Value& slot = frame.slots()[static_cast<Body&>(*model.routine).captures[0]->source->index];
  if (slot.is_box() && (slot.counted()->refs > 1 || slot.counted()->flags)) return closure(op, frame);
  const Ref<Code> constant = Code::make_constant(load(slot));
  constant->package = model.package;
  return put(op, frame, Value::reference(*constant));
}

const Op* closure(const Op* op, Frame& frame) {
  Code& model = frame[op->b].as<Code>();
  if (!has_captures(model)) return put(op, frame, Value::reference(model));
  const auto& captures = static_cast<Body&>(*model.routine).captures;
  Ref<Code> code = copy_without_captures(model);
  code->make_captures(captures.size());
  Value* cell = code->captures().data();
  for (const Ref<Variable>& capture : captures) {
    const Variable* source = capture->source.get();
    const char sigil = capture->sigil();
    if (!source) {  // A `state` variable.
      *cell++ = new_cell(sigil);
      continue;
    }
    Value& slot = frame[operand_of(*source)];
    if (source->is_named && (sigil == '$' || sigil == '&')) skein::box(slot);
    else if (!slot.is_defined()) slot = new_cell(sigil);
    *cell++ = capture->is_named ? slot : captured(*capture, slot);
  }
  return put(op, frame, Value::owning(Tag::CodeRef, std::move(code)));
}

const Op* current_sub(const Op* op, Frame& frame) {
  Frame* sub = &frame;
  while (sub && (Callback::kind_of(*sub) != Callee::Sub || sub->body.role == Body::Role::Eval))
    sub = as_frame(Callback::kind_of(*sub) != Callee::Sub ? sub->back()->back() : sub->back());
  return put(op, frame, sub && sub->body.role == Body::Role::Sub ? Value::reference(sub->code()) : Value());
}

const Op* code_exists(const Op* op, Frame& frame) {
  return put(op, frame, static_cast<bool>(find_code(load(frame[op->b]))));
}

const Op* code_defined(const Op* op, Frame& frame) {
  const Ref<Code> code = find_code(load(frame[op->b]));
  return put(op, frame, code && code->is_defined());
}

const Op* code_only_reads(const Op* op, Frame& frame) {
  const Ref<Code> code = find_code(load(frame[op->b]));
  return put(op, frame, code && only_reads_arguments(*code));
}

}  // namespace skein::op
