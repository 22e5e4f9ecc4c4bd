// The parser puts a keyword in place of a call of its CORE sub. Any other call, as through a reference, compiles the
// keyword there and then, with the caller's pragmas and one operand for each argument.
#include "vm/syntax/keywords.hpp"

#include <algorithm>

#include "vm/bytecode/operation_names.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/compiler_interface.hpp"
#include "vm/exec/frame.hpp"
#include "vm/exec/host_call.hpp"
#include "vm/object/containers.hpp"
#include "vm/ops/jumps.hpp"
#include "vm/release/release.hpp"
#include "vm/syntax/source/scanner.hpp"
#include "vm/syntax/tree.hpp"

namespace skein {
namespace {

// With builtins.def, these are the words that cannot name a sub in a plain call.
constexpr std::string_view irregular_keywords[] = {
    "__CLASS__", "__FILE__", "__LINE__", "__PACKAGE__", "__SUB__", "all",   "and",    "any",   "break", "cmp",
    "continue",  "default",  "defined",  "delete",      "do",      "else",  "elsif",  "eq",    "eval",  "evalbytes",
    "exists",    "for",      "foreach",  "ge",          "given",   "goto",  "grep",   "gt",    "if",    "isa",
    "last",      "le",       "local",    "lt",          "m",       "map",   "method", "my",    "ne",    "next",
    "no",        "not",      "or",       "our",         "package", "q",     "qq",     "qr",    "qw",    "qx",
    "redo",      "require",  "return",   "s",           "scalar",  "sort",  "split",  "state", "sub",   "tr",
    "undef",     "unless",   "until",    "use",         "when",    "while", "xor",    "y",
};
// These are keywords only in certain places.
constexpr std::string_view contextual_keywords[] = {"__DATA__", "__END__", "ADJUST",  "AUTOLOAD",  "BEGIN", "CHECK",
                                                    "DESTROY",  "END",     "INIT",    "UNITCHECK", "catch", "class",
                                                    "field",    "defer",   "finally", "format",    "try",   "x"};

constexpr std::string_view regular_keywords[] = {
#define BUILTIN(name, arguments, result) #name,
#include "vm/syntax/builtins.def"
#undef BUILTIN
};
constexpr std::string_view irregular_with_sub[] = {"__FILE__", "__LINE__", "__PACKAGE__", "__SUB__",   "break",
                                                   "continue", "defined",  "delete",      "evalbytes", "exists",
                                                   "not",      "scalar",   "split",       "undef"};
constexpr std::string_view without_sub[] = {"dump", "print", "printf", "say"};
// Their operands are more than values, so their subs serve only as other names for them.
constexpr std::string_view only_inlined[] = {"chomp", "chop",  "defined", "delete", "eof",      "exec",  "exists",
                                             "lstat", "split", "stat",    "system", "truncate", "unlink"};
constexpr std::string_view lvalues[] = {"keys", "lock", "pos", "substr", "undef", "vec"};

bool contains(std::span<const std::string_view> words, std::string_view word) {
  return std::ranges::find(words, word) != words.end();
}

char sigil_for(const Value& reference) {
  switch (reference.tag()) {
    case Tag::ScalarRef: return '$';
    case Tag::ArrayRef: return '@';
    case Tag::HashRef: return '%';
    case Tag::CodeRef: return '&';
    case Tag::GlobRef: return '*';
    default: return '?';
  }
}

// The operand for an argument that must refer to a variable with one of those sigils.
std::string variable_operand(const Call& call, std::size_t index, std::string_view sigils) {
  const char sigil = sigil_for(load(call.arguments[index]));
  if (is_one_of(sigil, sigils)) return sigil + ("{$_[" + std::to_string(index) + "]}");
  const std::string expected = sigils == "$" || sigils == "$*" ? "scalar reference"
                               : sigils == "@"                 ? "array reference"
                               : sigils == "%"                 ? "hash reference"
                               : sigils == "%@"                ? "hash or array reference"
                                                               : "reference to one of [" + std::string(sigils) + "]";
  fail("Type of arg " + std::to_string(index + 1) + " to &" + call.code.full_name() + " must be " + expected);
}

// What a prototype asks of each argument, and how many it needs.
struct Parameters {
  explicit Parameters(std::string_view prototype) {
    for (bool is_optional = false; !prototype.empty();) {
      const bool is_set = prototype.starts_with("\\[");
      const std::size_t size = is_set ? prototype.find(']') + 1 : prototype[0] == '\\' ? 2 : 1;
      is_optional |= is_one_of(prototype[0], ";_@");
      takes_list = prototype[0] == '@';
      if (!is_one_of(prototype[0], ";@")) sigils.push_back(prototype.substr(1 + is_set, size - 1 - 2 * is_set));
      least += !is_optional;
      prototype.remove_prefix(size);
    }
  }

