// The compiled half of DB_File: a tied hash, a tied array of the records of a text file, and the library's own methods.
#include <fcntl.h>

#include <cstdio>
#include <cstring>
#include <limits>

#include "runtime/modules/bundled/dbm/berkeley.hpp"
#include "runtime/modules/registry.hpp"
#include "runtime/os/system_call.hpp"
#include "vm/base/shared_library.hpp"
#include "vm/object/containers.hpp"

namespace skein {
namespace dbm {
namespace {

using RecordNumber = std::uint32_t;

// clang-format off
constexpr std::pair<std::string_view, unsigned> constants[] = {
    {"R_CURSOR", Berkeley::Cursor}, {"R_FIRST", Berkeley::First}, {"R_IAFTER", Berkeley::After},
    {"R_IBEFORE", Berkeley::Before}, {"R_LAST", Berkeley::Last}, {"R_NEXT", Berkeley::Next},
    {"R_NOOVERWRITE", Berkeley::NoOverwrite}, {"R_PREV", Berkeley::Previous}, {"R_SETCURSOR", Berkeley::SetCursor},
    {"R_RECNOSYNC", 0}, {"R_DUP", Berkeley::duplicates}, {"R_FIXEDLEN", Berkeley::fixed_length}};
// clang-format on

std::string record_key(std::int64_t index) {
  const auto number = static_cast<RecordNumber>(index + 1);
  return {reinterpret_cast<const char*>(&number), sizeof number};
}

std::int64_t index_in(const std::string& key) {
  RecordNumber number = 0;
  std::memcpy(&number, key.data(), std::min(sizeof number, key.size()));
  return std::int64_t{number} - 1;
}

// A tied object, and the ways between Perl's keys and values and the library's.
class Tied {
 public:
  explicit Tied(const Value& object) : object_(object) {}

  // It is looked for each time, since a filter may have closed it.
  Ref<Berkeley> operator->() const {
    const Ref<Berkeley> database = dynamic_cast<Berkeley*>(database_in(object_).get());
    if (!database) fail("db is not of type DB_File");
    return database;
  }

  std::int64_t length() const {
    std::string key, value;
    return (*this)->step(key, value, Berkeley::Last) == 0 ? index_in(key) + 1 : 0;
  }

  std::string stored_key(const Value& key) const {
    const Value name = filtered(object_, Database::StoreKey, key);
    if (!has_records()) return bytes_of(name);
    const std::int64_t given = name.is_defined() ? to_int(name) : 0, index = given < 0 ? given + length() : given;
    if (index < 0) fail("Modification of non-creatable array value attempted, subscript " + std::to_string(given));
    if (index >= std::numeric_limits<RecordNumber>::max())
      fail("Record number " + std::to_string(given) + " is too large");
    return record_key(index);
  }
  std::string stored_value(const Value& value) const {
    return bytes_of(filtered(object_, Database::StoreValue, value));
  }
  Value fetched_key(const std::string& key) const {
    return filtered(object_, Database::FetchKey, has_records() ? Value(index_in(key)) : Value(key));
  }
  Value fetched_value(const std::string& value) const { return filtered(object_, Database::FetchValue, value); }

 private:
  bool has_records() const { return (*this)->type == Berkeley::Type::Recno; }
  static std::string bytes_of(const Value& value) {
    return std::string(value.is_defined() ? to_bytes(value)->view() : "");
  }

