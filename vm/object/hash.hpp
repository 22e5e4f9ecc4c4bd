// Perl hashes, in insertion order. Entries sit in one dense block; a small hash is searched by scanning it, a larger
// one through an open-addressed index. A deleted entry stays as a hole until the block is next rebuilt.
// The methods here work on that block alone. Code that may meet a tied or locked hash uses containers.hpp.
#pragma once

#include "vm/object/scalar.hpp"

namespace skein {

class Hash : public Referent {
 public:
  struct Entry {
    Ref<String> key;  // Null in a hole.
    // Absent in a hole, and in a hidden entry: one that keeps its place but does not exist.
    [[no_unique_address]] Value slot;
    std::uint32_t hash;  // The key's, in the slot's padding; zero in a hole.

    bool exists() const { return !slot.is(Tag::Absent); }
  };
  static constexpr std::uint32_t not_found = ~std::uint32_t{0};

  static Ref<Hash> make() { return Ref<Hash>::adopt(new (heap().allocate_referent(Kind::Hash)) Hash); }
  ~Hash();

  std::size_t size() const { return size_; }
  // With the holes: skip those for which exists() is false. Entries move when a key is added.
  std::span<Entry> entries() const { return {entries_ + first_, entries_ + used_}; }
  std::size_t first_position() const { return first_; }  // In the block, of the first of those.

  // A key's slot, or null. It may be boxed.
  Value* find(const String& key) const { return existing(position_of(key)); }
  Value* find(std::string_view utf8_key) const;
  // For a constant key: the Int in `cache` is where it was last time, in this hash or in one of the same shape.
  [[gnu::always_inline]] Value* find(String& key, Value& cache) const {
    const auto hint = static_cast<std::uint32_t>(cache.as_uint());
    if (hint < used_ && entries_[hint].key.get() == &key && entries_[hint].exists()) [[likely]]
      return &entries_[hint].slot;
    return find_and_hint(key, cache);
  }
  // A key's slot, added as undef if need be.
  Value& slot(String& key);
  Value& slot(std::string_view utf8_key);
  // Gives the slot that was removed, or Absent.
  Value remove(const String& key);
  // The same, but leaves a hidden entry.
  Value hide(String& key);
  bool has_entry(const String& key) const { return position_of(key) != not_found; }  // Hidden ones count.

  Ref<Hash> copy();  // With the same slots, and the iterator where it is.
  void reserve(std::size_t size);
  void clear();
  void swap_contents(Hash& other);
  bool drop_first_entry();  // False if there is none.

  // The iterator of `each`. Null at the end, which also starts it again.
  Entry* next_entry();
  void reset_iterator() {
    own_position() = 0;
    unset(GrewInEach);
  }
  // For magical hashes, which need only know whether an iteration has begun.
  bool begin_iteration() { return std::exchange(own_position(), 1) == 0; }

 protected:
  Hash() : Referent(Kind::Hash) {}

 private:
  friend struct FieldOffsets;
  struct Bucket {
    std::uint32_t position;  // Of the entry, plus one; zero while the bucket is empty.
    std::uint32_t hash;
  };
  static constexpr std::uint32_t largest_scanned = 8;

  static constexpr std::uint32_t smallest_grown_gradually = 32768;

  static std::size_t block_size(std::size_t capacity);
  // How many entries are used before a very large hash begins to grow; for any other, its capacity.
  std::uint32_t growth_start() const { return capacity_ - (capacity_ & ~(smallest_grown_gradually - 1)) / 32; }
  std::size_t allocated_size() const { return block_size(std::size_t{capacity_} << (used_ > growth_start())); }
  void make_room();
  void grow_a_little();
  Bucket* buckets() const { return reinterpret_cast<Bucket*>(entries_ + capacity_); }
  Value* existing(std::uint32_t position) const {
    return position != not_found && entries_[position].exists() ? &entries_[position].slot : nullptr;
  }
  std::uint32_t position_of(const String& key) const;
  std::uint32_t search_for(const String& key) const;
  Value& add(String& key);
  Value* find_and_hint(String& key, Value& cache) const;
  std::uint32_t& own_position() {
    if (each_owner_ != heap().running_thread) take_over_iterator();
    return each_position_;
  }
  void take_over_iterator();
  void limit_iteration();
  bool use_up_step();
  void index(std::uint32_t position);
  void rebuild(std::size_t capacity);

  Entry* entries_ = nullptr;    // In a large hash, 2 * capacity_ buckets follow them.
  std::uint32_t size_ = 0;      // Entries that exist.
  std::uint32_t used_ = 0;      // Entries, holes included.
  std::uint32_t capacity_ = 0;  // A power of two in a large hash.
  std::uint32_t first_ = 0;     // Only holes come before it.
  std::uint32_t each_position_ = 0;
  std::uint32_t each_owner_ = 1;  // The thread whose position that is.
};

}  // namespace skein
