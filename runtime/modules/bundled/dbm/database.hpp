// What the DBM modules share: a file of byte strings behind a tied hash, and the filters of perldbmfilter.
// GNU dbm and Berkeley DB are loaded on first use; the few declarations that they need are in this folder.
#pragma once

#include <array>

#include "vm/exec/binding.hpp"

namespace skein::dbm {

struct Datum {
  char* data;  // Null if there is no such key or value.
  int size;
};

class Database : public Object {
 public:
  // A null string stands for none. The methods that change the file give zero if they worked.
  virtual Ref<String> fetch(Datum key) = 0;
  virtual int store(Datum key, Datum value, int flags) = 0;
  virtual int remove(Datum key) = 0;
  virtual Ref<String> first_key() = 0;
  virtual Ref<String> next_key(Datum last) = 0;
  virtual void close() = 0;  // It may be called again.

  void* file = nullptr;  // Null once it is closed.

  enum Filter : std::uint8_t { FetchKey, StoreKey, FetchValue, StoreValue };
  std::array<Value, 4> filters;
  bool is_filtering = false;
};

// The object for TIEHASH to return: undef, with $! set, if the file did not open.
Value tie_object(const Value& class_name, Ref<Database> database);
// Fails unless the value is such an object, and open.
Ref<Database> database_in(const Value& object);

// What that filter, if there is one, makes of a value.
Value filtered(const Value& object, Database::Filter which, Value value);
// A key as it is to be stored, after its filter.
Ref<String> stored_key(const Value& object, const Value& key);
Datum datum_of(const String& bytes);

// FETCH, STORE, DELETE, FIRSTKEY, NEXTKEY, DESTROY and the filter_ methods.
void define_common_methods(Package& package);

}  // namespace skein::dbm
