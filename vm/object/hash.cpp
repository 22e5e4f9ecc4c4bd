#include "vm/object/hash.hpp"

#include <cstring>
#include <memory>

#include "vm/object/errors.hpp"
#include "vm/object/list.hpp"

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
  std::destroy_n(entries_, used_);
  heap().free(entries_, block_size(capacity_));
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
  if (entries_) heap().free(entries_, block_size(capacity_));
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
  if (size > capacity_) rebuild(size);
}

Value& Hash::add(String& key) {
  if (each_position_ != 0 && !has(GrewInEach)) [[unlikely]]
    limit_iteration();
  if (used_ == capacity_) {
    const auto all = entries();
    const std::size_t kept =
        size_ == used_ ? used_ : std::count_if(all.begin(), all.end(), [](const Entry& entry) { return !!entry.key; });
    rebuild(std::max<std::size_t>(kept * 2, 4));
  }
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

void Hash::clear() {
  if (!entries_) return;
  Entry* old = std::exchange(entries_, nullptr);
  const std::size_t bytes = block_size(capacity_), used = used_;
  size_ = used_ = capacity_ = first_ = each_position_ = 0;
  unset(GrewInEach);
  std::destroy_n(old, used);
  heap().free(old, bytes);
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
