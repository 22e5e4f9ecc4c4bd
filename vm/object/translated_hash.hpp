// Magic for a hash that only changes its keys on the way in. Unlike a tied hash it has real elements, which can be
// aliased and weakened.
#pragma once

#include "vm/object/containers.hpp"

namespace skein {

class TranslatedHash : public HashMagic {
 public:
  enum class Use : std::uint8_t { Find, Create };
  virtual Value translate(const Value& key, Use use) = 0;

  Value fetch(const Value& key) override { return skein::fetch(*storage, translate(key, Use::Find)); }
  bool exists(const Value& key) override { return skein::exists(*storage, translate(key, Use::Find)); }
  void store(const Value& key, const Value& value) override {
    skein::store(*storage, translate(key, Use::Create), value);
  }
  Value remove(const Value& key) override { return skein::remove(*storage, translate(key, Use::Find)); }
  void clear() override { storage->clear(); }
  Value scalar() override { return storage->size(); }
  Value first_key() override {
    storage->reset_iterator();
    return skein::next_key(*storage);
  }
  Value next_key(const Value& /*last*/) override { return skein::next_key(*storage); }

  const Ref<Hash> storage = Hash::make();
  HashMagic* tie = nullptr;  // If the hash has been tied: what holds its entries instead, under the translated keys.
};

inline TranslatedHash* translation_of(const Hash& hash) { return dynamic_cast<TranslatedHash*>(magic_of(hash)); }

}  // namespace skein
