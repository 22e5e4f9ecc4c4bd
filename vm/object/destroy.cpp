// What happens when a count reaches zero. An object that may have a DESTROY method is kept whole and queued for its
// thread, and the run loop is diverted so that the method runs before the next op. Anything else is freed here,
// but for what is left of a large structure, which is queued too and freed with safepoints.
#include "vm/object/array.hpp"
#include "vm/object/class.hpp"
#include "vm/object/code.hpp"
#include "vm/object/io.hpp"
#include "vm/object/realm.hpp"
#include "vm/object/side_tables.hpp"

namespace skein {
namespace {

constexpr unsigned deepest_recursion = 64;

template <class T>
void free_referent(Counted* cell, Kind kind) {
  Stash* package = static_cast<T*>(cell)->blessed_into;
  static_cast<T*>(cell)->~T();
  heap().free_referent(kind, cell);
  if (package) release(package);
}

void free_cell(Counted* cell) {
  switch (cell->kind) {
    case Kind::Scalar: return free_referent<Scalar>(cell, Kind::Scalar);
    case Kind::Array: return free_referent<Array>(cell, Kind::Array);
    case Kind::Hash:
      if (cell->flags & Referent::IsStash) return static_cast<Stash*>(cell)->discard_contents();
      return free_referent<Hash>(cell, Kind::Hash);
    case Kind::Code: return free_referent<Code>(cell, Kind::Code);
    case Kind::Glob: return free_referent<Glob>(cell, Kind::Glob);
    case Kind::Io: return free_referent<Io>(cell, Kind::Io);
    case Kind::ClassObject: return free_referent<ClassObject>(cell, Kind::ClassObject);
    case Kind::GlobBody: static_cast<GlobBody*>(cell)->~GlobBody(); return heap().free(cell, sizeof(GlobBody));
    default: return static_cast<Object*>(cell)->dispose();
  }
}

bool queue_for_destructor(Referent& referent) {
  ++heap().destroy_depth;  // The heap must not refuse this.
  realm().queue_destructor(referent);
  --heap().destroy_depth;
  return false;
}

void drop_extension(Referent& referent) {
  auto& extensions = realm().side_tables->extensions;
  const auto found = extensions.find(&referent);
  const Ref<Extension> extension = std::move(found->second);
  extensions.erase(found);
  extension->owner = nullptr;
  realm().side_tables->recent_extension(referent) = nullptr;
  referent.unset(Referent::Extended);
}

// False if the referent lives on, to wait for its destructor.
[[gnu::noinline]] bool prepare_to_free(Referent& referent) {
  if (referent.blessed_into && !referent.has(Referent::Destroyed) &&
      !referent.blessed_into->is_known_to_lack_destructor())
    return queue_for_destructor(referent);
  if (referent.has(Referent::Weak)) drop_weak_reference(static_cast<Scalar&>(referent));
  if (referent.has(Referent::HasWeakRefs)) {
    referent.unset(Referent::HasWeakRefs);
    ++heap().destroy_depth;  // Nor what a hook needs.
    notify_watchers(referent);
    --heap().destroy_depth;
  }
  if (referent.has(Referent::Extended) && extension_of(referent).needs_finalizing())
    return queue_for_destructor(referent);
  if (referent.has(Referent::Magical) && referent.kind != Kind::Scalar) realm().side_tables->take_magic(referent);
  if (referent.has(Referent::Extended)) {
    ++heap().destroy_depth;  // What it holds may be a long chain.
    drop_extension(referent);
    --heap().destroy_depth;
  }
  if (referent.has(Referent::Watched) && referent.kind == Kind::Array) forget_parents(static_cast<Array&>(referent));
  return true;
}

template <class Container>
void queue_contents_if_too_many(Container& container, Heap& memory) {
  if (container.size() == 0 || (memory.destroyed_elements += container.size() + 4) <= long_list) return;
  ++memory.destroy_depth;  // The heap must not refuse this.
  {
    const Ref<Container> rest = Container::make();
    rest->swap_contents(container);
    realm().queue_destructor(*rest);
  }
  --memory.destroy_depth;
}

[[gnu::noinline]] void limit_work(Counted* cell, Heap& memory) {
  if (memory.destroy_depth == 0) memory.destroyed_elements = 0;
  if (cell->kind == Kind::Array) queue_contents_if_too_many(static_cast<Array&>(*cell), memory);
  else if (cell->kind == Kind::Hash && !(cell->flags & Referent::IsStash))
    queue_contents_if_too_many(static_cast<Hash&>(*cell), memory);
}

[[gnu::noinline, gnu::flatten]] void destroy_holder(Counted* cell, Heap& memory) noexcept {
  if (cell->kind <= last_referent_kind) {
    auto& referent = static_cast<Referent&>(*cell);
    const bool is_special = referent.has(~(Referent::Pinned | Referent::LentSlots)) ||
                            (referent.blessed_into && !referent.blessed_into->is_known_to_lack_destructor());
    if (is_special && !prepare_to_free(referent)) return;
  }
  if (memory.rivals == Heap::Rivals::Threads) [[unlikely]]
    limit_work(cell, memory);
  if (memory.destroy_depth >= deepest_recursion) {
    memory.postponed = new (memory.allocate(sizeof(Heap::Postponed))) Heap::Postponed{cell, memory.postponed};
    return;
  }
  const unsigned depth = memory.destroy_depth++;
  free_cell(cell);
  while (depth == 0 && memory.postponed) {
    const Heap::Postponed first = *memory.postponed;
    memory.free(std::exchange(memory.postponed, first.next), sizeof first);
    free_cell(first.cell);
  }
  memory.destroy_depth = depth;
}

}  // namespace

// Most cells are strings, or boxes that hold a string or a number.
void destroy(Counted* cell) noexcept {
  Heap& memory = heap();
  if (cell->kind == Kind::String) return memory.free(cell, static_cast<String*>(cell)->allocated_size());
  if (memory.is_tearing_down()) return;
  const auto* box = cell->kind == Kind::Scalar ? static_cast<Scalar*>(cell) : nullptr;
  if (!box || box->has(~Referent::Pinned) || box->blessed_into) return destroy_holder(cell, memory);
  if (box->value.is_counted()) {
    if (!box->value.is_string()) return destroy_holder(cell, memory);
    if (String& text = box->value.as_string(); --text.refs == 0) memory.free(&text, text.allocated_size());
  }
  memory.free_referent(Kind::Scalar, cell);
}

}  // namespace skein
