#include "vm/value/stash.hpp"

#include <algorithm>

#include "vm/exec/errors.hpp"
#include "vm/exec/machine.hpp"
#include "vm/exec/overload.hpp"
#include "vm/value/containers.hpp"
#include "vm/value/convert.hpp"

namespace skein {
namespace {

using Names = std::vector<Ref<String>>;
constexpr int deepest_inheritance = 100;

auto same_as(const String& name) {
  return [&name](const Ref<String>& other) { return equal(other->text(), name.text()); };
}

// The sub that an entry which is not a glob stands for.
Ref<Code> code_for_entry(const Value& entry) {
  if (entry.is(Tag::CodeRef)) return entry.as<Code>();
  if (entry.is(Tag::ScalarRef)) return Code::make_constant(alias(entry.as<Scalar>()));
  if (entry.is(Tag::ArrayRef)) {
    List values;
    copy_elements(entry.as<Array>(), values);
    return Code::make_constant_list(std::move(values));
  }
  if (!entry.is_string() && !entry.is_int()) return nullptr;
  Ref<Code> declared = Code::make();
  if (entry.is_string()) declared->prototype = entry.as_string();
  return declared;
}

void merge_depth_first(const std::vector<Names>& parents, Names& merged) {
  for (const Names& line : parents)
    for (const Ref<String>& name : line)
      if (std::none_of(merged.begin(), merged.end(), same_as(*name))) merged.push_back(name);
}

// Repeatedly takes the first head that is in no list's tail.
void merge_c3(std::vector<Names> lists, Names& merged) {
  const auto is_blocked = [&](const String& head) {
    return std::any_of(lists.begin(), lists.end(),
                       [&](const Names& list) { return std::any_of(list.begin() + 1, list.end(), same_as(head)); });
  };
  for (;;) {
    std::erase_if(lists, [](const Names& list) { return list.empty(); });
    if (lists.empty()) return;
    const auto chosen =
        std::find_if(lists.begin(), lists.end(), [&](const Names& list) { return !is_blocked(*list[0]); });
    if (chosen == lists.end()) {
      std::string message =
          "Inconsistent hierarchy during C3 merge of class '" + merged[0]->to_utf8() + "'\n\tcurrent merge results [\n";
      for (const Ref<String>& name : merged) message += "\t\t" + name->to_utf8() + ",\n";
      fail(message + "\t]\n\tmerging failed on '" + lists.back()[0]->to_utf8() + "'");
    }
    merged.push_back(chosen->front());
    for (Names& list : lists) std::erase_if(list, same_as(*merged.back()));
  }
}

}  // namespace

Stash::Stash(Ref<String> package_name) : name(std::move(package_name)), methods_(Hash::make()) {
  set(IsStash);
  set(Watched);
}

Stash::~Stash() = default;

Glob* Stash::find_glob(String& key) {
  const Value* slot = find(key);
  if (!slot) return nullptr;
  return peek(*slot).is(Tag::Glob) ? &peek(*slot).as<Glob>() : &glob(key);
}

Glob* Stash::find_glob(std::string_view utf8_name) { return find_glob(*String::from_utf8(utf8_name)); }
Glob& Stash::glob(std::string_view utf8_name) { return glob(*String::from_utf8(utf8_name)); }

Glob& Stash::glob(String& key) {
  Value& entry = slot(key);
  if (peek(entry).is(Tag::Glob)) return peek(entry).as<Glob>();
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
  if (this == machine().main_stash && !std::isalpha(first) && first != '_' && first < 0x80)
    for (const auto hook : machine().special_glob_hooks) hook(*made);
  return *made;
}

void Stash::refresh() {
  if (generation_ == machine().method_generation) return;
  generation_ = machine().method_generation;
  linear_isa_.clear();
  methods_->clear();
  knows_destructor_ = knows_overloads_ = false;
}

std::vector<Ref<String>> Stash::linearize(MethodOrder wanted, int depth) {
  if (depth > deepest_inheritance) fail("Recursive inheritance detected in package '" + name->to_utf8() + "'");
  Names merged{name};
  const Glob* isa = find_glob("ISA");
  if (!isa || !isa->body->array) return merged;
  isa->body->array->set(Watched);
  List parents;
  copy_elements(*isa->body->array, parents);
  std::vector<Names> lines;
  Names direct;
  for (const Value& parent : parents) {
    const Ref<String> parent_name = parent.is_defined() ? to_string(parent) : machine().main_stash->name;
    Stash* package = machine().find_stash(*parent_name);
    lines.push_back(package ? package->linearize(wanted, depth + 1) : Names{parent_name});
    direct.push_back(lines.back().front());
  }
  if (wanted == MethodOrder::DepthFirst) {
    merge_depth_first(lines, merged);
  } else {
    lines.push_back(std::move(direct));
    merge_c3(std::move(lines), merged);
  }
  return merged;
}

const std::vector<Ref<String>>& Stash::linear_isa() {
  refresh();
  if (linear_isa_.empty()) linear_isa_ = linearize(order);
  return linear_isa_;
}

bool Stash::isa(String& class_name) {
  const Names& classes = linear_isa();
  if (std::any_of(classes.begin(), classes.end(), same_as(class_name))) return true;
  const Stash* named = machine().find_stash(class_name);  // "main::Foo" and "::Foo" are Foo too.
  return named && std::any_of(classes.begin(), classes.end(), same_as(*named->name));
}

Code* Stash::search(String& method, std::size_t skipped_classes) {
  for (Stash* root : {this, &machine().stash("UNIVERSAL")}) {
    const Names classes = root->linear_isa();
    for (std::size_t index = std::exchange(skipped_classes, 0); index < classes.size(); ++index) {
      Stash* package = index == 0 ? root : machine().find_stash(*classes[index]);
      const Glob* candidate = package ? package->find_glob(method) : nullptr;
      if (candidate && candidate->code()) return candidate->code();
    }
  }
  return nullptr;
}

Code* Stash::find_method(String& method) {
  refresh();
  if (const Value* known = methods_->find(method)) return known->is_defined() ? &known->as<Code>() : nullptr;
  Code* found = search(method, 0);
  methods_->slot(method) = found ? Value::reference(*found) : Value();
  return found;
}

Code* Stash::find_method(std::string_view utf8_name) { return find_method(*String::from_utf8(utf8_name)); }
Code* Stash::find_super_method(String& method) { return search(method, 1); }

Code* Stash::destructor() {
  refresh();
  if (!knows_destructor_) {
    destructor_ = find_method("DESTROY");
    if (!destructor_) destructor_ = find_method("AUTOLOAD");
    if (destructor_ && !destructor_->is_defined()) destructor_ = nullptr;
    knows_destructor_ = true;
  }
  return destructor_;
}

bool Stash::is_known_to_lack_destructor() const {
  return generation_ == machine().method_generation && knows_destructor_ && !destructor_;
}

const OverloadTable* Stash::overloads() {
  refresh();
  if (!knows_overloads_) {
    overloads_ = OverloadTable::build(*this);
    knows_overloads_ = true;
  }
  return overloads_.get();
}

}  // namespace skein
