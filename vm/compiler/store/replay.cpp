// Loads a stored program: takes the entries of its journal in order, and makes or does what each says.
// They have been verified. The site that BEGIN blocks see as "being compiled" is set from the journal before each.
#include <algorithm>

#include "vm/compiler/literals.hpp"
#include "vm/compiler/store/entries.hpp"
#include "vm/compiler/store/store.hpp"
#include "vm/exec/host.hpp"
#include "vm/exec/interpreter.hpp"
#include "vm/exec/machine.hpp"
#include "vm/exec/native.hpp"
#include "vm/matching/matching.hpp"
#include "vm/object/array.hpp"
#include "vm/object/errors.hpp"
#include "vm/ops/specialize.hpp"
#include "vm/syntax/definitions.hpp"
#include "vm/syntax/scopes.hpp"

namespace skein {
namespace skc {
namespace {

// Keys and method names are compared by address first. Longer strings are rarely either.
constexpr std::size_t longest_interned = 64;

[[noreturn]] void fail_for_missing(const Glob& glob) {
  fail("&" + glob.full_name() + " was defined when this program was stored, and is not now: compile it again");
}

class Replay {
 public:
  explicit Replay(const StoredProgram& program)
      : program_(program),
        outer_site_(std::exchange(thread_variables().compiling, &site_)),
        outer_origin_(std::exchange(thread_variables().compiling_from, thread_state().interpreter->continuation())) {
    site_.file = String::make(program.name);
    site_.package = machine().main_stash;
  }
  ~Replay() {
    thread_variables().compiling = outer_site_;
    thread_variables().compiling_from = outer_origin_;
  }
  Replay(const Replay&) = delete;
  Replay& operator=(const Replay&) = delete;

  Ref<Code> run() {
    try {
      for (const Entry& entry : program_.journal->list)
        made_.push_back(std::visit([this](const auto& each) { return take(each); }, entry));
    } catch (const Unwinding&) {
      unit_checks_.leave_to_check_phase();
      throw;
    }
    return main_;
  }

 private:
  const Value& value(auto link) const { return made_[link.number - 1]; }
  template <class T>
  T* find(auto link) const {
    return link.number ? &value(link).template as<T>() : nullptr;
  }
  template <class T>
  T& get(auto link) const {
    return value(link).template as<T>();
  }

  Site site_of(const Setting& setting) const {
    Site site;
    site.pragmas.hints = setting.hints;
    site.pragmas.version = setting.version;
    site.pragmas.warnings = find<String>(setting.warnings);
    site.pragmas.table = find<Hash>(setting.table);
    site.file = get<String>(setting.file);
    site.package = find<Stash>(setting.package);
    site.line = setting.line;
    site.region = setting.region;
    site.declared_slots = setting.declared_slots;
    return site;
  }

  Code& bound(Link<Sub> link) const {
    Code& code = get<Code>(link);
    if (code.is_defined() && code.captures().empty()) bind_captures_now(code);
    return code;
  }

  template <class Kind>
  Value take(const Kind& entry) {
    if constexpr (requires { create(entry); }) {
      return create(entry);
    } else {
      perform(entry);
      return {};
    }
  }

