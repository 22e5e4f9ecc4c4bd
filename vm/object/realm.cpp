#include "vm/object/realm.hpp"

#include "vm/object/array.hpp"
#include "vm/object/class.hpp"
#include "vm/object/code.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/io.hpp"
#include "vm/object/side_tables.hpp"

namespace skein {
namespace {

// The old package separator is an apostrophe.
std::string with_colons(std::string_view name) {
  std::string spelled;
  for (std::size_t at = 0; at < name.size(); ++at) {
    const bool separates = name[at] == '\'' && at + 1 < name.size();
    spelled += separates ? std::string_view("::") : name.substr(at, 1);
  }
  return spelled;
}

// Where the "::" is that ends the package part of a name, or npos. Colons pair up from the left, and a stash's own
// glob keeps its colons: "Foo::Bar::" is "Bar::" in Foo, and "Foo:::" is ":" in Foo.
std::size_t last_separator(std::string_view name) {
  std::size_t last = std::string_view::npos;
  for (std::size_t at = name.find("::"); at != std::string_view::npos && at + 2 < name.size();
       at = name.find("::", at + 2))
    last = at;
  return last;
}

struct SplitName {
  std::optional<std::string_view> qualifier;
  std::string_view own;
};
SplitName split_name(std::string_view name) {
  if (const std::size_t separator = last_separator(name); separator != std::string_view::npos)
    return {name.substr(0, separator), name.substr(separator + 2)};
  if (name.ends_with("::")) return {"", name == "::" ? "main::" : name};
  return {std::nullopt, name};
}

// "::Foo" and "main::Foo" are both called Foo.
Ref<String> package_name(std::string_view path) {
  if (path.size() > 2 && path.starts_with("::")) path.remove_prefix(2);
  while (path.size() > 6 && path.starts_with("main::")) path.remove_prefix(6);
  return String::from_utf8(path);
}

// Drops the strings that only the table holds, as its key and its value: those of code that has been freed.
void prune_interned(SideTables& tables) {
  Hash& interned = *tables.interned;
  for (const Hash::Entry& entry : interned.entries())
    if (entry.exists() && entry.key->refs == 2) interned.remove(*entry.key);
  tables.interned_to_prune_at = std::max(tables.interned_to_prune_at, 2 * interned.size());
  realm().dependencies.classes_changed();  // The caches know names by their addresses.
}

}  // namespace

Realm::Realm()
    : Heap({0, 0, sizeof(Scalar), sizeof(Array), sizeof(Hash), sizeof(Code), sizeof(Glob), sizeof(Io),
            sizeof(ClassObject)}),
      side_tables(std::make_unique<SideTables>()) {}

Realm::~Realm() = default;

void Realm::make_main_package() {
  side_tables->stashes_by_name = Hash::make();
  side_tables->interned = Hash::make();
  main_stash = static_cast<Stash*>(adopt_stash(String::make("main")).leak_counted());
  main_stash->glob("main::").body->hash = main_stash;
  topic = main_stash->glob("_");
}

std::string symbol_name(const Value& plain) {
  std::string name = to_utf8(plain);
  return name.size() > 1 && name[0] == '*' ? name.substr(1) : name;
}

bool is_always_in_main(std::string_view name) {
  const auto first = static_cast<unsigned char>(name.empty() ? 'a' : name[0]);
  if (first >= 0x80) return false;
  if (!std::isalpha(first)) return first != '_' || name.size() == 1;
  return name == "ENV" || name == "INC" || name == "ARGV" || name == "ARGVOUT" || name == "SIG" || name == "STDIN" ||
         name == "STDOUT" || name == "STDERR";
}

Ref<Stash> Realm::adopt_stash(Ref<String> name) {
  dependencies.classes_changed();  // It may be somebody's missing parent.
  return Ref<Stash>::adopt(side_tables->stashes.emplace_back(new Stash(intern(*name))));
}

Stash* Realm::walk_to_stash(std::string_view name, bool create) {
  const std::string path = with_colons(name) + "::";
  Stash* package = main_stash;
  for (std::size_t start = path.starts_with("::") ? 2 : 0, end = 0; start < path.size(); start = end) {
    end = std::min(path.find("::", start), path.size() - 2) + 2;
    const std::string_view part = std::string_view(path).substr(start, end - start);
    Glob* entry = create ? &package->glob(part) : package->find_glob(part);
    if (!entry) return nullptr;
    Ref<Hash>& table = entry->body->hash;
    const auto spelling = [&] { return package_name(std::string_view(path).substr(0, end - 2)); };
    if (!table || !table->has(Referent::IsStash)) {
      if (!create) return nullptr;
      table = adopt_stash(spelling());
    }
    package = static_cast<Stash*>(table.get());
    if (package->is_nameless()) package->take_name(spelling());
  }
  return package;
}

Stash* Realm::find_stash(String& name) {
  if (const Value* known = side_tables->stashes_by_name->find(name)) return &known->as<Stash>();
  Stash* found = walk_to_stash(name.to_utf8(), false);
  if (found) side_tables->stashes_by_name->slot(name) = Value::reference(*found);
  return found;
}

Stash* Realm::find_stash(std::string_view name) { return find_stash(*String::from_utf8(name)); }

Stash& Realm::stash(std::string_view name) {
  if (Stash* found = find_stash(name)) return *found;
  return *walk_to_stash(name, true);
}

Glob* Realm::find_glob(std::string_view name, Stash* package) {
  if (name.substr(0, name.size() - 1).find('\'') != std::string_view::npos)
    return find_glob(with_colons(name), package);
  const auto [qualifier, own] = split_name(name);
  Stash* home = qualifier ? find_stash(*qualifier) : package && !is_always_in_main(name) ? package : main_stash;
  return home ? home->find_glob(own) : nullptr;
}

Glob& Realm::glob(std::string_view name, Stash* package) {
  if (name.substr(0, name.size() - 1).find('\'') != std::string_view::npos) return glob(with_colons(name), package);
  const auto [qualifier, own] = split_name(name);
  Stash& home = qualifier ? stash(*qualifier) : package && !is_always_in_main(name) ? *package : *main_stash;
  Glob& found = home.glob(own);
  if (own.ends_with("::")) found.hash();  // To mention a package's glob is to make the package.
  return found;
}

String& Realm::intern(String& text) {
  if (text.is_utf8()) return text;
  if (side_tables->interned->size() >= side_tables->interned_to_prune_at) prune_interned(*side_tables);
  Value& shared = side_tables->interned->slot(text);
  if (!shared.is_defined()) shared = Ref<String>(text);
  return shared.as_string();
}

void Realm::measure_stack_headroom() {
  const std::size_t headroom = stack_headroom();
  if (headroom == 0) fail("Nesting is too deep: the limit of the C++ stack has been reached");
  constexpr std::size_t callers = 4096;  // Frames a little above this one are on the same stack.
  roomy_stack_start = reinterpret_cast<std::uintptr_t>(&headroom) - headroom;
  roomy_stack_size = headroom + callers;
}

}  // namespace skein
