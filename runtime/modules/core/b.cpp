// What lib/B.pm cannot find out in Perl. Flags are given as perl numbers them.
#include "runtime/io/handle.hpp"
#include "runtime/modules/registry.hpp"
#include "vm/bytecode/body.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/array.hpp"

namespace skein {
namespace {

namespace flag {
// Each of the first three is a public flag and its private twin.
constexpr std::uint32_t integer = 0x1100, floating = 0x2200, string = 0x4400;
constexpr std::uint32_t public_only = 0xF00, reference = 0x800, object = 0x100000, gets_magic = 0x200000,
                        sets_magic = 0x400000, read_only = 0x8000000, utf8 = 0x20000000, is_unsigned = 0x80000000;
constexpr std::uint32_t method = 0x1, lvalue = 0x2, constant = 0x4, native = 0x8, anonymous = 0x80, lexical = 0x10000;
constexpr std::uint32_t flushes = 0x4, untainted = 0x10;
constexpr unsigned imported_shift = 4;
}  // namespace flag

std::uint32_t value_flags(const Value& value) {
  switch (value.tag()) {
    case Tag::Bool: return flag::integer | flag::floating | flag::string;
    case Tag::Int: return flag::integer;
    case Tag::UInt: return flag::integer | flag::is_unsigned;
    case Tag::Num: return flag::floating;
    case Tag::Str: return flag::string | (value.as_string().is_utf8() ? flag::utf8 : 0);
    case Tag::NumericStr:
      return value_flags(Ref(value.as_string())) | value_flags(parse_number(value.as_string().view()).value);
    case Tag::Dual: return value_flags(value.as<Dual>().string) | value_flags(value.as<Dual>().number);
    case Tag::Magic: return flag::gets_magic | flag::sets_magic;
    default: return value.is_reference() ? flag::reference : 0;
  }
}

std::uint32_t referent_flags(const Value& reference) {
  if (!reference.is_reference()) fail("argument is not a reference");
  return (reference.is(Tag::ScalarRef) ? value_flags(reference.as<Scalar>().value) : 0) |
         (reference.blessed() ? flag::object : 0) |
         (reference.referent().has(Referent::ReadOnly) ? flag::read_only : 0);
}

bool has_form(const Code& code, Routine::Form form) { return code.routine && code.routine->form == form; }

std::uint32_t sub_flags(const Code& code) {
  return (code.is_method ? flag::method : 0) | (code.is_lvalue ? flag::lvalue : 0) |
         (has_form(code, Routine::Form::Constant) ? flag::constant | flag::native : 0) |
         (has_form(code, Routine::Form::Native) ? flag::native : 0) | (code.name ? 0 : flag::anonymous) |
         (code.is_lexical ? flag::lexical : 0);
}

Glob& glob_argument(const Value& reference) {
  if (reference.is(Tag::GlobRef)) return reference.as<Glob>();
  if (!reference.is(Tag::ScalarRef) || !reference.as<Scalar>().value.is(Tag::Glob)) fail("Not a GLOB reference");
  return reference.as<Scalar>().value.as<Glob>();
}

// Unlike a Code& parameter, it may be only declared.
const Code& code_argument(const Value& reference) {
  if (!reference.is(Tag::CodeRef)) fail("Not a CODE reference");
  return reference.as<Code>();
}

Value reference_or_undef(Referent* target) { return target ? Value::reference(*target) : Value(); }

// The glob that a sub is named after, or for a sub that is in no stash, a glob that just has its name.
Value glob_of(const Code& code) {
  Stash* package = code.package ? code.package : machine().main_stash;
  const Ref<String> name = code.name ? code.name : String::make("__ANON__");
  Glob* listed = package->find_glob(*name);
  return Value::reference(listed ? *listed : *Glob::make(package, name));
}

// The stash that a sub was compiled in, its file, and the line of each statement.
List source_of(const Code& code) {
  if (!has_form(code, Routine::Form::Compiled)) return {reference_or_undef(code.package), "(built in)"};
  const std::span<const Site> sites = static_cast<const Body&>(*code.routine).sites;
  List source{reference_or_undef(sites[0].package), sites[0].file};
  for (const Site& site : sites.subspan(sites.size() > 1))  // The first is of the opening brace.
    if (source.size() == 2 || source.back().as_int() != site.line) source.push(site.line);
  return source;
}

// The globs that a sub and those inside it use, and the names of their lexical variables.
void collect_names(const Code& code, Array& globs, Hash& lexicals) {
  if (!has_form(code, Routine::Form::Compiled)) return;
  check_stack_headroom();
  const auto& body = static_cast<const Body&>(*code.routine);
  for (const auto* variables : {&body.slots, &body.captures})
    for (const Ref<Variable>& variable : *variables)
      if (variable) lexicals.slot(variable->name) = true;
  for (const Value& constant : body.constants) {
    if (constant.is(Tag::Glob)) globs.push(Value::reference(constant.as<Glob>()));
    // Other references are to subs that were made earlier, which are not part of its text.
    if (constant.is(Tag::CodeRef) && constant.as<Code>().captures().empty() && !constant.as<Code>().name)
      collect_names(constant.as<Code>(), globs, lexicals);
  }
}

// For B::Deparse: a compiled sub's text from its signature or its brace on, and what was in force where it stands.
Value text_of(const Code& code) {
  if (!has_form(code, Routine::Form::Compiled)) return {};
  const auto& body = static_cast<const Body&>(*code.routine);
  if (!body.source) return {};
  const Site& start = body.sites[0];
  const Ref<Hash> parts = Hash::make(), lexicals = Hash::make();
  const Ref<Array> features = Array::make(), globs = Array::make();
  for (std::size_t index = 0; index < feature_names().size(); ++index)
    if (start.pragmas.has(static_cast<Feature>(index)) && !(implicit_features >> index & 1))
      features->push(feature_names()[index].name);
  collect_names(code, *globs, *lexicals);
  parts->slot("text") = body.source;
  parts->slot("package") = start.package->name;
  parts->slot("hints") = start.pragmas.hints;
  if (start.pragmas.warnings) parts->slot("warnings") = start.pragmas.warnings;
  if (start.pragmas.table) parts->slot("hint_table") = Value::reference(*start.pragmas.table);
  parts->slot("features") = Value::reference(*features);
  parts->slot("globs") = Value::reference(*globs);
  parts->slot("lexicals") = Value::reference(*lexicals);
  return Value::reference(*parts);
}

// A handle's flags, the letter for its mode, and its line number.
List state_of(const Value& reference) {
  if (!reference.is(Tag::IoRef)) fail("Not an IO reference");
  const FileHandle* file = file_of(reference.as<Io>());
  if (!file) return {0, std::string(1, '\0'), 0};
  constexpr std::string_view letters = "<>a++";  // By FileAccess.
  return {(file->autoflush ? flag::flushes : 0) | (file->is_source ? flag::untainted : 0),
          file->is_open() ? letters.substr(static_cast<std::size_t>(file->access), 1) : " ", file->line_number};
}

void define_constants(Package& package) {
  const auto define_twins = [&](const std::string& name, std::uint32_t both) {
    package.constant("SVf_" + name, both & flag::public_only);
    package.constant("SVp_" + name, both & ~flag::public_only);
  };
  define_twins("IOK", flag::integer);
  define_twins("NOK", flag::floating);
  define_twins("POK", flag::string);
  const std::initializer_list<std::pair<std::string_view, std::uint32_t>> constants = {
      {"SVf_ROK", flag::reference},
      {"SVs_OBJECT", flag::object},
      {"SVs_GMG", flag::gets_magic},
      {"SVs_SMG", flag::sets_magic},
      {"SVf_READONLY", flag::read_only},
      {"SVf_UTF8", flag::utf8},
      {"SVf_IVisUV", flag::is_unsigned},
      {"CVf_METHOD", flag::method},
      {"CVf_LVALUE", flag::lvalue},
      {"CVf_CONST", flag::constant},
      {"CVf_ISXSUB", flag::native},
      {"CVf_ANON", flag::anonymous},
      {"CVf_LEXICAL", flag::lexical},
      {"GVf_IMPORTED_SV", Glob::ImportedScalar << flag::imported_shift},
      {"GVf_IMPORTED_AV", Glob::ImportedArray << flag::imported_shift},
      {"GVf_IMPORTED_HV", Glob::ImportedHash << flag::imported_shift},
      {"GVf_IMPORTED_CV", Glob::ImportedCode << flag::imported_shift},
  };
  for (const auto& [name, value] : constants) package.constant(name, value);
}

}  // namespace

void boot_b() {
  Package package("B");
  define_constants(package);
  package.define("sub_generation", [] { return machine().dependencies.generation(); });
  package.define("_flags", [](const Value& reference) { return referent_flags(reference); });
  package.define("_reference_count", [](const Value& object) {
    if (!object.is(Tag::ScalarRef) || !object.as<Scalar>().value.is_reference()) fail("Not a B object");
    return object.as<Scalar>().value.referent().refs - 1;  // The object's own reference does not count.
  });
  package.define("_class_of", [](const Value& reference) { return reference_or_undef(reference.blessed()); });
  package.define("_package_name", [](Hash& hash) {
    return hash.has(Referent::IsStash) ? Value(static_cast<Stash&>(hash).name) : Value();
  });
  package.define("_home_of", [](const Value& glob) { return reference_or_undef(glob_argument(glob).home); });
  package.define("_glob_flags", [](const Value& glob) { return glob_argument(glob).imported << flag::imported_shift; });
  package.define("_scalar_of", [](const Value& reference) {
    Glob& glob = glob_argument(reference);
    const bool exists = glob.is_scalar_named || glob.body->scalar.is_defined();  // A box counts as defined.
    return exists ? Value::reference(glob.scalar()) : Value();
  });
  package.define("_state_of", [](const Value& io) { return state_of(io); });
  package.define("_text_of", [](const Value& code) { return text_of(code_argument(code)); });
  package.define("_glob_of", [](const Value& code) { return glob_of(code_argument(code)); });
  package.define("_sub_flags", [](const Value& code) { return sub_flags(code_argument(code)); });
  package.define("_source_of", [](const Value& code) { return source_of(code_argument(code)); });
}

}  // namespace skein
