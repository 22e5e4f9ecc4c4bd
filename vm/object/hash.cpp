#include "vm/object/hash.hpp"

#include <cstring>
#include <memory>

#include "vm/base/safepoint.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/list.hpp"
#include "vm/object/realm.hpp"
#include "vm/object/side_tables.hpp"

namespace skein {
namespace {

static_assert(sizeof(Hash::Entry) == 24);

[[gnu::always_inline]] inline bool has_key(const Hash::Entry& entry, const String& key, std::uint32_t hash) {
  if (entry.hash != hash) return false;
  const String& stored = *entry.key;
  return &stored == &key ||
         (stored.is_utf8() == key.is_utf8() ? same_bytes(stored.view(), key.view()) : equal(stored.text(), key.text()));
}

}  // namespace

Hash::~Hash() {
  if (!entries_) return;
  std::destroy(entries_ + first_, entries_ + used_);
  heap().free(entries_, allocated_size());
}

std::size_t Hash::block_size(std::size_t capacity) {
  return capacity * (sizeof(Entry) + (capacity > largest_scanned ? 2 * sizeof(Bucket) : 0));
}

// The first entry with the key's hash is nearly always the key's. This much needs no call, and so saves no registers.
std::uint32_t Hash::position_of(const String& key) const {
  if (!key.knows_hash()) return search_for(key);
  const std::uint32_t hash = key.hash();
  std::uint32_t position = 0;
  if (capacity_ <= largest_scanned) {
    for (;; ++position) {
      if (position == used_) return not_found;
      if (entries_[position].hash == hash) break;
    }
  } else {
    const Bucket bucket = buckets()[hash & (2 * capacity_ - 1)];
    if (bucket.position == 0) return not_found;
    position = bucket.position - 1;
  }
  const String* stored = entries_[position].key.get();
  if (stored == &key) return position;
  constexpr std::size_t longest_inline = 16;
  const bool is_same = entries_[position].hash == hash && key.size() <= longest_inline &&
                       stored->is_utf8() == key.is_utf8() && same_bytes(key.view(), stored->view());
  return is_same ? position : search_for(key);
}

[[gnu::noinline]] std::uint32_t Hash::search_for(const String& key) const {
  const std::uint32_t hash = key.hash();
  if (capacity_ <= largest_scanned) {
    for (std::uint32_t position = 0; position < used_; ++position)
      if (has_key(entries_[position], key, hash)) return position;
    return not_found;
  }
  const std::uint32_t mask = 2 * capacity_ - 1;
  for (std::uint32_t at = hash & mask;; at = (at + 1) & mask) {
    const Bucket bucket = buckets()[at];
    if (bucket.position == 0) return not_found;
    if (bucket.hash == hash && has_key(entries_[bucket.position - 1], key, hash)) return bucket.position - 1;
  }
}

Value* Hash::find(std::string_view utf8_key) const { return find(*String::from_utf8(utf8_key)); }

Value* Hash::find_and_hint(String& key, Value& cache) const {
  const std::uint32_t position = position_of(key);
  if (position == not_found) return nullptr;
  cache.overwrite(position);
  // With the op's own copy of the key in place, the next look-up compares pointers.
  if (Ref<String>& stored = entries_[position].key; stored.get() != &key && stored->encoding() == key.encoding())
    stored = key;
  return existing(position);
}

void Hash::index(std::uint32_t position) {
  const std::uint32_t hash = entries_[position].hash, mask = 2 * capacity_ - 1;
  std::uint32_t at = hash & mask;
  // The bucket of a deleted entry is taken over, or adding and deleting one key would make its run ever longer.
  for (const Bucket* all = buckets(); all[at].position != 0; at = (at + 1) & mask)
    if (all[at].hash == hash && !entries_[all[at].position - 1].key) break;
  buckets()[at] = {position + 1, hash};
}

[[gnu::noinline]] void Hash::rebuild(std::size_t capacity) {
  if (capacity >= max_elements) fail("Out of memory during hash extend");
  if (capacity > largest_scanned) capacity = std::bit_ceil(capacity);
  auto* moved = static_cast<Entry*>(heap().allocate(block_size(capacity)));
  std::uint32_t count = 0, each_position = 0;
  for (std::uint32_t position = first_; position < used_; ++position) {
    if (entries_[position].key) new (moved + count++) Entry(std::move(entries_[position]));
    if (position < each_position_) each_position = count;
  }
  if (entries_ && has(LentSlots)) realm().side_tables->keep_block(*this, entries_, allocated_size());
  else if (entries_) heap().free(entries_, allocated_size());
  entries_ = moved;
  used_ = count;
  first_ = 0;
  each_position_ = each_position;
  capacity_ = static_cast<std::uint32_t>(capacity);
  if (capacity <= largest_scanned) return;
  std::memset(buckets(), 0, 2 * capacity * sizeof(Bucket));
  for (std::uint32_t position = 0; position < used_; ++position) index(position);
}

void Hash::reserve(std::size_t size) {
  if (heap().rivals == Heap::Rivals::Threads) size = std::min<std::size_t>(size, smallest_grown_gradually);
  if (size > capacity_) rebuild(size);
}

// No safepoint can come in the middle of an addition, so the last 32nd of them share the work. The first doubles the
// block, which leaves the next index beyond the present one. Half of them then clear that, and the rest fill it.
void Hash::grow_a_little() {
  constexpr std::uint32_t cleared = 256, indexed = 64;
  const std::uint32_t step = used_ - growth_start(), steps_to_clear = capacity_ / 64, mask = 4 * capacity_ - 1;
  if (step == 0) {
    if (capacity_ >= max_elements / 2) fail("Out of memory during hash extend");
    entries_ =
        static_cast<Entry*>(heap().reallocate(entries_, block_size(capacity_), block_size(2 * std::size_t{capacity_})));
  }
  auto* const next = reinterpret_cast<Bucket*>(entries_ + 2 * std::size_t{capacity_});
  charge(indexed);
  if (step < steps_to_clear) return void(std::fill_n(next + std::size_t{step} * cleared, cleared, Bucket{}));
  // The very last entry has yet to be added.
  const std::uint32_t first = (step - steps_to_clear) * indexed, end = std::min(first + indexed, used_);
  for (std::uint32_t position = first; position < end; ++position) {
    if (!entries_[position].key) continue;
    std::uint32_t at = entries_[position].hash & mask;
    while (next[at].position != 0) at = (at + 1) & mask;
    next[at] = {position + 1, entries_[position].hash};
  }
}

[[gnu::noinline]] void Hash::make_room() {
  if (used_ < capacity_) return grow_a_little();
  if (capacity_ >= smallest_grown_gradually && size_ > capacity_ / 2) {
    capacity_ *= 2;
    if (entries_[used_ - 1].key) index(used_ - 1);
    return;
  }
  const auto all = entries();
  const std::size_t kept =
      size_ == used_ ? used_ : std::count_if(all.begin(), all.end(), [](const Entry& entry) { return !!entry.key; });
  rebuild(std::max<std::size_t>(kept * 2, 4));
}

Value& Hash::add(String& key) {
  if (each_position_ != 0 && !has(GrewInEach)) [[unlikely]]
    limit_iteration();
  if (used_ >= growth_start()) make_room();
  const std::uint32_t position = used_++;
  new (entries_ + position) Entry{key, {}, key.hash()};
  if (capacity_ > largest_scanned) index(position);
  ++size_;
  return entries_[position].slot;
}

[[gnu::flatten]] Value& Hash::slot(String& key) {
  const std::uint32_t position = position_of(key);
  if (position == not_found) return add(key);
  if (!entries_[position].exists()) {
    entries_[position].slot.clear();
    ++size_;
  } else if (entries_[position].key->is_utf8() != key.is_utf8()) [[unlikely]] {
    entries_[position].key = key;  // `keys` gives the form that was last stored.
  }
  return entries_[position].slot;
}

Value& Hash::slot(std::string_view utf8_key) { return slot(*String::from_utf8(utf8_key)); }

Value Hash::remove(const String& key) {
  const std::uint32_t position = position_of(key);
  if (position == not_found) return Value::absent();
  Entry& entry = entries_[position];
  size_ -= entry.exists();
  entry.key = nullptr;
  entry.hash = 0;
  while (first_ < used_ && !entries_[first_].key) ++first_;
  return std::exchange(entry.slot, Value::absent());
}

Value Hash::hide(String& key) {
  const bool existed = find(key) != nullptr;
  Value old = std::exchange(slot(key), Value::absent());
  --size_;
  return existed ? old : Value::absent();
}

void Hash::swap_contents(Hash& other) {
  std::swap(entries_, other.entries_);
  for (const auto field : {&Hash::size_, &Hash::used_, &Hash::capacity_, &Hash::first_})
    std::swap(this->*field, other.*field);
  each_position_ = other.each_position_ = 0;
  unset(GrewInEach);
}

bool Hash::drop_first_entry() {
  if (first_ == used_) return false;
  Entry& entry = entries_[first_++];
  size_ -= entry.exists();
  entry = {nullptr, Value::absent(), 0};
  return true;
}

void Hash::clear() {
  constexpr std::size_t few = 64;
  if (!entries_) return;
  // That one can be freed a piece at a time.
  if (size_ > few && heap().rivals == Heap::Rivals::Threads) return swap_contents(*make());
  Entry* old = std::exchange(entries_, nullptr);
  const std::size_t bytes = allocated_size(), used = used_;
  size_ = used_ = capacity_ = first_ = each_position_ = 0;
  unset(GrewInEach);
  std::destroy_n(old, used);
  heap().free(old, bytes);
}

Ref<Hash> Hash::copy() {
  Ref<Hash> twin = make();
  twin->reserve(size_);
  std::uint32_t passed = 0;
  for (const Entry& entry : entries()) {
    if (!entry.exists()) continue;
    twin->slot(*entry.key) = entry.slot;
    passed += &entry < entries_ + own_position();
  }
  twin->own_position() = passed;
  return twin;
}

Hash::Entry* Hash::next_entry() {
  each_position_ = std::max(own_position(), first_);
  if (!has(GrewInEach) || use_up_step())
    while (each_position_ < used_)
      if (Entry& entry = entries_[each_position_++]; entry.exists()) return &entry;
  reset_iterator();
  return nullptr;
}

}  // namespace skein
