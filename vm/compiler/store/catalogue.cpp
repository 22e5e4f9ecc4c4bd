// Turns values, variables, subs and their ops into journal entries.
#include "vm/compiler/store/catalogue.hpp"

#include <algorithm>
#include <typeinfo>

#include "vm/exec/machine.hpp"
#include "vm/exec/native.hpp"
#include "vm/matching/matching.hpp"
#include "vm/object/array.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/side_tables.hpp"

namespace skein::skc {
namespace {

bool is_listed_in(const Stash& package, const Glob& glob) {
  const Value* entry = package.find(*glob.name);
  return entry && peek(*entry).is(Tag::Glob) && peek(*entry).counted() == &glob;
}

const Native* native_of(const Code* code) {
  const bool is_native = code && code->routine && code->routine->form == Routine::Form::Native;
  return is_native ? static_cast<const Native*>(code->routine.get()) : nullptr;
}

// A pattern is compiled for the package and the pragmas of the statement that it is in.
std::vector<std::uint32_t> sites_of_constants(const Body& body) {
  std::vector<std::uint32_t> sites(body.constants.size());
  for (const Op& op : body.ops) {
    const std::array<Role, 4>& roles = info_of(op.code).roles;
    for (const auto& [role, operand] : {std::pair{roles[1], op.b}, {roles[2], op.c}, {roles[3], op.d}})
      if (is_read(role) && space_of(operand) == Space::Constant) sites[index_of(operand)] = op.site;
  }
  return sites;
}

}  // namespace

void for_each_glob(const std::function<void(Glob&)>& visit) {
  for (Stash* package : std::vector(machine().side_tables->stashes)) {
    if (machine().find_stash(*package->name) != package) continue;
    for (const Hash::Entry& entry : package->entries())
      if (const Value& held = peek(entry.slot); held.is(Tag::Glob) && held.as<Glob>().home == package &&
                                                equal(held.as<Glob>().name->text(), entry.key->text()))
        visit(held.as<Glob>());
  }
}

EntryNumber Catalogue::add(Entry entry) {
  entries_.list.push_back(std::move(entry));
  return static_cast<EntryNumber>(entries_.list.size());
}

EntryNumber Catalogue::add(Counted& thing, Entry entry) {
  const EntryNumber number = add(std::move(entry));
  things_[&thing] = {Ref<Counted>(thing), number};
  return number;
}

EntryNumber Catalogue::known(const Counted& thing) const {
  const auto found = things_.find(&thing);
  return found == things_.end() ? 0 : found->second.second;
}

EntryNumber Catalogue::text(String* string) { return string ? text(*string, false) : 0; }

EntryNumber Catalogue::text(String& string, bool was_used_as_number) {
  EntryNumber& number = texts_[{std::string(string.view()), string.is_utf8(), was_used_as_number}];
  if (!number) number = add(Characters{std::string(string.view()), string.is_utf8(), was_used_as_number});
  return number;
}

EntryNumber Catalogue::package(Stash* stash) {
  if (!stash) return 0;
  if (const EntryNumber number = known(*stash)) return number;
  if (machine().find_stash(*stash->name) != stash) throw Unstorable{"code in a package that BEGIN has deleted"};
  return add(*stash, PackageName{{text(stash->name.get())}});
}

EntryNumber Catalogue::symbol(Glob& glob, std::uint8_t parts) {
  if (const EntryNumber number = known(glob); number && !parts) return number;
  if (!glob.home || !is_listed_in(*glob.home, glob)) throw Unstorable{"a name that BEGIN has deleted from its package"};
  return add(glob, Symbol{{package(glob.home)}, {text(glob.name.get())}, parts});
}

EntryNumber Catalogue::hint_table(Hash* table) {
  if (!table) return 0;
  if (const EntryNumber number = known(*table)) return number;
  HintTable stored;
  for (const Hash::Entry& entry : table->entries()) {
    if (!entry.exists()) continue;
    if (peek(entry.slot).tag() > Tag::Dual) throw Unstorable{"a pragma that keeps a reference in %^H"};
    stored.pairs.push_back({{text(entry.key.get())}, {value(peek(entry.slot), {})}});
  }
  return add(*table, std::move(stored));
}

Setting Catalogue::setting(const Site& site) {
  return {site.pragmas.hints,
          site.pragmas.version,
          {text(site.pragmas.warnings.get())},
          {hint_table(site.pragmas.table.get())},
          {text(site.file.get())},
          {package(site.package)},
          site.line,
          site.region,
          site.declared_slots};
}

EntryNumber Catalogue::variable(Variable* wanted) {
  if (!wanted) return 0;
  // The chain of those in scope can be too long to recurse along.
  std::vector<Variable*> missing;
  for (Variable* each = wanted; each && !known(*each); each = each->previous.get()) missing.push_back(each);
  for (std::size_t index = missing.size(); index-- > 0;) {
    Variable& each = *missing[index];
    add(each, Lexical{each.name,
                      each.storage,
                      each.index,
                      {variable(each.declaration.get())},
                      {variable(each.source.get())},
                      {each.previous ? known(*each.previous) : 0},
                      {each.glob ? symbol(*each.glob) : 0}});
    if (each.sigil() == '&') lexical_subs_.push_back({&each});
  }
  return known(*wanted);
}

// Entering one can bring more to light.
void Catalogue::update_lexical_subs() {
  for (std::size_t index = 0; index < lexical_subs_.size(); ++index) {
    const Variable& holder = *lexical_subs_[index].variable;
    if (std::exchange(lexical_subs_[index].entered, holder.code.get()) != holder.code.get())
      add(SetLexicalSub{{known(holder)}, {sub(*holder.code)}});
  }
}

EntryNumber Catalogue::value(const Value& value, const Site& site) {
  if (value.tag() <= Tag::Num) {
    const std::uint64_t bits = value.is_defined() ? value.as_uint() : 0;
    EntryNumber& number = numbers_[{value.tag(), bits}];
    if (!number) number = add(Number{value.tag(), bits});
    return number;
  }
  if (value.blessed()) throw Unstorable{"a constant that is an object"};
  switch (value.tag()) {
    case Tag::Str:
    case Tag::NumericStr: return text(value.as_string(), value.is(Tag::NumericStr));
    case Tag::Dual: {
      const Dual& dual = value.as<Dual>();
      return add(DualValue{{text(dual.string.get())}, {this->value(dual.number, site)}, {text(dual.literal.get())}});
    }
    case Tag::Regex: {
      const Regex& regex = value.as<Regex>();
      return add(PatternText{{text(regex.source().get())}, std::bit_cast<std::uint64_t>(regex.flags()), setting(site)});
    }
    case Tag::Glob: return symbol(value.as<Glob>());
    case Tag::GlobRef: return add(SymbolReference{{symbol(value.as<Glob>())}});
    case Tag::Box: return add(Literal{{this->value(peek(value), site)}});
    case Tag::CodeRef: return sub(value.as<Code>());
    case Tag::ArrayRef: return signature_limits(value.as<Array>());
    case Tag::Object: return object(value);
    default: throw Unstorable{"a constant that is a reference"};
  }
}

EntryNumber Catalogue::signature_limits(const Array& limits) {
  if (limits.size() != 3 || !std::ranges::all_of(limits, &Value::is_int))
    throw Unstorable{"a constant that is a reference"};
  return add(SignatureLimits{limits[0].as_int(), limits[1].as_int(), limits[2].as_int()});
}

EntryNumber Catalogue::object(const Value& value) {
  const Value marker = list_marker();
  const Object &thing = value.as<Object>(), &sample = marker.as<Object>();
  if (const EntryNumber number = known(thing)) return number;
  if (Variable* newest = value.object_if<Variable>()) return variable(newest);
  if (typeid(thing) == typeid(sample)) return add(ListMarker{});
  throw Unstorable{"a constant that is an object"};
}

EntryNumber Catalogue::sub(Code& code) {
  if (const EntryNumber number = known(code)) return number;
  if (!own_subs_.contains(&code) && !(code.is_lexical && !code.is_defined())) return foreign_sub(code);
  return add(code, Sub{{routine(code)},
                       {package(code.package)},
                       {text(code.name.get())},
                       {text(code.prototype.get())},
                       code.is_lvalue,
                       code.is_method,
                       code.is_lexical});
}

EntryNumber Catalogue::foreign_sub(Code& code) {
  if (code.package == machine().builtins) return add(code, BuiltinName{{text(code.name.get())}});
  if (const Native* native = native_of(&code); native && native->function == native_of(local_keeper().get())->function)
    return add(code, LocalKeeper{});
  Glob* holder = code.package && code.name ? code.package->find_glob(*code.name) : nullptr;
  if (const Native* wrapper = native_of(holder ? holder->code() : nullptr);
      wrapper && wrapper->data.is(Tag::CodeRef) && wrapper->data.counted() == &code)
    return add(code, ForeignSub{{symbol(*holder)}, true});
  if (holder && holder->code() != &code) holder = nullptr;
  // An override of `require` or the like is often anonymous.
  if (!holder) for_each_glob([&](Glob& glob) { holder = !holder && glob.code() == &code ? &glob : holder; });
  if (!holder) throw Unstorable{"a call of a sub that no name leads to"};
  return add(code, ForeignSub{{symbol(*holder)}, false});
}

EntryNumber Catalogue::routine(const Code& code) {
  if (!code.routine) return 0;
  if (code.routine->form == Routine::Form::Compiled) return body(static_cast<Body&>(*code.routine));
  return add(ConstantBody{{value(static_cast<ConstantRoutine&>(*code.routine).values[0], current_site())}});
}

// A body is entered before anything can have run it, so its ops and constants have learnt nothing yet.
EntryNumber Catalogue::body(Body& body) {
  check_stack_headroom();
  CompiledBody stored{};
  stored.ops = body.ops;
  const std::vector<std::uint32_t> users = sites_of_constants(body);
  for (std::size_t index = 0; index < users.size(); ++index)
    stored.constants.push_back({value(body.constants[index], body.sites[users[index]])});
  for (const Site& site : body.sites) stored.sites.push_back(setting(site));
  for (Region region : body.regions) {
    const Ref<String> label = std::move(region.label);
    stored.regions.push_back({region, {text(label.get())}});
  }
  stored.operand_lists = body.operand_lists;
  for (const Body::Label& label : body.labels)
    stored.labels.push_back({{text(label.name.get())}, label.op, label.first_temporary, label.mark});
  stored.slot_count = body.slot_count;
  for (const Ref<Variable>& slot : body.slots) stored.slots.push_back({variable(slot.get())});
  for (const Ref<Variable>& capture : body.captures) {
    stored.captures.push_back({variable(capture.get())});
    if (!capture->is_named) stored.unnamed_captures.push_back(capture->index);
  }
  stored.arguments = body.arguments;
  stored.role = body.role;
  stored.is_lvalue = body.is_lvalue;
  stored.source = {text(body.source.get())};
  return add(std::move(stored));
}

}  // namespace skein::skc
