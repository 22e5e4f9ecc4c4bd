#include "vm/semantics/dereference.hpp"

#include "vm/bytecode/variable.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/array.hpp"
#include "vm/object/call.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/glob_scalar.hpp"
#include "vm/object/io.hpp"
#include "vm/semantics/overload_operand.hpp"

namespace skein {
namespace {

struct Target {
  Tag tag;
  Overload conversion;
  std::string_view name;  // As in "Not an ARRAY reference".
};

Target target_of(char sigil) {
  switch (sigil) {
    case '$': return {Tag::ScalarRef, Overload::ToScalar, "a SCALAR"};
    case '@': return {Tag::ArrayRef, Overload::ToArray, "an ARRAY"};
    case '%': return {Tag::HashRef, Overload::ToHash, "a HASH"};
    case '&': return {Tag::CodeRef, Overload::ToCode, "a subroutine"};
    default: return {Tag::GlobRef, Overload::ToGlob, "a symbol"};
  }
}

// `value` has been read from `slot`.
void apply_overloading(const Value& slot, Value& value, Overload conversion) {
  for (std::size_t rounds = 0; value.is_reference() && value.referent().has(Referent::OverloadsDeref); ++rounds) {
    check_conversion_rounds(rounds);
    std::optional<Value> converted = overloaded_unary(conversion, OverloadOperand(rounds ? value : slot, value));
    if (!converted) return;
    if (!converted->is_reference() && !converted->is(Tag::Glob))
      fail("Overloaded dereference did not return a reference");
    if (converted->counted() == value.counted()) return;
    value = std::move(*converted);
  }
}

// The glob that a value is, or that it refers to directly or through a scalar.
Glob* glob_in(const Value& value) {
  if (value.is(Tag::Glob) || value.is(Tag::GlobRef)) return &value.as<Glob>();
  return value.is(Tag::ScalarRef) && value.as<Scalar>().value.is(Tag::Glob) ? &value.as<Scalar>().value.as<Glob>()
                                                                            : nullptr;
}

Ref<Referent> variable_of(Glob& glob, char sigil) {
  if (sigil == '$') return Ref<Referent>(glob.scalar());
  if (sigil == '@') return Ref<Referent>(glob.array());
  return sigil == '%' ? Ref<Referent>(glob.hash()) : Ref<Referent>(glob);
}

void refuse_if_strict(const Value& name, const Target& target) {
  if (!current_site().pragmas.has(hint::strict_refs)) return;
  constexpr std::size_t longest = 32;
  const Ref<String> text = to_string(name);
  const std::string shown =
      String::make(text->view().substr(0, text->byte_offset(longest)), text->encoding())->to_utf8();
  fail("Can't use string (\"" + shown + "\"" + (text->length() > longest ? "..." : "") + ") as " +
       std::string(target.name) + " ref while \"strict refs\" in use");
}

Glob& glob_for(const Value& name) {
  Glob* glob = glob_in(name);
  return glob ? *glob : machine().glob(symbol_name(name), current_site().package);
}

// A special variable exists before it is first named.
Glob* probe_glob(const std::string& name) {
  const bool may_be_special =
      is_always_in_main(name) && (name.size() == 1 || std::iscntrl(name[0] & 0x7F) || std::isalpha(name[0] & 0x7F) ||
                                  name.find_first_not_of("0123456789") == std::string::npos);
  return may_be_special ? &machine().glob(name) : machine().find_glob(name, current_site().package);
}

// A sub that is only declared may since have been defined under its name, or be left to AUTOLOAD.
Ref<Code> stand_in(Stash* package, String& name) {
  if (!package) return nullptr;
  if (const Glob* own = package->find_glob(name); own && own->code() && own->code()->is_defined()) return own->code();
  const Glob* fallback = package->find_glob("AUTOLOAD");
  if (fallback && fallback->code()) return autoload(fallback->code(), package->name->to_utf8(), name);
  if (const Code* inherited = package->find_method("AUTOLOAD"); inherited && inherited->is_defined())
    fail("Use of inherited AUTOLOAD for non-method " + package->name->to_utf8() + "::" + name.to_utf8() +
         "() is no longer allowed");
  return nullptr;
}

}  // namespace

Ref<Referent> dereference(Value& slot, char sigil, Missing missing) {
  const Target target = target_of(sigil);
  if (Glob* glob = glob_behind(slot)) return variable_of(*glob, sigil);
  Value value = load(slot);
  apply_overloading(slot, value, target.conversion);
  if (value.is(target.tag)) return value.referent();
  if (Glob* glob = glob_in(value); glob && (sigil == '*' || value.is(Tag::Glob))) return variable_of(*glob, sigil);
  if (value.is(Tag::GlobRef) && sigil == '$') return glob_as_scalar(value.as<Glob>());
  if (value.is(Tag::GlobRef) && sigil != '@' && sigil != '%') return variable_of(value.as<Glob>(), sigil);
  if (value.is(Tag::IoRef) && sigil == '*') {
    Ref<Glob> glob = Glob::make(nullptr, String::make("__ANONIO__"));
    glob->body->io = value.as<Io>();
    return glob;
  }
  if (value.is_reference()) fail("Not " + std::string(sigil == '*' ? "a GLOB" : target.name) + " reference");
  if (value.is_defined()) {
    if (sigil != '*' || missing != Missing::Probe) refuse_if_strict(value, target);
    const std::string name = symbol_name(value);
    Glob* named = missing == Missing::Probe ? probe_glob(name) : &machine().glob(name, current_site().package);
    return named ? variable_of(*named, sigil) : nullptr;
  }
  if (sigil == '*' || missing == Missing::Refuse ||
      (missing != Missing::Create && current_site().pragmas.has(hint::strict_refs)))
    fail("Can't use an undefined value as " + std::string(target.name) + " reference");
  Ref<Referent> fresh = new_cell(sigil).referent();
  if (missing != Missing::Create) {
    warn_uninitialized(slot);
    return fresh;
  }
  assign(slot, Value::reference(*fresh));
  // A tie may have kept something else.
  return peek(slot).is(Tag::Magic) ? dereference(slot, sigil, Missing::Refuse) : fresh;
}

Ref<Code> find_code(const Value& plain) {
  Value value = plain;
  apply_overloading(value, value, Overload::ToCode);
  if (value.is(Tag::CodeRef) && !value.referent().has(Referent::IsFormat)) return value.as<Code>();
  if (const Glob* glob = glob_in(value)) return glob->code();
  if (value.is_reference()) fail("Not a CODE reference");
  const Glob* named = value.is_defined() ? machine().find_glob(symbol_name(value), current_site().package) : nullptr;
  return named ? named->code() : nullptr;
}

Ref<Code> declared_code(const Value& plain) {
  if (Ref<Code> found = find_code(plain)) return found;
  Glob& glob = glob_for(plain);
  Ref<Code> declared = Code::make();
  declared->package = glob.home;
  declared->name = glob.name;
  glob.set_code(declared);
  return declared;
}

Code* autoload(Code* found, std::string_view package, const String& name) {
  if (!found || !found->is_defined()) return nullptr;
  Stash& home = found->package ? *found->package : *machine().main_stash;
  home.glob("AUTOLOAD").scalar().set(String::from_utf8(std::string(package) + "::" + name.to_utf8()));
  return found;
}

Ref<Code> callable(const Value& plain) {
  if (!plain.is_defined()) fail("Can't use an undefined value as a subroutine reference");
  if (!plain.is_reference() && !plain.is(Tag::Glob)) refuse_if_strict(plain, target_of('&'));
  return to_code(plain);
}

Ref<Code> runnable_code(const Value& plain) {
  const Ref<Code> code = find_code(plain);
  if (code && code->is_defined()) return code;
  if (code) return code->name && !code->is_lexical ? stand_in(code->package, *code->name) : nullptr;
  Glob& glob = glob_for(plain);
  return stand_in(glob.home, *glob.name);
}

Ref<Code> to_code(const Value& value) {
  if (Ref<Code> code = runnable_code(value)) return code;
  const Ref<Code> declared = find_code(value);
  if (declared && !declared->name) fail("Undefined subroutine called");
  fail("Undefined subroutine &" + (declared ? declared->full_name() : glob_for(value).full_name()) + " called");
}

}  // namespace skein
