#include "runtime/modules/bundled/dbm/berkeley.hpp"

#include <fcntl.h>

#include "runtime/os/system_call.hpp"
#include "vm/base/shared_library.hpp"
#include "vm/object/containers.hpp"

namespace skein::dbm {

// These and the three kinds of settings are laid out as dbopen(3) describes them.
struct Berkeley::Bytes {
  Bytes() = default;
  Bytes(const void* start, std::size_t length) : data(start), size(length) {}
  explicit Bytes(std::string_view text) : Bytes(text.data(), text.size()) {}
  std::string text() const { return size ? std::string(static_cast<const char*>(data), size) : ""; }

  const void* data = nullptr;
  std::size_t size = 0;
};

struct Berkeley::Handle {
  int type;
  int (*close)(Handle*);
  int (*del)(Handle*, const Bytes*, unsigned);
  int (*get)(Handle*, const Bytes*, Bytes*, unsigned);
  int (*put)(Handle*, Bytes*, const Bytes*, unsigned);
  int (*seq)(Handle*, Bytes*, Bytes*, unsigned);
  int (*sync)(Handle*, unsigned);
  void* internal;
  int (*fd)(Handle*);
};

namespace {

// The library gives its callbacks no argument that says which database they serve.
struct Caller : Object {
  Berkeley* database = nullptr;
};

std::string_view view_of(Datum datum) { return {datum.data, static_cast<std::size_t>(datum.size)}; }

// A string stands for its first byte.
unsigned char delimiter_from(const Value& setting, char usual) {
  if (!setting.is_defined()) return usual;
  const auto byte = static_cast<unsigned char>(setting.is_string() ? setting.as_string().data()[0] : to_int(setting));
  if (byte == 0) fail("A NUL as DB_File's bval is not supported by Skein");  // To the library it means the usual one.
  return byte;
}

}  // namespace

template <class Action>
int Berkeley::in_library(const Action& action) {
  if (is_aborted_) fail("DB_File: the database was left unusable by a callback that died");
  if (is_busy_) fail("DB_File: recursion detected");
  const Ref<Berkeley> held = this;
  thread_state().own<Caller>().database = this;
  is_busy_ = true;
  int status = 0;
  is_aborted_ = !completes([&] { status = action(static_cast<Handle*>(file)); });
  is_busy_ = false;
  if (is_aborted_) throw Unwinding{};
  succeeded(status);
  return status;
}

// A failure passes through the library's frames. To return instead would put the key in a wrong place.
Value Berkeley::call_back(Value Berkeley::* function, std::initializer_list<Bytes> arguments) {
  Berkeley* database = thread_state().own<Caller>().database;
  List texts;
  for (const Bytes& bytes : arguments) texts.push(bytes.text());
  Value result = to_number(call_scalar(*to_code(database->*function), texts));
  thread_state().own<Caller>().database = database;
  return result;
}

void Berkeley::open(const char* path, int flags, int mode, const void* settings) {
  const auto dbopen =
      SharedLibrary{berkeley_library}.function<Handle*(const char*, int, int, int, const void*)>("__db185_open");
  in_library(
      [&](Handle* /*none*/) { return (file = dbopen(path, flags, mode, static_cast<int>(type), settings)) ? 0 : -1; });
}

Berkeley::Berkeley(const char* path, int flags, int mode, Type file_type, Hash& settings)
    : type(file_type),
      is_read_only_((flags & O_ACCMODE) == O_RDONLY),
      compare_(skein::fetch(settings, "compare")),
      prefix_(skein::fetch(settings, "prefix")),
      hash_(skein::fetch(settings, "hash")) {
  const auto number = [&](const char* name) {
    const Value value = skein::fetch(settings, name);
    return value.is_defined() ? static_cast<std::uint32_t>(to_uint(value)) : 0;
  };
  if (type == Type::Btree) {
    struct {
      std::uint32_t flags, cache_size, most_keys, fewest_keys, page_size;
      int (*compare)(const Bytes*, const Bytes*);
      std::size_t (*prefix)(const Bytes*, const Bytes*);
      std::uint32_t byte_order;
    } btree{number("flags"), number("cachesize"), 0, number("minkeypage"), number("psize"), nullptr,
            nullptr,         number("lorder")};
    if (compare_.is_defined())
      btree.compare = [](const Bytes* left, const Bytes* right) {
        const std::int64_t order = to_int(call_back(&Berkeley::compare_, {*left, *right}));
        return (order > 0) - (order < 0);
      };
    if (prefix_.is_defined())
      btree.prefix = [](const Bytes* left, const Bytes* right) {
        return std::min<std::size_t>(to_uint(call_back(&Berkeley::prefix_, {*left, *right})), right->size);
      };
    open(path, flags, mode, &btree);
  } else if (type == Type::Hash) {
    struct {
      std::uint32_t bucket_size, fill_factor, elements, cache_size;
      std::uint32_t (*hash)(const void*, std::size_t);
      std::uint32_t byte_order;
    } table{number("bsize"), number("ffactor"), number("nelem"), number("cachesize"), nullptr, number("lorder")};
    if (hash_.is_defined())
      table.hash = [](const void* data, std::size_t size) {
        return static_cast<std::uint32_t>(to_int(call_back(&Berkeley::hash_, {{data, size}})));
      };
    open(path, flags, mode, &table);
  } else {
    if (skein::fetch(settings, "bfname").is_defined()) fail("DB_File's bfname is not supported by Skein");
    const bool is_fixed = (number("flags") & fixed_length) && number("reclen") > 0;
    const struct {
      std::uint32_t flags, cache_size, page_size, byte_order;
      std::size_t record_size;
      unsigned char delimiter;
      const char* tree_file;
    } records{is_fixed ? fixed_length : 0,
              number("cachesize"),
              number("psize"),
              number("lorder"),
              number("reclen"),
              delimiter_from(skein::fetch(settings, "bval"), is_fixed ? ' ' : '\n'),
              nullptr};
    open(path, flags, mode, &records);
  }
}

int Berkeley::get(std::string_view key, std::string& value) {
  const Bytes wanted(key);
  Bytes found;
  const int status = in_library([&](Handle* handle) { return handle->get(handle, &wanted, &found, 0); });
  if (status == 0) value = found.text();
  return status;
}

// The library would refuse too, but it would say so on STDERR.
bool Berkeley::may_write() const { return !is_read_only_ || failed_with(EACCES); }

int Berkeley::put(std::string_view key, std::string_view value, unsigned flags) {
  if (!may_write()) return -1;
  std::string writable(key);  // The library may put the number of a new record there.
  Bytes name(writable);
  const Bytes contents(value);
  return in_library([&](Handle* handle) { return handle->put(handle, &name, &contents, flags); });
}

int Berkeley::erase(std::string_view key, unsigned flags) {
  if (!may_write()) return -1;
  const Bytes name(key);
  return in_library([&](Handle* handle) { return handle->del(handle, &name, flags); });
}

int Berkeley::step(std::string& key, std::string& value, unsigned flags) {
  Bytes name(key), found;
  const int status = in_library([&](Handle* handle) { return handle->seq(handle, &name, &found, flags); });
  if (status != 0) return status;
  key = name.text();
  value = found.text();
  return status;
}

int Berkeley::sync(unsigned flags) {
  return in_library([&](Handle* handle) { return handle->sync(handle, flags); });
}

int Berkeley::descriptor() {
  return in_library([](Handle* handle) { return handle->fd(handle); });
}

Ref<String> Berkeley::fetch(Datum key) {
  std::string value;
  return get(view_of(key), value) == 0 ? String::make(value) : nullptr;
}

int Berkeley::store(Datum key, Datum value, int /*flags*/) { return put(view_of(key), view_of(value), 0); }

int Berkeley::remove(Datum key) { return erase(view_of(key), 0); }

Ref<String> Berkeley::key_at(Flag where) {
  std::string key, value;
  return step(key, value, where) == 0 ? String::make(key) : nullptr;
}

// From inside a callback it is left for the destructor.
void Berkeley::close() {
  if (!file || is_busy_) return;
  auto* handle = static_cast<Handle*>(std::exchange(file, nullptr));
  handle->close(handle);
}

}  // namespace skein::dbm
