// The half of stash.hpp that is about @ISA: putting a class's ancestors in order, and noticing changes to them.
#include <algorithm>
#include <unordered_map>

#include "vm/object/containers.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/realm.hpp"

namespace skein {
namespace {

constexpr int deepest_inheritance = 100;

// The classes that each array has been the @ISA of. An entry may be out of date, and is checked before it is used.
struct Heirs : Object {
  std::unordered_map<const Array*, std::vector<Stash*>> by_parents;
};

Array* parents_of(Stash& package) {
  const Value* entry = package.find("ISA");
  return entry && peek(*entry).is(Tag::Glob) ? peek(*entry).as<Glob>().body->array.get() : nullptr;
}

auto same_as(const Ancestor& one) {
  return [&one](const Ancestor& other) {
    return one.package == other.package && (one.package || equal(one.name->text(), other.name->text()));
  };
}

void merge_depth_first(const std::vector<Lineage>& lines, Lineage& merged) {
  for (const Lineage& line : lines)
    for (const Ancestor& ancestor : line)
      if (std::none_of(merged.begin(), merged.end(), same_as(ancestor))) merged.push_back(ancestor);
}

[[noreturn]] void fail_inconsistent(const Lineage& merged, const Ancestor& blocked) {
  std::string message = "Inconsistent hierarchy during C3 merge of class '" + merged[0].name->to_utf8() +
                        "'\n\tcurrent merge results [\n";
  for (const Ancestor& ancestor : merged) message += "\t\t" + ancestor.name->to_utf8() + ",\n";
  fail(message + "\t]\n\tmerging failed on '" + blocked.name->to_utf8() + "'");
}

// Repeatedly takes the first head that is in no line's tail.
void merge_c3(std::vector<Lineage> lines, Lineage& merged) {
  const auto can_be_next = [&](const Lineage& candidate) {
    return std::none_of(lines.begin(), lines.end(), [&](const Lineage& line) {
      return std::any_of(line.begin() + 1, line.end(), same_as(candidate[0]));
    });
  };
  for (;;) {
    std::erase_if(lines, [](const Lineage& line) { return line.empty(); });
    if (lines.empty()) return;
    const auto chosen = std::find_if(lines.begin(), lines.end(), can_be_next);
    if (chosen == lines.end()) fail_inconsistent(merged, lines.back()[0]);
    merged.push_back(chosen->front());
    for (Lineage& line : lines) std::erase_if(line, same_as(merged.back()));
  }
}

// A line for each direct parent.
std::vector<Lineage> parent_lines(Stash& heir, MethodOrder order, int depth) {
  const Ref<Array> parents = parents_of(heir);
  if (!parents) return {};
  watch_parents(*parents, heir);
  List names;
  copy_elements(*parents, names);
  std::vector<Lineage> lines;
  for (const Value& parent : names) {
    const Ref<String> name = parent.is_defined() ? to_string(parent) : realm().main_stash->name;
    Stash* package = realm().find_stash(*name);
    lines.push_back(package ? package->lineage(order, depth + 1) : Lineage{{name, nullptr}});
  }
  return lines;
}

}  // namespace

const Lineage& Stash::lineage(MethodOrder wanted, int depth) {
  refresh();
  Lineage& known = lineages_[static_cast<std::size_t>(wanted)];
  if (!known.empty()) return known;
  check_stack_headroom();
  const Ref<String> current_name = effective_name();
  Lineage merged{{current_name ? current_name : name, this}};
  if (depth > deepest_inheritance)
    fail("Recursive inheritance detected in package '" + merged[0].name->to_utf8() + "'");
  std::vector<Lineage> lines = parent_lines(*this, wanted, depth);
  if (wanted == MethodOrder::DepthFirst || lines.size() < 2) {
    merge_depth_first(lines, merged);
  } else {
    Lineage direct;
    for (const Lineage& line : lines) direct.push_back(line.front());
    lines.push_back(std::move(direct));
    merge_c3(std::move(lines), merged);
  }
  return known = std::move(merged);
}

std::vector<Ref<String>> Stash::linear_isa() {
  std::vector<Ref<String>> names;
  for (const Ancestor& ancestor : lineage()) names.push_back(ancestor.name);
  return names;
}

bool Stash::isa(String& class_name) {
  const Stash* named = realm().find_stash(class_name);  // "main::Foo", "::Foo" and any alias are Foo too.
  const Lineage& classes = lineage();
  return std::any_of(classes.begin(), classes.end(), [&](const Ancestor& ancestor) {
    return named ? ancestor.package == named : equal(ancestor.name->text(), class_name.text());
  });
}

void watch_parents(Array& parents, Stash& heir) {
  parents.set(Referent::Watched);
  std::vector<Stash*>& heirs = realm().state<Heirs>().by_parents[&parents];
  if (std::find(heirs.begin(), heirs.end(), &heir) == heirs.end()) heirs.push_back(&heir);
}

void parents_changed(Array& parents) {
  realm().dependencies.classes_changed();
  for (Stash* heir : std::vector(realm().state<Heirs>().by_parents[&parents])) {
    if (parents_of(*heir) != &parents) continue;
    ++heir->revision;
    heir->lineage();
    heir->update_objects();
  }
}

void forget_parents(const Array& parents) { realm().state<Heirs>().by_parents.erase(&parents); }

}  // namespace skein
