// The builtin pos, and the subs of re:: that exist without `use re`.
#include <algorithm>

#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"
#include "vm/matching/match_variables.hpp"
#include "vm/matching/position.hpp"
#include "vm/regex/engines/engine_choice.hpp"
#include "vm/regex/engines/program.hpp"

namespace skein {

using namespace regex;

namespace {

// `pos *name` means `pos $name`.
Ref<Scalar> variable_of(const Value& reference) {
  if (reference.is(Tag::GlobRef)) return reference.as<Glob>().scalar();
  return position_holder(reference.as<Scalar>());
}

// The text that a position counts in. An undefined value is empty, with no warning.
Ref<String> text_of(const Scalar& variable) {
  const Value value = variable.get();
  Ref<String> text = value.is_defined() ? to_string(value) : String::make("");
  return text->is_utf8() && current_site().pragmas.has(hint::bytes) ? String::make(text->view()) : text;
}

Value position_of(const Scalar& variable) {
  if (!variable.has(Referent::HasPos)) return {};
  if (!variable.value.is_string() || !variable.value.as_string().is_utf8()) return variable.pos;
  const Ref<String> text = text_of(variable);
  return text->is_utf8() ? text->character_offset(variable.pos) : variable.pos;
}

void assign_position(Scalar& variable, const Value& value) {
  if (!value.is_defined()) return reset_position(variable);
  const Value number = to_number(value);
  const Ref<String> text = text_of(variable);
  const auto length = static_cast<std::int64_t>(text->length());
  const std::int64_t wanted = number.is(Tag::UInt) ? length : to_int(number);
  const std::int64_t position = std::clamp<std::int64_t>(wanted < 0 ? wanted + length : wanted, 0, length);
  set_position(variable, *text, text->is_utf8() ? text->byte_offset(position) : position);
}

class PositionMagic : public Magic {
 public:
  explicit PositionMagic(Scalar& variable) : variable_(variable) {}

  Value get() override { return position_of(*variable_); }
  void set(const Value& value) override { assign_position(*variable_, value); }

 private:
  Ref<Scalar> variable_;
};

void define_builtins() {
  Package builtins = Package::builtins();
  builtins.define("pos", [](const Value& variable) { return position_of(*variable_of(variable)); });
  builtins.define("pos=", [](Call& call, const Value& variable, const Value& value) {
    assign_position(*variable_of(variable), value);
    if (call.want != Want::Void) call.give(position_of(*variable_of(variable)));
  });
  builtins.define("\\pos", [](const Value& variable) {
    const Ref<Scalar> position = Scalar::make_magical(make<PositionMagic>(*variable_of(variable)));
    position->set(Referent::IsLvalue);
    return Value::reference(*position);
  });
}

Ref<NamedCaptures> named_captures(std::optional<bool> all) {
  return make<NamedCaptures>(all.value_or(false) ? NamedCaptures::Which::All : NamedCaptures::Which::First);
}

void define_re_functions() {
  Package re("re");
  re.define("is_regexp", "$", [](const Value& value) { return regex_of(value) != nullptr; });
  re.define("regexp_pattern", "$", [](Call& call, const Value& value) -> List {
    Regex* regex = regex_of(value);
    if (!regex) return call.wants_list() ? List() : List{false};
    if (!call.wants_list()) return {regex->to_string()};
    std::string letters = pattern_of(*regex).program->modifiers();
    if (std::erase(letters, 'p') > 0) letters += 'p';  // Here it comes last.
    return {regex->source(), letters};
  });
  re.define("regname", ";$$",
            [](const Value& name, std::optional<bool> all) { return named_captures(all)->fetch(name); });
  re.define("regnames", ";$", [](std::optional<bool> all) { return named_captures(all)->names(); });
  re.define("regnames_count", "", [] { return named_captures(true)->scalar(); });
}

}  // namespace

void install_regex_support() {
  machine().special_glob_hooks.push_back(attach_match_variables);
  define_builtins();
  define_re_functions();
  Package("Internals").define("prefer_pattern_engine", [](const Value& name) { prefer_engine(to_utf8(name)); });
  define_named_capture_tie();
}

}  // namespace skein
