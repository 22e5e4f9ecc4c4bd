// Gives each thing that compiled code holds an entry in a journal, the first time that it is asked for.
//
// A package, a glob or a module's sub is entered by the name that it has at that point of the compilation. Replaying
// looks the name up at the same point, and so finds the same thing even if a later BEGIN block moves or deletes it.
#pragma once

#include <functional>
#include <map>
#include <unordered_map>

#include "vm/compiler/store/entries.hpp"

namespace skein::skc {

// Thrown with words that follow "it has".
struct Unstorable {
  std::string reason;
};

class Catalogue {
 public:
  EntryNumber add(Entry entry);
  // From now on `entry` stands for `thing`, which is kept alive so that its address is not used again.
  EntryNumber add(Counted& thing, Entry entry);
  const Entries& entries() const { return entries_; }

  void claim(Code& sub) { own_subs_.emplace(&sub, sub); }  // The program's own text defines it.
  // `my sub` gives its variable a sub after both have been made. Enters those that have changed.
  void update_lexical_subs();

  EntryNumber text(String* string);  // These three give none for null.
  EntryNumber package(Stash* stash);
  EntryNumber variable(Variable* variable);
  EntryNumber symbol(Glob& glob, std::uint8_t parts = 0);
  EntryNumber sub(Code& code);
  Setting setting(const Site& site);

 private:
  struct LexicalSub {
    Variable* variable;
    const Code* entered = nullptr;
  };

  EntryNumber known(const Counted& thing) const;
  EntryNumber text(String& string, bool was_used_as_number);
  EntryNumber value(const Value& value, const Site& site);
  EntryNumber object(const Value& value);
  EntryNumber signature_limits(const Array& limits);
  EntryNumber hint_table(Hash* table);
  EntryNumber foreign_sub(Code& code);
  EntryNumber routine(const Code& code);
  EntryNumber body(Body& body);

  Entries entries_;
  std::unordered_map<const Counted*, std::pair<Ref<Counted>, EntryNumber>> things_;
  std::map<std::tuple<std::string, bool, bool>, EntryNumber> texts_;
  std::map<std::pair<Tag, std::uint64_t>, EntryNumber> numbers_;
  std::unordered_map<const Code*, Ref<Code>> own_subs_;
  std::vector<LexicalSub> lexical_subs_;
};

// Those of every package that has a name. `visit` must not add or delete any.
void for_each_glob(const std::function<void(Glob&)>& visit);

}  // namespace skein::skc
