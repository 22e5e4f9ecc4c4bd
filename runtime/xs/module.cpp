#include "runtime/xs/module.hpp"

#include <map>

#include "runtime/xs/activation.hpp"

namespace skein::xs {
namespace {

// An annex outlives its referent, and so serves as a weak reference.
struct OwnCursors : Object {
  std::map<const void**, Ref<Annex>> targets;
};

}  // namespace

void Module::note_cursors(const Activation& activation) {
  if (!activation.invocant || last_thread != heap().running_thread ||
      (last_noted && last_noted->owner == activation.invocant.get()))
    return;
  for (std::size_t index = 0; index < context.size(); ++index) {
    if (!cursors[index] || context[index] != activation.invocant.get()) continue;
    Ref<Annex>& target = thread_state().own<OwnCursors>().targets[&context[index]];
    last_noted = target = annex_of(*activation.invocant);
  }
}

void Module::restore_cursors() {
  if (std::exchange(last_thread, heap().running_thread) == heap().running_thread) return;
  last_noted = nullptr;
  const auto& targets = thread_state().own<OwnCursors>().targets;
  for (const void*& word : context)
    if (const auto found = targets.find(&word); found != targets.end() && found->second->owner)
      word = found->second->owner;
}

}  // namespace skein::xs