  Value create(const Number& number) {
    switch (number.tag) {
      case Tag::Absent: return Value::absent();
      case Tag::Bool: return number.bits != 0;
      case Tag::Int: return static_cast<std::int64_t>(number.bits);
      case Tag::UInt: return number.bits;
      case Tag::Num: return std::bit_cast<double>(number.bits);
      default: return {};
    }
  }
  Value create(const Characters& text) {
    const Ref<String> string = String::make(text.bytes, text.is_utf8 ? Encoding::Utf8 : Encoding::Bytes);
    const Value made = string->size() <= longest_interned ? Ref<String>(machine().intern(*string)) : string;
    if (text.was_used_as_number) made.mark_used_as_number();
    return made;
  }
  Value create(const DualValue& stored) {
    Ref<Dual> dual = make<Dual>();
    dual->string = get<String>(stored.string);
    dual->number = value(stored.number);
    dual->literal = find<String>(stored.literal);
    return Value::owning(Tag::Dual, std::move(dual));
  }
  Value create(const PackageName& package) {
    return Value::reference(machine().stash(get<String>(package.name).to_utf8()));
  }
  Value create(const Symbol& symbol) {
    Glob& glob = get<Stash>(symbol.package).glob(get<String>(symbol.name));
    if (symbol.parts & Symbol::HasArray) glob.array();
    if (symbol.parts & Symbol::HasHash) glob.hash();
    if (symbol.parts & Symbol::HasIo) glob.io();
    return Value::sharing(Tag::Glob, glob);
  }
  Value create(const SymbolReference& reference) { return Value::reference(get<Glob>(reference.symbol)); }
  Value create(const HintTable& stored) {
    const Ref<Hash> table = Hash::make();
    for (const HintTable::Pair& pair : stored.pairs) table->slot(get<String>(pair.key)) = value(pair.value);
    return Value::reference(*table);
  }
  Value create(const LateConstant& constant) {
    site_ = site_of(constant.setting);
    Glob& sub = get<Glob>(constant.sub);
    if (!sub.code() || !sub.code()->is_defined()) fail_for_missing(sub);
    return Value::owning(Tag::Glob, holder_of_constant(sub));
  }
  Value create(const SignatureLimits& limits) {
    return Value::reference(*Array::make(List{limits.least, limits.most, limits.slurpy}));
  }
  Value create(const PatternText& pattern) {
    site_ = site_of(pattern.setting);
    site_.pragmas.warnings = String::make(std::string(warning_bytes, '\0'));  // They have entries of their own.
    return Value::owning(Tag::Regex,
                         compile_pattern(get<String>(pattern.source), std::bit_cast<PatternFlags>(pattern.flags)));
  }
  Value create(const CharacterMap& map) {
    return Value::object(Transliteration::compile(map.search, map.replacement, map.mode));
  }
  Value create(const ListMarker& /*entry*/) { return list_marker(); }
  Value create(const LocalKeeper& /*entry*/) { return Value::reference(*local_keeper()); }
  Value create(const BuiltinName& builtin) { return Value::reference(builtin_code(get<String>(builtin.name).view())); }
  Value create(const ForeignSub& foreign) {
    const Glob& glob = get<Glob>(foreign.symbol);
    if (!glob.code()) fail_for_missing(glob);
    const Ref<Routine>& routine = glob.code()->routine;
    const bool may_wrap = foreign.is_twin && routine && routine->form == Routine::Form::Native;
    const Value wrapped = may_wrap ? static_cast<Native&>(*routine).data : Value();
    return wrapped.is(Tag::CodeRef) ? wrapped : Value::reference(*glob.code());
  }
  Value create(const Lexical& stored) {
    const Ref<Variable> variable = make<Variable>(stored.name, stored.storage);
    variable->index = stored.index;
    variable->declaration = find<Variable>(stored.declaration);
    variable->source = find<Variable>(stored.source);
    variable->previous = find<Variable>(stored.previous);
    variable->glob = find<Glob>(stored.glob);
    if (stored.storage == Variable::Storage::Fixed) variable->code = Code::make();  // Until its SetLexicalSub.
    return Value::object(variable);
  }
  Value create(const Literal& literal) { return literal_variable(value(literal.value)); }
  Value create(const ConstantBody& body) { return Value::object(Code::make_constant(value(body.value))->routine); }
  Value create(const CompiledBody& stored) {
    const Ref<Body> body = make<Body>();
    body->ops = stored.ops;
    for (const ValueLink& constant : stored.constants) body->constants.push_back(value(constant));
    for (const Setting& setting : stored.sites) body->sites.push_back(site_of(setting));
    for (const auto& [region, label] : stored.regions) body->regions.emplace_back(region).label = find<String>(label);
    body->operand_lists = stored.operand_lists;
    for (const CompiledBody::Label& label : stored.labels)
      body->labels.push_back({get<String>(label.name), label.op, label.first_temporary, label.mark});
    body->slot_count = stored.slot_count;
    for (const Link<Lexical>& slot : stored.slots) body->slots.emplace_back(get<Variable>(slot));
    for (const Link<Lexical>& capture : stored.captures) body->captures.emplace_back(get<Variable>(capture));
    for (const std::uint32_t index : stored.unnamed_captures) body->captures[index]->is_named = false;
    for (const Ref<Variable>& variable : body->slots)
      if (variable->cell.is_defined()) body->adoptions.emplace_back(variable->index, std::move(variable->cell));
    body->arguments = stored.arguments;
    body->role = stored.role;
    body->is_lvalue = stored.is_lvalue;
    body->source = find<String>(stored.source);
    specialize(*body);
    body->count_memory();
    machine().host.note_body(*body);
    return Value::object(body);
  }
  Value create(const Sub& sub) {
    const Ref<Code> code = Code::make(find<Routine>(sub.routine));
    code->package = find<Stash>(sub.package);
    code->name = find<String>(sub.name);
    code->prototype = find<String>(sub.prototype);
    code->is_lvalue = sub.is_lvalue;
    code->is_method = sub.is_method;
    code->is_lexical = sub.is_lexical;
    return Value::reference(*code);
  }

  void perform(const ApplySwitches& line) { machine().host.apply_switches(line.switches); }
  void perform(const RequireModule& module) { require_module(module.name); }
  void perform(const AllowDynamicVariables& /*entry*/) { machine().has_dynamic_variables = true; }
  void perform(const EmitWarning& warning) {
    site_ = site_of(warning.setting);
    emit_warning(value(warning.text));
  }
  void perform(const SetLexicalSub& entry) { get<Variable>(entry.variable).code = get<Code>(entry.sub); }
  void perform(const BindSub& entry) { bound(entry.sub); }
  void perform(const DefineSub& entry) { install_sub(get<Glob>(entry.symbol), bound(entry.sub)); }
  void perform(const DefineFormat& entry) {
    install_format(get<Glob>(entry.symbol), get<Code>(entry.sub), entry.place);
  }
  void perform(const SetVersion& entry) { set_package_version(get<Stash>(entry.package), value(entry.version)); }
  void perform(const OpenData& data) {
    machine().host.open_data(get<Glob>(data.symbol), *String::make(""), program_.source, data.offset,
                             data.is_utf8 ? Encoding::Utf8 : Encoding::Bytes);
  }
  void perform(const SpecialBlock& block) {
    site_ = site_of(block.setting);
    Code& code = bound(block.sub);
    if (block.name == "BEGIN") run_begin_block(code);
    else if (block.name == "UNITCHECK") unit_checks_.add(code);
    else queue_block(block.name, code);
  }
  void perform(const MainCode& main) {
    site_ = site_of(main.setting);
    main_ = bound(main.sub);
    unit_checks_.run(SourceUnit::Origin::Program);
  }

  const StoredProgram& program_;
  std::vector<Value> made_;  // One for each entry so far.
  Site site_;
  UnitChecks unit_checks_;
  Ref<Code> main_;
  Site* outer_site_;
  const void* outer_origin_;
};

}  // namespace
}  // namespace skc

Ref<Code> replay(const StoredProgram& program) { return skc::Replay(program).run(); }

}  // namespace skein
