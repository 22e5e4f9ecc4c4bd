#include "runtime/modules/bundled/dbm/database.hpp"

#include <limits>

#include "runtime/os/system_call.hpp"

namespace skein::dbm {
namespace {

constexpr int replace_existing = 1;
constexpr const char* filter_names[] = {"filter_fetch_key", "filter_store_key", "filter_fetch_value",
                                        "filter_store_value"};

Database* any_database_in(const Value& object) {
  return object.is(Tag::ScalarRef) ? object.as<Scalar>().value.object_if<Database>() : nullptr;
}

Value fetched(const Value& object, Database::Filter which, const Ref<String>& bytes) {
  return bytes ? filtered(object, which, bytes) : Value();
}

Value store(const Value& object, const Value& key, const Value& value, std::optional<int> flags) {
  const Ref<String> name = stored_key(object, key);
  const Value contents = filtered(object, Database::StoreValue, value);
  const Ref<String> bytes = contents.is_defined() ? to_bytes(contents) : String::make("");
  return database_in(object)->store(datum_of(*name), datum_of(*bytes), flags.value_or(replace_existing));
}

// Gives the filter that it replaces.
void set_filter(Call& call) { call.give(std::exchange(database_in(call[0])->filters[call.data().as_int()], call[1])); }

}  // namespace

Value filtered(const Value& object, Database::Filter which, Value value) {
  const Ref<Database> database = database_in(object);
  if (!database->filters[which].is_defined()) return value;
  if (database->is_filtering) fail(std::string("recursion detected in ") + filter_names[which]);
  struct Filtering {
    ~Filtering() { flag = false; }
    bool& flag;
  } const filtering{database->is_filtering = true};
  LocalScalar topic(*machine().topic);
  topic.bind(std::move(value));
  call(*to_code(Value(database->filters[which])), {}, Want::Void);
  return load(topic.slot());
}

Value tie_object(const Value& class_name, Ref<Database> database) {
  if (!database->file) {
    failed_with(errno);
    return {};
  }
  const Ref<Scalar> holder = Scalar::make(Value::object(std::move(database)));
  bless(*holder, machine().stash(to_utf8(class_name)));
  return Value::reference(*holder);
}

Ref<Database> database_in(const Value& object) {
  Database* database = any_database_in(object);
  if (!database) fail("db is not a database");
  if (!database->file) fail("database was closed");
  return database;
}

Ref<String> stored_key(const Value& object, const Value& key) {
  return to_bytes(filtered(object, Database::StoreKey, key));
}

Datum datum_of(const String& bytes) {
  if (bytes.size() > std::numeric_limits<int>::max()) fail("String too long for a database");
  return {const_cast<char*>(bytes.data()), static_cast<int>(bytes.size())};
}

// A filter may close the database, so it is looked for only once the filters have run.
void define_common_methods(Package& package) {
  package.define("FETCH", [](const Value& object, const Value& key) {
    const Ref<String> name = stored_key(object, key);
    return fetched(object, Database::FetchValue, database_in(object)->fetch(datum_of(*name)));
  });
  package.define("STORE", [](const Value& object, const Value& key, const Value& value, std::optional<int> flags) {
    return store(object, key, value, flags);
  });
  package.define("DELETE", [](const Value& object, const Value& key) {
    const Ref<String> name = stored_key(object, key);
    return database_in(object)->remove(datum_of(*name));
  });
  package.define("FIRSTKEY", [](const Value& object) {
    return fetched(object, Database::FetchKey, database_in(object)->first_key());
  });
  package.define("NEXTKEY", [](const Value& object, const Value& last) {
    const Ref<String> name = stored_key(object, last);
    return fetched(object, Database::FetchKey, database_in(object)->next_key(datum_of(*name)));
  });
  package.define("DESTROY", [](const Value& object, Values /*ignored*/) {
    if (Database* database = any_database_in(object)) database->close();
  });
  int which = Database::FetchKey;
  for (const char* name : filter_names) package.define_native(name, set_filter, Native::Arguments::Copied, which++);
}

}  // namespace skein::dbm
