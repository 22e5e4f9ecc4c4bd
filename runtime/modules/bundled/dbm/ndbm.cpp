// The compiled halves of NDBM_File, which is what AnyDBM_File and dbmopen choose, and of ODBM_File, whose files are the
// same.
#include "runtime/modules/bundled/dbm/database.hpp"
#include "runtime/modules/registry.hpp"
#include "runtime/os/system_call.hpp"
#include "vm/base/shared_library.hpp"

namespace skein {
namespace dbm {
namespace {

constexpr const char* ndbm_library = "libgdbm_compat.so.4";

class Ndbm final : public Database {
 public:
  Ndbm(const String& path, int flags, int mode) {
    file = library.function<void*(const char*, int, int)>("dbm_open")(path.data(), flags, mode);
  }
  ~Ndbm() override { close(); }

  Ref<String> fetch(Datum key) override { return copied(fetch_(file, key)); }
  int store(Datum key, Datum value, int flags) override {
    const int status = store_(file, key, value, flags);
    if (status < 0 && errno == EPERM) fail("No write permission to ndbm file");
    if (status != 0)
      fail("ndbm store returned " + std::to_string(status) + ", errno " + std::to_string(errno) + ", key \"" +
           copied(key)->to_utf8() + '"');
    return status;
  }
  int remove(Datum key) override { return remove_(file, key); }
  Ref<String> first_key() override { return copied(first_key_(file)); }
  Ref<String> next_key(Datum /*last*/) override { return copied(next_key_(file)); }
  void close() override {
    if (file) close_(std::exchange(file, nullptr));
  }

  const SharedLibrary library{ndbm_library};

 private:
  // The bytes are the library's.
  static Ref<String> copied(Datum datum) {
    return datum.data ? String::make(std::string_view(datum.data, datum.size)) : nullptr;
  }

  Datum (*fetch_)(void*, Datum) = library.function<Datum(void*, Datum)>("dbm_fetch");
  int (*store_)(void*, Datum, Datum, int) = library.function<int(void*, Datum, Datum, int)>("dbm_store");
  int (*remove_)(void*, Datum) = library.function<int(void*, Datum)>("dbm_delete");
  Datum (*first_key_)(void*) = library.function<Datum(void*)>("dbm_firstkey");
  Datum (*next_key_)(void*) = library.function<Datum(void*)>("dbm_nextkey");
  void (*close_)(void*) = library.function<void(void*)>("dbm_close");
};

template <class Result>
Result call_on_file(const Value& object, const char* function) {
  const Ref<Database> database = database_in(object);
  const auto* ndbm = dynamic_cast<Ndbm*>(database.get());
  if (!ndbm) fail("db is not of type NDBM_File");
  return ndbm->library.function<Result(void*)>(function)(ndbm->file);
}

Package define_class(std::string_view name) {
  const SharedLibrary installed{ndbm_library};  // If it is not, AnyDBM_File goes on to its next choice.
  Package module(name);
  define_common_methods(module);
  module.define("TIEHASH", [](const Value& class_name, const Value& file, int flags, int mode) {
    const Ref<String> path = to_path(file, "tie");
    return path ? tie_object(class_name, make<Ndbm>(*path, flags, mode)) : Value();
  });
  return module;
}

}  // namespace
}  // namespace dbm

void boot_odbm_file() { dbm::define_class("ODBM_File"); }

void boot_ndbm_file() {
  using namespace dbm;
  Package module = define_class("NDBM_File");
  module.define("error", [](const Value& object) { return call_on_file<int>(object, "dbm_error"); });
  module.define("clearerr", [](const Value& object) { call_on_file<void>(object, "dbm_clearerr"); });
}

}  // namespace skein
