// Defining subs, and asking about them.
#include "runtime/xs/activation.hpp"
#include "runtime/xs/values.hpp"
#include "runtime/xs/xsub.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/chain_walk.hpp"
#include "vm/semantics/dereference.hpp"
#include "xs_functions.hpp"

namespace skein::xs {
namespace {

struct CodePart : AnnexPart {
  Ref<Glob> glob;  // For a sub that no glob of its name holds.
  ANY any{};       // For one that is not an XSUB.
  std::vector<PADNAME> names;
  std::vector<PADNAME*> name_pointers;
  PADNAMELIST name_list{};
  COP first_statement{};
};

const Body* body_of(const Code* code) {
  const bool is_compiled = code && code->routine && code->routine->form == Routine::Form::Compiled;
  return is_compiled ? static_cast<const Body*>(code->routine.get()) : nullptr;
}

// The caller owns an anonymous one. A declaration is filled in, since references to it may have been taken.
Code* install(Glob* glob, Ref<Code> code) {
  code->package = glob ? glob->home : current_site().package;
  if (!glob) return static_cast<Code*>(code.leak_counted());
  code->name = glob->name;
  if (Code* old = glob->code(); old && old->is_defined()) {
    warn_redefined(*old, code.get(), glob->name->to_utf8());
  } else if (old) {
    old->swap_definition(*code);
    old->prototype = code->prototype;
    old->package = code->package;
    old->name = code->name;
    code = old;
  }
  glob->set_code(code);
  return code.get();
}

}  // namespace

XS_API CV* newXS_flags(const char* name, XSUBADDR_t function, const char* /*file*/, const char* prototype,
                       U32 /*flags*/) {
  Ref<Code> code = Code::make(make<Xsub>(function, Activation::current().module));
  if (prototype) code->prototype = String::make(prototype);
  return install(name ? &machine().glob(name, current_site().package) : nullptr, std::move(code));
}

// It takes over a count.
XS_API CV* newCONSTSUB_flags(HV* package, const char* name, STRLEN size, U32 flags, SV* sv) {
  const auto value = Ref<SV>::adopt(sv);
  List values;
  if (sv && sv->kind == Kind::Array) copy_elements(*static_cast<Array*>(sv), values);
  Ref<Code> code = !sv || sv->kind == Kind::Array ? Code::make_constant_list(std::move(values))
                   : as_scalar(sv)                ? Code::make_constant(alias(*as_scalar(sv)))
                                                  : Code::make_constant(value_of(sv));
  Stash* home = package ? static_cast<Stash*>(package) : current_site().package;
  return install(name ? &machine().glob(name_from(name, size, flags), home) : nullptr, std::move(code));
}

XS_API SV* cv_const_sv(CV* code) {
  if (!code || code->kind != Kind::Code || !code->routine || code->routine->form != Routine::Form::Constant)
    return nullptr;
  auto& constant = static_cast<ConstantRoutine&>(*code->routine);
  return !constant.is_list && constant.values.size() == 1 ? *cell_of(constant.values[0]) : nullptr;
}

XS_API CV* sv_2cv(SV* sv, HV** package, GV** gv, I32 creates) {
  Ref<Code> code = sv && sv->kind == Kind::Code ? static_cast<Code*>(sv) : nullptr;
  if (sv && !code && sv->kind != Kind::Array && sv->kind != Kind::Hash) {
    const Value value = value_of(sv);
    if (value.is(Tag::CodeRef) && !value.blessed()) code = value.as<Code>();
    else code = in_perl([&] { return creates ? declared_code(value) : find_code(value); });
    if (!code && value.is_reference() && !value.is(Tag::GlobRef)) fail("Not a subroutine reference");
  }
  if (gv) *gv = nullptr;
  if (package) *package = code ? code->package : nullptr;
  if (code && code->refs == 1) mortal(new_scalar(Value::reference(*code)));
  return code.get();
}

XS_API GV* skein_code_glob(CV* code) {
  Glob* named = code->name && code->package ? code->package->find_glob(*code->name) : nullptr;
  if (named) return named;
  Ref<Glob>& own = annex_of(*code).part<CodePart>().glob;
  if (!own || own->home != code->package || (code->name && own->name != code->name))
    own = Glob::make(code->package, code->name ? code->name : String::make("__ANON__"));
  return own.get();
}

XS_API HV* skein_code_package(CV* code) noexcept { return code->package; }
XS_API bool skein_is_anonymous(CV* code) noexcept { return !code->name; }
XS_API XSUBADDR_t skein_xsub_function(CV* code) noexcept { return Xsub::of(*code) ? Xsub::of(*code)->body : nullptr; }
XS_API ANY* skein_xsub_any(CV* code) {
  return Xsub::of(*code) ? &Xsub::of(*code)->any : &annex_of(*code).part<CodePart>().any;
}
XS_API const void* skein_compiled_body(CV* code) noexcept { return code->routine.get(); }

XS_API COP* skein_first_statement(CV* code) {
  const Body* body = body_of(code);
  return body ? &(annex_of(*code).part<CodePart>().first_statement = statement_at(body->sites[body->ops[0].site]))
              : nullptr;
}

XS_API char* skein_code_file(CV* code) {
  return const_cast<char*>(body_of(code) ? skein_first_statement(code)->cop_file : "");
}

// As in perl, the calls of an XSUB are not counted.
XS_API I32 skein_code_depth(CV* code) {
  I32 depth = 0;
  if (body_of(code))
    for (const Frame& frame : frames_from(current_continuation(), Links::Known)) depth += &frame.code() == code;
  return depth;
}

XS_API PADNAMELIST* skein_variable_names(CV* code) {
  if (!code) fail("Not a subroutine reference");
  auto& part = annex_of(*code).part<CodePart>();
  part.names.clear();
  part.name_pointers.clear();
  if (const Body* body = body_of(code))
    for (const auto* variables : {&body->slots, &body->captures})
      for (const Ref<Variable>& variable : *variables)
        if (variable && variable->is_named) part.names.push_back({variable->name.c_str()});
  for (PADNAME& name : part.names) part.name_pointers.push_back(&name);
  part.name_list = {part.name_pointers.data(), static_cast<ssize_t>(part.names.size()) - 1};
  return &part.name_list;
}

XS_API void apply_attrs_string(const char* package, CV* code, const char* attributes, STRLEN size) {
  const std::string all = size ? std::string(attributes, size) : attributes;
  List others{"attributes", package ? package : "main", Value::reference(*code)};
  for (std::size_t start = 0, end = 0; (start = all.find_first_not_of(" \t\n", end)) != all.npos;) {
    end = all.find_first_of(" \t\n", start);
    const std::string attribute = all.substr(start, end - start);
    if (attribute == "lvalue") code->is_lvalue = true;
    else if (attribute == "method") code->is_method = true;
    else others.push(attribute);
  }
  if (others.size() == 3) return;
  in_perl([&] {
    require_module("attributes");
    call_method("import", others, Want::Void);
  });
}

// The arguments are the module's name, and perhaps the version that its Perl half has.
XS_API void skein_check_version(SV** arguments, I32 count, const char* built) {
  if (!built || count < 1) return;
  const std::string module = to_utf8(value_of(arguments[0]));
  std::string source = "bootstrap parameter";
  Value wanted = count > 1 ? value_of(arguments[1]) : Value();
  for (const char* variable : {"::XS_VERSION", "::VERSION"}) {
    const Glob* glob = count < 2 && !wanted.is_defined() ? machine().find_glob(module + variable) : nullptr;
    if (glob) wanted = load(glob->body->scalar), source = "$" + module + variable;
  }
  if (!wanted.is_defined() || to_utf8(wanted) == built) return;
  const auto version_of = [](const Value& text) { return call_method("new", {"version", text}); };
  if (in_perl([&] { return to_int(call_method("vcmp", {version_of(wanted), version_of(built), false})); }) != 0)
    fail(module + " object version " + built + " does not match " + source + " " + to_utf8(wanted));
}

XS_API void skein_note_context(void* context, size_t size) {
  if (Module* module = Activation::current().module; module && module->context.empty())
    module->context = {static_cast<const void**>(context), std::min(size / sizeof(void*), Module::most_words)};
}

}  // namespace skein::xs
