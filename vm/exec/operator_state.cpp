// An entry goes when its thread ends or when what it belongs to is freed, whichever is first.
#include "vm/exec/operator_state.hpp"

#include <unordered_map>
#include <unordered_set>

#include "vm/exec/machine.hpp"
#include "vm/object/side_tables.hpp"

namespace skein {
namespace {

struct ThreadEntries;

struct Entries : FreeHook {
  using ByThread = std::unordered_map<ThreadEntries*, Ref<Scalar>>;

  Scalar& of_running_thread(Referent& owner);
  void clear(const Referent& owner);
  void freed(Referent& owner) override {
    clear(owner);
    by_owner.erase(&owner);
  }

  std::unordered_map<const Referent*, ByThread> by_owner;
};

struct ThreadEntries : Object {
  void dispose() override {
    if (!heap().is_tearing_down())
      for (const Referent* owner : owners) machine().state<Entries>().by_owner[owner].erase(this);
    delete this;
  }

  std::unordered_set<const Referent*> owners;
};

Scalar& Entries::of_running_thread(Referent& owner) {
  auto& thread = thread_state().own<ThreadEntries>();
  const auto [versions, is_new] = by_owner.try_emplace(&owner);
  if (is_new) on_free(owner, this);
  Ref<Scalar>& version = versions->second[&thread];
  if (!version) {
    version = Scalar::make();
    thread.owners.insert(&owner);
  }
  return *version;
}

void Entries::clear(const Referent& owner) {
  const auto versions = by_owner.find(&owner);
  if (versions == by_owner.end()) return;
  for (const auto& [thread, version] : std::exchange(versions->second, {})) thread->owners.erase(&owner);
}

}  // namespace

Scalar& operator_state(Scalar& shared) {
  return thread_state().is_spawned ? machine().state<Entries>().of_running_thread(shared) : shared;
}

std::uint32_t each_position(Array& array) {
  if (!thread_state().is_spawned) return array.each_position;
  const Value& position = machine().state<Entries>().of_running_thread(array).value;
  return position.is_int() ? static_cast<std::uint32_t>(position.as_int()) : 0;
}

void set_each_position(Array& array, std::uint32_t position) {
  if (!thread_state().is_spawned) array.each_position = position;
  else if (position > 0 || array.has(Referent::HasWeakRefs))
    machine().state<Entries>().of_running_thread(array).set(position);
}

void reset_each_in_all_threads(Array& array) {
  array.each_position = 0;
  if (array.has(Referent::HasWeakRefs) && !heap().is_tearing_down()) machine().state<Entries>().clear(array);
}

}  // namespace skein
