// A package's entries and name, and its caches of methods. inheritance.cpp has the rest of stash.hpp.
#include "vm/object/stash.hpp"

#include <unordered_set>

#include "vm/object/class.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/overload.hpp"
#include "vm/object/realm.hpp"
#include "vm/object/side_tables.hpp"
#include "vm/object/single_uses.hpp"

namespace skein {
namespace {

// The sub that an entry which is not a glob stands for.
Ref<Code> code_for_entry(const Value& entry) {
  if (entry.is(Tag::CodeRef)) return entry.as<Code>();
  if (entry.is(Tag::ScalarRef)) return Code::make_constant(alias(entry.as<Scalar>()));
  if (entry.is(Tag::ArrayRef)) {
    List values;
    copy_elements(entry.as<Array>(), values);
    return Code::make_constant_list(std::move(values));
  }
  if (entry.is(Tag::GlobRef)) return Code::make_constant(entry.as<Glob>().copy());
  if (!entry.is_string() && !entry.is_int()) return nullptr;
  Ref<Code> declared = Code::make();
  if (entry.is_string()) declared->prototype = entry.as_string();
  return declared;
}

bool can_become_glob(const Value& entry) {
  return !entry.is(Tag::HashRef) && !entry.is(Tag::IoRef) && !entry.is(Tag::ObjectRef) &&
         !(entry.is(Tag::CodeRef) && entry.referent().has(Referent::IsFormat));
}

// Searches all the packages that can be reached from main, nearest first.
Ref<String> path_to(const Stash& wanted) {
  std::vector<std::pair<const Hash*, std::string>> queue{{realm().main_stash, ""}};
  std::unordered_set<const Hash*> seen{realm().main_stash};
  for (std::size_t next = 0; next < queue.size(); ++next) {
    for (const Hash::Entry& entry : queue[next].first->entries()) {
      if (!peek(entry.slot).is(Tag::Glob) || !entry.key->view().ends_with("::")) continue;
      const Hash* inner = peek(entry.slot).as<Glob>().body->hash.get();
      if (!inner || !inner->has(Referent::IsStash) || !seen.insert(inner).second) continue;
      const std::string path = queue[next].second + entry.key->to_utf8();
      if (inner == &wanted) return String::from_utf8(std::string_view(path).substr(0, path.size() - 2));
      queue.emplace_back(inner, path);
    }
  }
  return nullptr;
}

void warn_of_missing_parent(const Stash& heir, const String& method, const String& parent) {
  // Perl makes these searches of its own accord.
  if (method.view().starts_with('(') || method.view() == "DESTROY" || method.view() == "AUTOLOAD") return;
  if (!warning_enabled(Warning::Syntax)) return;
  const std::string class_name = heir.name->to_utf8(), quoted = '"' + parent.to_utf8() + '"';
  warn(Warning::Syntax, "While trying to resolve method call " + class_name + "->" + method.to_utf8() +
                            "() can not locate package " + quoted + " yet it is mentioned in @" + class_name +
                            "::ISA (perhaps you forgot to load " + quoted + "?)");
}

}  // namespace

Stash::Stash(Ref<String> package_name) : name(std::move(package_name)) {
  set(IsStash);
  set(Watched);
}

Stash::~Stash() = default;

void Stash::discard_contents() {
  realm().dependencies.classes_changed();
  unset(HasWeakRefs | Magical | Destroyed);
  if (Stash* own_class = std::exchange(blessed_into, nullptr)) release(own_class);
  lineages_ = {};
  methods_ = nullptr;
  overloads_ = nullptr;
  has_plain_objects = false;
  if (const Ref<Class> declared = std::exchange(definition, nullptr)) {  // Its methods refer to it.
    declared->is_complete = false;
    declared->fields.clear();
    declared->adjusters.truncate(0);
  }
  clear();
}

Glob* Stash::find_glob(String& key) {
  const Value* slot = find(key);
  if (!slot) return nullptr;
  return peek(*slot).is(Tag::Glob) ? &peek(*slot).as<Glob>() : &glob(key);
}

Glob* Stash::find_glob(std::string_view utf8_name) { return find_glob(*String::from_utf8(utf8_name)); }
Glob& Stash::glob(std::string_view utf8_name) { return glob(*String::from_utf8(utf8_name)); }

Glob& Stash::glob(String& key) {
  Value& entry = slot(key);
  if (peek(entry).is(Tag::Glob)) {
    note_later_use(peek(entry).as<Glob>());
    return peek(entry).as<Glob>();
  }
  if (!can_become_glob(peek(entry)))
    fail("Cannot convert a reference to " + std::string(reference_type(peek(entry).referent())) + " to typeglob");
  const Ref<Glob> made = Glob::make(this, key);
  const Value old = std::exchange(entry, Value::sharing(Tag::Glob, *made));
  if (Ref<Code> code = code_for_entry(peek(old))) {
    if (!peek(old).is(Tag::CodeRef)) {
      code->package = this;
      code->name = key;
    }
    made->body->code = std::move(code);
  }
  const auto first = static_cast<unsigned char>(key.data()[0]);
  if (this == realm().main_stash && !std::isalpha(first) && first != '_' && first < 0x80)
    for (const auto hook : realm().special_glob_hooks) hook(*made);
  return *made;
}

void Stash::entry_changed(const String& key) {
  ++revision;
  if (key.view().ends_with(':')) packages_changed();
  else realm().dependencies.classes_changed();
}

void Stash::forget_name() {
  name = String::make("__ANON__");
  is_nameless_ = true;
  revision = 1;
  order = MethodOrder::DepthFirst;
  packages_changed();
}

void Stash::take_name(Ref<String> new_name) {
  name = std::move(new_name);
  is_nameless_ = false;
}

Ref<String> Stash::effective_name() {
  if (realm().find_stash(*name) == this) return name;
  return refs > 0 ? path_to(*this) : nullptr;
}

void Stash::refresh() {
  if (!realm().dependencies.renew(stamp_)) return;
  for (Lineage& stale : lineages_) stale.clear();
  if (methods_) methods_->clear();
  else methods_ = Hash::make();
  knows_destructor_ = knows_overloads_ = false;
}

Code* Stash::search(String& method, std::size_t skipped_classes) {
  for (Stash* root : {this, &realm().stash("UNIVERSAL")}) {
    const Lineage classes = root->lineage();
    for (const Ancestor& ancestor : std::span(classes).subspan(std::exchange(skipped_classes, 0))) {
      if (!ancestor.package) warn_of_missing_parent(*root, method, *ancestor.name);
      else if (const Glob* candidate = ancestor.package->find_glob(method); candidate && candidate->code())
        return candidate->code();
    }
  }
  return nullptr;
}

Code* Stash::find_method(String& method) {
  refresh();
  if (const Value* known = methods_->find(method)) return std::bit_cast<Code*>(known->as_uint());
  const Ref<String> held = method;
  Code* found = search(method, 0);
  realm().dependencies.depend_on_sub(method);  // Not before: a warning's handler may have made the caches void.
  methods_->slot(method) = std::bit_cast<std::uint64_t>(found);
  return found;
}

Code* Stash::find_method(std::string_view utf8_name) { return find_method(*String::from_utf8(utf8_name)); }
Code* Stash::find_super_method(String& method) {
  Code* found = search(method, 1);
  realm().dependencies.depend_on_sub(method);
  return found;
}

Code* Stash::destructor() {
  refresh();
  if (!knows_destructor_) {
    destructor_ = find_method("DESTROY");
    // Perl's Regexp has a DESTROY that does nothing.
    if (!destructor_ && name->view() != "Regexp") destructor_ = find_method("AUTOLOAD");
    if (destructor_ && !destructor_->is_defined()) destructor_ = nullptr;
    knows_destructor_ = true;
  }
  return destructor_;
}

bool Stash::is_known_to_lack_destructor() const {
  return realm().dependencies.holds(stamp_) && knows_destructor_ && !destructor_;
}

const OverloadTable* Stash::overloads() {
  refresh();
  if (!knows_overloads_) {
    overloads_ = OverloadTable::build(*this);
    knows_overloads_ = true;
  }
  return overloads_.get();
}

void Stash::update_objects() {
  if (!has_plain_objects || !overloads() || !overloads()->overloads_dereference()) return;
  has_plain_objects = false;
  heap().for_each_referent(
      [](Referent& object, void* package) {
        if (object.blessed_into == package) object.set(OverloadsDeref);
      },
      this);
}

void note_sub_change(const Glob& glob) {
  if (glob.home) ++glob.home->revision;
  if (glob.body->is_shared()) realm().dependencies.classes_changed();
  else realm().dependencies.sub_changed(*glob.name);
}

void packages_changed() {
  realm().dependencies.classes_changed();
  realm().side_tables->stashes_by_name->clear();
}

}  // namespace skein
