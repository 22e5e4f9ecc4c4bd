// The compiled half of GDBM_File: the tied hash, its errors, and the methods for upkeep, tuning and dumps.
#include <cstdlib>
#include <memory>

#include "runtime/modules/bundled/dbm/database.hpp"
#include "runtime/modules/registry.hpp"
#include "runtime/os/system_call.hpp"
#include "vm/base/shared_library.hpp"

namespace skein {
namespace dbm {
namespace {

constexpr const char* gdbm_library = "libgdbm.so.6";
constexpr int item_not_found = 15;

// clang-format off
constexpr std::pair<const char*, int> constants[] = {
    {"READER", 0}, {"WRITER", 1}, {"WRCREAT", 2}, {"NEWDB", 3}, {"OPENMASK", 7}, {"FAST", 16}, {"SYNC", 32},
    {"NOLOCK", 64}, {"NOMMAP", 128}, {"CLOEXEC", 256}, {"BSEXACT", 512}, {"XVERIFY", 2048}, {"PREREAD", 4096},
    {"NUMSYNC", 8192}, {"INSERT", 0}, {"REPLACE", 1}, {"UNKNOWN_UPDATE", 14}, {"ILLEGAL_DATA", 18},
    {"OPT_ILLEGAL", 20}};
// In the order of their numbers.
constexpr const char* error_names[] = {
    "NO_ERROR", "MALLOC_ERROR", "BLOCK_SIZE_ERROR", "FILE_OPEN_ERROR", "FILE_WRITE_ERROR", "FILE_SEEK_ERROR",
    "FILE_READ_ERROR", "BAD_MAGIC_NUMBER", "EMPTY_DATABASE", "CANT_BE_READER", "CANT_BE_WRITER", "READER_CANT_DELETE",
    "READER_CANT_STORE", "READER_CANT_REORGANIZE", "UNKNOWN_ERROR", "ITEM_NOT_FOUND", "REORGANIZE_FAILED",
    "CANNOT_REPLACE", "MALFORMED_DATA", "OPT_ALREADY_SET", "OPT_BADVAL", "BYTE_SWAPPED", "BAD_FILE_OFFSET",
    "BAD_OPEN_FLAGS", "FILE_STAT_ERROR", "FILE_EOF", "NO_DBNAME", "ERR_FILE_OWNER", "ERR_FILE_MODE", "NEED_RECOVERY",
    "BACKUP_FAILED", "DIR_OVERFLOW", "BAD_BUCKET", "BAD_HEADER", "BAD_AVAIL", "BAD_HASH_TABLE", "BAD_DIR_ENTRY",
    "FILE_CLOSE_ERROR", "FILE_SYNC_ERROR", "FILE_TRUNCATE_ERROR", "BUCKET_CACHE_CORRUPTED", "BAD_HASH_ENTRY",
    "ERR_SNAPSHOT_CLONE", "ERR_REALPATH", "ERR_USAGE"};
// clang-format on

template <class Function>
Function* library_function(const char* name) {
  return SharedLibrary{gdbm_library}.function<Function>(name);
}

Value error_value(int code) {
  return dualvar(code, String::make(library_function<const char*(int)>("gdbm_strerror")(code)));
}

class Gdbm final : public Database {
 public:
  Gdbm(const String& path, int flags, int mode) {
    file =
        library_function<void*(const char*, int, int, int, void*)>("gdbm_open")(path.data(), 0, flags, mode, nullptr);
  }
  ~Gdbm() override { close(); }

  Ref<String> fetch(Datum key) override { return taken(fetch_(file, key), "gdbm_fetch"); }
  int store(Datum key, Datum value, int flags) override {
    const int status = store_(file, key, value, flags);
    if (status != 0) fail_in("gdbm_store");
    return status;
  }
  int remove(Datum key) override {
    const int status = remove_(file, key);
    if (status != 0 && last_error(file) != item_not_found) fail_in("gdbm_delete");
    return status;
  }
  Ref<String> first_key() override { return taken(first_key_(file), "gdbm_firstkey"); }
  Ref<String> next_key(Datum last) override { return taken(next_key_(file, last), "gdbm_nextkey"); }
  void close() override {
    if (file) close_(std::exchange(file, nullptr));
  }

  const char* error_text() const { return library_function<const char*(void*)>("gdbm_db_strerror")(file); }
  [[noreturn]] void fail_in(const std::string& function) const { fail(function + " error: " + error_text()); }