  const Value object_;
};

Berkeley::Type type_from(const Value& info, bool is_hash) {
  const std::string_view name = info.blessed() ? info.blessed()->name->view() : "";
  if (!info.is(Tag::HashRef)) fail("type parameter is not a reference");
  if (name == "DB_File::RECNOINFO") {
    if (is_hash) fail("DB_File can only tie an array to a DB_RECNO database");
    return Berkeley::Type::Recno;
  }
  if (name != "DB_File::HASHINFO" && name != "DB_File::BTREEINFO")
    fail("type is not of type DB_File::HASHINFO, DB_File::BTREEINFO or DB_File::RECNOINFO");
  const bool is_tree = name == "DB_File::BTREEINFO";
  if (!is_hash)
    fail(std::string("DB_File can only tie an associative array to a DB_") + (is_tree ? "BTREE" : "HASH") +
         " database");
  return is_tree ? Berkeley::Type::Btree : Berkeley::Type::Hash;
}

// The arguments are whether it is a hash, the class, and optionally the file, its flags, its mode and the settings.
void tie(Call& call) {
  const Ref<String> path = call[2].is_defined() ? to_path(call[2], "tie") : nullptr;
  if (call[2].is_defined() && !path) return call.give({});
  const bool has_info = call.size() > 5;
  const Berkeley::Type type = has_info ? type_from(call[5], truth(call[0])) : Berkeley::Type::Hash;
  const Value settings = has_info ? fetch(call[5].as<Hash>(), "GOT") : Value::reference(*Hash::make());
  if (!settings.is(Tag::HashRef)) fail("DB_File's settings have been damaged");
  const int flags = call.size() > 3 ? static_cast<int>(to_int(call[3])) : O_CREAT | O_RDWR;
  const int mode = call.size() > 4 ? static_cast<int>(to_int(call[4])) : 0666;
  call.give(tie_object(call[1], make<Berkeley>(path ? path->data() : nullptr, flags, mode, type, settings.as<Hash>())));
}

int put(const Tied& tied, const Value& key, const Value& value, unsigned flags) {
  const std::string name = tied.stored_key(key), contents = tied.stored_value(value);
  return tied->put(name, contents, flags);
}

int erase(const Tied& tied, const Value& key, unsigned flags) {
  const std::string name = tied.stored_key(key);
  return tied->erase(name, flags);
}

int get(const Tied& tied, const Value& key, std::string& value) {
  const std::string name = tied.stored_key(key);
  return tied->get(name, value);
}

Value key_at(const Tied& tied, Berkeley::Flag where) {
  std::string key, value;
  return tied->step(key, value, where) == 0 ? tied.fetched_key(key) : Value();
}

Value take_record(const Tied& tied, Berkeley::Flag where) {
  std::string key, value;
  if (tied->step(key, value, where) != 0 || tied->erase(key, 0) != 0) return {};
  return tied.fetched_value(value);
}

// Gives the status of the last that was tried.
int insert_records(const Tied& tied, std::int64_t index, Values values) {
  for (const Value& value : values) {
    const std::string contents = tied.stored_value(value);
    const std::string key = record_key(index);
    if (const int status = tied->put(key, contents, index++ < tied.length() ? Berkeley::Before : 0)) return status;
  }
  return 0;
}

// They differ from those of other DBM modules in that a key may be the number of a record.
void define_tie_methods(Package& module) {
  module.define_native("DoTie_", tie);
  module.define("FETCH", [](const Value& object, const Value& key) {
    std::string value;
    return get(Tied(object), key, value) == 0 ? Tied(object).fetched_value(value) : Value();
  });
  module.define("EXISTS", [](const Value& object, const Value& key) {
    std::string value;
    return get(Tied(object), key, value) == 0 ? 1 : 0;
  });
  module.define("DELETE", [](const Value& object, const Value& key) { return erase(Tied(object), key, 0); });
  module.define("FIRSTKEY", [](const Value& object) { return key_at(Tied(object), Berkeley::First); });
  module.define("NEXTKEY",
                [](const Value& object, const Value& /*last*/) { return key_at(Tied(object), Berkeley::Next); });
}

void define_array_methods(Package& module) {
  for (const char* name : {"length", "FETCHSIZE"})
    module.define(name, [](const Value& object) { return Tied(object).length(); });
  for (const char* name : {"pop", "POP"})
    module.define(name, [](const Value& object) { return take_record(Tied(object), Berkeley::Last); });
  for (const char* name : {"shift", "SHIFT"})
    module.define(name, [](const Value& object) { return take_record(Tied(object), Berkeley::First); });
  for (const char* name : {"push", "PUSH"})
    module.define(name, [](const Value& object, Values values) {
      return insert_records(Tied(object), Tied(object).length(), values);
    });
  for (const char* name : {"unshift", "UNSHIFT"})
    module.define(name, [](const Value& object, Values values) { return insert_records(Tied(object), 0, values); });
}

void define_library_methods(Package& module) {
  module.define("get", [](const Value& object, const Value& key, Scalar& value, std::optional<unsigned> /*flags*/) {
    std::string found;
    const int status = get(Tied(object), key, found);
    if (status == 0) value.set(Tied(object).fetched_value(found));
    return status;
  });
  for (const char* name : {"put", "STORE"})
    module.define(name, [](const Value& object, const Value& key, const Value& value, std::optional<unsigned> flags) {
      return put(Tied(object), key, value, flags.value_or(0));
    });
  module.define("del", [](const Value& object, const Value& key, std::optional<unsigned> flags) {
    return erase(Tied(object), key, flags.value_or(0));
  });
  module.define("seq", [](const Value& object, Scalar& key, Scalar& value, unsigned flags) {
    const Tied tied(object);
    std::string name = flags == Berkeley::Cursor ? tied.stored_key(key.get()) : "", found;
    const int status = tied->step(name, found, flags);
    if (status != 0) return status;
    key.set(tied.fetched_key(name));
    value.set(tied.fetched_value(found));
    return status;
  });
  module.define(
      "sync", [](const Value& object, std::optional<unsigned> flags) { return Tied(object)->sync(flags.value_or(0)); });
  module.define("fd", [](const Value& object) { return Tied(object)->descriptor(); });
}

void publish_version() {
  int major = 0, minor = 0, patch = 0;
  SharedLibrary{berkeley_library}.function<const char*(int*, int*, int*)>("db_version")(&major, &minor, &patch);
  char precise[40];
  std::snprintf(precise, sizeof precise, "%d.%03d%03d", major, minor, patch);
  machine().glob("DB_File::db_version").scalar().set(std::to_string(major) + "." + std::to_string(minor));
  machine().glob("DB_File::db_ver").scalar().set(static_cast<const char*>(precise));
  machine().glob("DB_File::db_185_compat").scalar().set(0);
}

}  // namespace
}  // namespace dbm

void boot_db_file() {
  using namespace dbm;
  publish_version();
  Package module("DB_File");
  define_common_methods(module);
  define_tie_methods(module);
  define_array_methods(module);
  define_library_methods(module);
  module.define("constant", [](const Value& name) -> List {
    for (const auto& [known, value] : constants)
      if (known == to_utf8(name)) return {Value(), value};
    return {to_utf8(name) + " is not a valid DB_File macro"};
  });
}

}  // namespace skein
