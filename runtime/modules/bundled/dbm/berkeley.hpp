// A Berkeley DB file, through the library's version 1.85 interface, which is the one that DB_File shows to Perl.
#pragma once

#include "runtime/modules/bundled/dbm/database.hpp"

namespace skein::dbm {

constexpr const char* berkeley_library = "libdb-5.3.so";

class Berkeley final : public Database {
 public:
  enum class Type : std::uint8_t { Btree, Hash, Recno };
  // As the library numbers them.
  enum Flag : std::uint8_t {
    Cursor = 1,
    First = 3,
    After,
    Before,
    Last,
    Next,
    NoOverwrite,
    Previous,
    SetCursor,
    RecnoSync
  };
  static constexpr unsigned duplicates = 1, fixed_length = 1;

  // A null path is for a database in memory. `settings` has the keys of $DB_HASH, $DB_BTREE or $DB_RECNO.
  Berkeley(const char* path, int flags, int mode, Type file_type, Hash& settings);
  ~Berkeley() override { close(); }

  // Each gives 0 if it worked, 1 if there is no such key (or for NoOverwrite, if there is), and -1 with $! set.
  // The key of a record is the bytes of a 32-bit number, which counts from 1.
  int get(std::string_view key, std::string& value);
  int put(std::string_view key, std::string_view value, unsigned flags);
  int erase(std::string_view key, unsigned flags);
  int step(std::string& key, std::string& value, unsigned flags);
  int sync(unsigned flags);
  int descriptor();

  Ref<String> fetch(Datum key) override;
  int store(Datum key, Datum value, int flags) override;
  int remove(Datum key) override;
  Ref<String> first_key() override { return key_at(First); }
  Ref<String> next_key(Datum /*last*/) override { return key_at(Next); }
  void close() override;

  const Type type;

 private:
  struct Bytes;
  struct Handle;

  template <class Action>
  int in_library(const Action& action);
  void open(const char* path, int flags, int mode, const void* settings);
  Ref<String> key_at(Flag where);
  static Value call_back(Value Berkeley::* function, std::initializer_list<Bytes> arguments);

  bool may_write() const;

  const bool is_read_only_;
  Value compare_, prefix_, hash_;
  bool is_busy_ = false;     // A call is in the library, which may be calling one of those.
  bool is_aborted_ = false;  // One of them has died, and left the library half way.
};

}  // namespace skein::dbm
