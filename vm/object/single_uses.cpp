#include "vm/object/single_uses.hpp"

#include <algorithm>
#include <unordered_set>

#include "vm/object/errors.hpp"
#include "vm/object/realm.hpp"

namespace skein {
namespace {

struct SingleUses : Object {
  struct Mention {
    Ref<Glob> glob;
    Ref<String> file;
    std::uint32_t line;
  };
  std::vector<Mention> mentions;
  std::unordered_set<const Glob*> not_used_again;
  bool is_wanted = false;
};

// Perl or Exporter will read these, if nothing else does. Perl also passes over names that start with an underscore.
bool is_read_by_name(const Glob& glob) {
  const std::string_view name = glob.name->view();
  if (glob.home && glob.home->name->view() == "DB" && name == "args") return true;
  return is_always_in_main(name) || name.ends_with("::") || name.starts_with("EXPORT") || name == "a" || name == "b" ||
         name == "ISA" || name == "VERSION" || name == "DATA" || name.starts_with('_');
}

}  // namespace

void note_first_use(Glob& glob) {
  if (realm().phase != Phase::Start || !warning_enabled(Warning::Once) || is_read_by_name(glob)) return;
  SingleUses& uses = realm().state<SingleUses>();
  uses.mentions.push_back({glob, current_site().file, current_site().line});
  uses.not_used_again.insert(&glob);
}

void note_later_use(const Glob& glob) {
  if (realm().phase == Phase::Start) realm().state<SingleUses>().not_used_again.erase(&glob);
}

void ask_for_single_uses() { realm().state<SingleUses>().is_wanted = true; }

void warn_of_single_uses() {
  SingleUses& uses = realm().state<SingleUses>();
  const auto suspects = std::exchange(uses.not_used_again, {});
  const auto mentions = std::exchange(uses.mentions, {});
  if (!uses.is_wanted && !realm().warn_switch) return;
  for (const auto& [glob, file, line] : mentions) {
    if (!suspects.contains(glob.get()) || glob->code() || glob->imported || glob->body->is_shared()) continue;
    const Value* entry = glob->home ? glob->home->find(*glob->name) : nullptr;
    if (!entry || entry->counted() != glob.get()) continue;  // It has been deleted.
    warn("Name \"" + glob->full_name() + "\" used only once: possible typo at " + file->to_utf8() + " line " +
         std::to_string(line) + ".\n");
  }
}

}  // namespace skein