  int (*exists)(void*, Datum) = library_function<int(void*, Datum)>("gdbm_exists");
  int (*last_error)(void*) = library_function<int(void*)>("gdbm_last_errno");

 private:
  // The bytes are the caller's to free.
  Ref<String> taken(Datum datum, const char* function) const {
    const std::unique_ptr<char, void (*)(void*)> owner(datum.data, std::free);
    if (!datum.data && last_error(file) != item_not_found) fail_in(function);
    return datum.data ? String::make(std::string_view(datum.data, datum.size)) : nullptr;
  }

  Datum (*fetch_)(void*, Datum) = library_function<Datum(void*, Datum)>("gdbm_fetch");
  int (*store_)(void*, Datum, Datum, int) = library_function<int(void*, Datum, Datum, int)>("gdbm_store");
  int (*remove_)(void*, Datum) = library_function<int(void*, Datum)>("gdbm_delete");
  Datum (*first_key_)(void*) = library_function<Datum(void*)>("gdbm_firstkey");
  Datum (*next_key_)(void*, Datum) = library_function<Datum(void*, Datum)>("gdbm_nextkey");
  int (*close_)(void*) = library_function<int(void*)>("gdbm_close");
};

Ref<Gdbm> gdbm_in(const Value& object) {
  const Ref<Gdbm> gdbm = dynamic_cast<Gdbm*>(database_in(object).get());
  if (!gdbm) fail("db is not of type GDBM_File");
  return gdbm;
}

template <class Result>
Result call_on_file(const Value& object, const char* function) {
  return library_function<Result(void*)>(function)(gdbm_in(object)->file);
}

void define_upkeep(Package& module) {
  module.define("close", [](const Value& object) {
    gdbm_in(object)->close();
    return 0;
  });
  module.define("count", [](const Value& object) {
    unsigned long long count = 0;
    if (library_function<int(void*, unsigned long long*)>("gdbm_count")(gdbm_in(object)->file, &count) != 0)
      gdbm_in(object)->fail_in("gdbm_count");
    return count;
  });
  module.define("sync", [](const Value& object) { return call_on_file<int>(object, "gdbm_sync"); });
  module.define("reorganize", [](const Value& object) { return call_on_file<int>(object, "gdbm_reorganize"); });
  module.define("needs_recovery", [](const Value& object) { return call_on_file<int>(object, "gdbm_needs_recovery"); });
  module.define("errno", [](const Value& object) { return error_value(call_on_file<int>(object, "gdbm_last_errno")); });
  module.define("syserrno", [](const Value& object) { return call_on_file<int>(object, "gdbm_last_syserr"); });
  module.define("strerror", [](const Value& object) { return gdbm_in(object)->error_text(); });
  module.define("clear_error", [](const Value& object) { call_on_file<void>(object, "gdbm_clear_error"); });
  module.define("gdbm_check_syserr", [](int code) { return library_function<int(int)>("gdbm_check_syserr")(code); });
}

// gdbm_setopt's requests. Zero where there is none.
struct Setting {
  const char* method;
  int get, set;
  enum class Type : std::uint8_t { Int, Size } type = Type::Int;
};
constexpr Setting settings[] = {
    {"flags", 8, 0},     {"mmap", 9, 0},      {"cache_size", 10, 1, Setting::Type::Size}, {"sync_mode", 11, 3},
    {"centfree", 12, 4}, {"coalesce", 13, 5}, {"mmapsize", 14, 6, Setting::Type::Size},   {"block_size", 16, 0},
};
constexpr int name_request = 15;

// Gives what the library has left in the operand.
template <class Operand>
Operand request(const Value& object, int number, Operand operand = {}) {
  const Ref<Gdbm> gdbm = gdbm_in(object);
  if (library_function<int(void*, int, void*, int)>("gdbm_setopt")(gdbm->file, number, &operand, sizeof operand) != 0)
    gdbm->fail_in("gdbm_setopt");
  return operand;
}

// The sub's data is its place in the table.
void access_setting(Call& call) {
  const Setting& setting = settings[call.data().as_int()];
  const bool is_size = setting.type == Setting::Type::Size;
  if (call.size() < 2)
    return call.give(is_size ? Value(request<std::size_t>(call[0], setting.get))
                             : Value(request<int>(call[0], setting.get)));
  if (!setting.set) fail(call.code.full_name() + ": too many arguments");
  if (is_size) request<std::size_t>(call[0], setting.set, to_uint(call[1]));
  else request<int>(call[0], setting.set, static_cast<int>(to_int(call[1])));
  call.give(call[1]);
}

// Nothing if it is not among the pairs.
std::optional<Value> option(Values pairs, std::string_view name) {
  for (std::size_t index = 0; index + 1 < pairs.size(); index += 2)
    if (to_utf8(pairs[index]) == name) return pairs[index + 1];
  return std::nullopt;
}

Ref<String> path_of_dump(const Value& name, const std::string& method) {
  const Ref<String> path = to_path(name, method);
  if (!path) fail("GDBM_File::" + method + ": bad file name");
  return path;
}

void dump(const Value& object, const Value& name, Values options) {
  constexpr int binary = 0, ascii = 1, must_be_new = 2, may_overwrite = 3;
  const Ref<String> path = path_of_dump(name, "dump");
  const int format = truth(option(options, "binary").value_or(false)) ? binary : ascii;
  const int flags = truth(option(options, "overwrite").value_or(false)) ? may_overwrite : must_be_new;
  const auto mode = static_cast<int>(to_int(option(options, "mode").value_or(0666)));
  const Ref<Gdbm> gdbm = gdbm_in(object);
  if (library_function<int(void*, const char*, int, int, int)>("gdbm_dump")(gdbm->file, path->data(), format, flags,
                                                                            mode))
    gdbm->fail_in("dump");
}

void load_dump(const Value& object, const Value& name, Values options) {
  constexpr int ignore_mode = 1, ignore_owner = 2, wrong_owner = 27, wrong_mode = 28;
  const Ref<String> path = path_of_dump(name, "load");
  const bool replaces = truth(option(options, "replace").value_or(false));
  const bool is_strict = truth(option(options, "strict_errors").value_or(false));
  const int ignored = (truth(option(options, "restore_mode").value_or(true)) ? 0 : ignore_mode) |
                      (truth(option(options, "restore_owner").value_or(true)) ? 0 : ignore_owner);
  const Ref<Gdbm> gdbm = gdbm_in(object);
  unsigned long line = 0;
  if (!library_function<int(void**, const char*, int, int, unsigned long*)>("gdbm_load")(&gdbm->file, path->data(),
                                                                                         replaces, ignored, &line))
    return;
  const int error = *library_function<int*()>("gdbm_errno_location")();
  if (is_strict || (error != wrong_owner && error != wrong_mode))
    fail(path->to_utf8() + (line ? ":" + std::to_string(line) : "") +
         ": database load error: " + to_utf8(error_value(error)));
}

void define_tuning(Package& module) {
  for (std::size_t index = 0; index < std::size(settings); ++index)
    module.define_native(settings[index].method, access_setting, Native::Arguments::Copied, index);
  module.define("dbname", [](const Value& object) {
    const std::unique_ptr<char, void (*)(void*)> name(request<char*>(object, name_request), std::free);
    return String::make(name.get());
  });
  module.define("convert", [](const Value& object, int format) {
    return library_function<int(void*, int)>("gdbm_convert")(gdbm_in(object)->file, format);
  });
  module.define("dump", [](const Value& object, const Value& name, Values options) { dump(object, name, options); });
  module.define("load",
                [](const Value& object, const Value& name, Values options) { load_dump(object, name, options); });
}

}  // namespace
}  // namespace dbm

void boot_gdbm_file() {
  using namespace dbm;
  const SharedLibrary installed{gdbm_library};
  Package module("GDBM_File");
  for (const auto& [name, number] : constants) module.constant(std::string("GDBM_") + name, number);
  for (std::size_t code = 0; code < std::size(error_names); ++code)
    module.constant(std::string("GDBM_") + error_names[code], code);
  define_special(
      "GDBM_File::gdbm_errno", [] { return error_value(*library_function<int*()>("gdbm_errno_location")()); },
      [](const Value& code) { *library_function<int*()>("gdbm_errno_location")() = static_cast<int>(to_int(code)); });
  define_common_methods(module);
  define_upkeep(module);
  define_tuning(module);
  module.define("TIEHASH", [](const Value& class_name, const Value& name, int flags, int mode) {
    const Ref<String> path = to_path(name, "tie");
    return path ? tie_object(class_name, make<Gdbm>(*path, flags, mode)) : Value();
  });
  module.define("EXISTS", [](const Value& object, const Value& key) {
    const Ref<String> name = stored_key(object, key);
    const Ref<Gdbm> gdbm = gdbm_in(object);
    return gdbm->exists(gdbm->file, datum_of(*name));
  });
}

}  // namespace skein