  std::vector<std::string_view> sigils;  // Empty for a plain value.
  std::size_t least = 0;
  bool takes_list = false;
};

std::string operands_for(const Call& call, std::string_view name) {
  const bool is_system_call = name == "select" && call.size() > 1;
  const Parameters wanted(call.code.prototype ? call.code.prototype->view() : is_system_call ? "$$$$" : ";*");
  if (call.size() < wanted.least || (call.size() > wanted.sigils.size() && !wanted.takes_list))
    fail((call.size() < wanted.least ? "Not enough" : "Too many") + std::string(" arguments for ") +
         (name == "evalbytes" ? "eval \"string\""
          : name == "undef"   ? "undef operator"
                              : builtin_description(is_system_call ? "sselect" : name)));
  std::string operands;
  for (std::size_t index = 0; index < call.size(); ++index) {
    if (index > 0) operands += ',';
    if (index == wanted.sigils.size()) return operands + "@_[" + std::to_string(index) + "..$#_]";
    const std::string_view sigils = wanted.sigils[index];
    operands += sigils.empty() ? "$_[" + std::to_string(index) + "]" : variable_operand(call, index, sigils);
  }
  return operands;
}

// What `shift` with no operand means where the call is.
Ref<Array> default_array() {
  Frame* frame = current_frame();
  if (!frame || frame->body.role != Body::Role::Sub) return machine().glob("ARGV").array();
  const Value& built = frame->slots()[frame->body.arguments_slot()];
  if (!built.is(Tag::ArrayRef)) fail("Calling &CORE::shift or &CORE::pop with no array is not implemented here");
  return built.as<Array>();
}

Value running_sub() {
  for (std::size_t depth = 0;; ++depth) {
    const CallerLevel level = caller_at(depth);
    if (level.code || !level.site) return level.code ? Value::reference(*level.code) : Value();
  }
}

void call_keyword(Call& call) {
  const std::string name(call.data().as_string().view());
  if (contains(only_inlined, name) ||
      (name == "chdir" && !is_in_force(Change::CallableChdir, current_site().pragmas.version)))
    fail("&CORE::" + name + " cannot be called directly");
  std::string source = "CORE::" + name + "(" + operands_for(call, name) + ")";
  if (name == "__SUB__") return call.give(running_sub());
  if (name == "break") op::jump_from_native(PendingUnwind::Reason::Break);
  if (name == "continue") op::jump_from_native(PendingUnwind::Reason::Continue);
  List arguments;
  for (const Value& argument : call.arguments) arguments.push(argument);
  Ref<Array> passed = Array::make(arguments);
  // The code runs one level below the call.
  if (name == "wantarray") source = "scalar((CORE::caller 1)[5])";
  if (name == "caller")
    source = call.size() > 0 ? "CORE::caller($_[0] + 1)" : "CORE::wantarray ? (CORE::caller 1)[0..2] : CORE::caller 1";
  if (call.size() == 0 && (name == "shift" || name == "pop")) passed = default_array();
  if (call.code.is_lvalue) source = "sub :lvalue {" + source + "}";

  // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): it must stay as it is while the unit compiles.
  const Site site = current_site();
  SourceUnit unit;
  unit.origin = SourceUnit::Origin::Eval;
  unit.name = site.file;
  unit.text = "#line " + std::to_string(site.line) + "\n" + source;
  unit.site = &site;
  unit.is_in_sub = true;
  Ref<Code> code = machine().compiler.compile(std::move(unit));
  if (call.code.is_lvalue) code = call_scalar(*code).as<Code>();
  Ref<Frame> frame = Frame::make(*code, call.want, *passed);
  const Frame* caller = current_frame();
  frame->gives_boxes = call.code.is_lvalue && caller && caller->pc->has(Op::Aliases);
  delegate(call, std::move(frame));
}

}  // namespace

bool is_reserved(std::string_view word) {
  static constexpr WordTable irregular(irregular_keywords);
  return irregular.find(word) || find_builtin(word);
}

Value prototype_of_builtin(std::string_view name) {
  static constexpr std::pair<std::string_view, std::string_view> exceptions[] = {
      {"__CLASS__", ""},     {"__FILE__", ""},     {"__LINE__", ""},   {"__PACKAGE__", ""},     {"__SUB__", ""},
      {"break", ""},         {"continue", ""},     {"chdir", ";$"},    {"chomp", "?"},          {"chop", "?"},
      {"dbmclose", "\\%"},   {"dbmopen", "\\%$$"}, {"evalbytes", "_"}, {"fcntl", "*$$"},        {"ioctl", "*$$"},
      {"msgctl", "$$$"},     {"msgrcv", "$$$$$"},  {"semctl", "$$$$"}, {"shmctl", "$$$"},       {"shmread", "$$$$"},
      {"lock", "\\[$@%&*]"}, {"lstat", ";*"},      {"not", "$;"},      {"pos", ";\\[$*]"},      {"prototype", "_"},
      {"scalar", "$"},       {"select", "?"},      {"truncate", "$$"}, {"undef", ";\\[$@%&*]"},
  };
  if (!is_reserved(name) && !contains(contextual_keywords, name))
    fail("Can't find an opnumber for \"" + std::string(name) + "\"");
  for (const auto& [keyword, prototype] : exceptions)
    if (keyword == name) return prototype == "?" ? Value() : Value(prototype);
  const Builtin* entry = find_builtin(name);
  if (!entry || entry->arguments.starts_with('B')) return {};
  std::string prototype;
  for (const char code : entry->arguments) {
    constexpr std::string_view codes = "NLACVT", spelled[] = {"*", "\\$", "\\@", "\\[%@]", "\\[$@%*]", "@"};
    prototype += is_one_of(code, codes) ? spelled[codes.find(code)] : std::string_view(&code, 1);
  }
  return prototype;
}

void install_core_subs() {
  Package core("CORE");
  const auto define = [&](std::string_view name) {
    if (contains(without_sub, name)) return;
    Code& code = core.define_native(name, call_keyword, Native::Arguments::Aliased, name);
    if (const Value prototype = prototype_of_builtin(name); prototype.is_defined())
      code.prototype = prototype.as_string();
    code.is_lvalue = contains(lvalues, name);
  };
  std::ranges::for_each(regular_keywords, define);
  std::ranges::for_each(irregular_with_sub, define);
}

std::string_view keyword_behind(const Code& code) {
  if (!code.routine || code.routine->form != Routine::Form::Native) return "";
  const auto& native = static_cast<const Native&>(*code.routine);
  return native.function == call_keyword ? native.data.as_string().view() : "";
}

}  // namespace skein
