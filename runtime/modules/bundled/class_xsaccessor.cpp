// The compiled half of Class::XSAccessor, which Moo uses for its simple accessors wherever it is installed.
// Each accessor is a native whose data is its hash key or array index.
#include "runtime/modules/core/core_packages.hpp"
#include "runtime/modules/registry.hpp"
#include "vm/object/containers.hpp"

namespace skein {
namespace {

enum class Result : std::uint8_t { NewValue, Invocant };

template <class Container>
Container& fields_of(const Call& call) {
  constexpr bool is_hash = std::is_same_v<Container, Hash>;
  if (!call[0].is(is_hash ? Tag::HashRef : Tag::ArrayRef))
    fail(std::string("Class::XSAccessor: invalid instance method invocant: no ") + (is_hash ? "hash" : "array") +
         " ref supplied");
  return call[0].as<Container>();
}

template <class Container>
decltype(auto) key_of(const Call& call) {
  if constexpr (std::is_same_v<Container, Hash>) return call.data();
  else return call.data().as_int();
}

template <class Container>
void get(Call& call) {
  expect_arguments(call, 1, "self");
  call.give(fetch(fields_of<Container>(call), key_of<Container>(call)));
}

template <class Container, Result Given>
void set(Call& call) {
  expect_arguments(call, 2, "self, newvalue");
  store(fields_of<Container>(call), key_of<Container>(call), call[1]);
  call.give(call[Given == Result::Invocant ? 0 : 1]);
}

template <class Container, Result Given>
void get_or_set(Call& call) {
  expect_arguments(call, 1, binding::unlimited, "self, ...");
  if (call.size() == 1) return get<Container>(call);
  store(fields_of<Container>(call), key_of<Container>(call), call[1]);
  call.give(call[Given == Result::Invocant ? 0 : 1]);
}

template <class Container>
void is_defined(Call& call) {
  expect_arguments(call, 1, "self");
  call.give(fetch(fields_of<Container>(call), key_of<Container>(call)).is_defined());
}

void has_key(Call& call) {
  expect_arguments(call, 1, "self");
  call.give(exists(fields_of<Hash>(call), call.data()));
}

template <class Container>
void construct(Call& call) {
  expect_arguments(call, 1, binding::unlimited, "class, ...");
  Stash& package = call[0].blessed() ? *call[0].blessed() : machine().stash(to_utf8(call[0]));
  const Ref<Container> fields = Container::make();
  if constexpr (std::is_same_v<Container, Hash>) {
    if (call.size() % 2 == 0) fail("Uneven number of arguments to constructor.");
    for (std::size_t at = 1; at < call.size(); at += 2) store(*fields, call[at], call[at + 1]);
  }
  bless(*fields, package);
  call.give(Value::reference(*fields));
}

void install(const Value& full_name, Native::Function function, Value data = {}) {
  const Glob& glob = machine().glob(to_utf8(full_name), current_site().package);
  Package(glob.home->name->to_utf8()).define_native(glob.name->to_utf8(), function, Native::Arguments::Copied, data);
}

template <class Container>
Value key_argument(const Value& key) {
  return std::is_same_v<Container, Hash> ? Value(to_string(key)) : Value(to_int(key));
}

// Only compiled Perl can return a variable.
template <class Container>
void install_lvalue(const Value& full_name, const Value& key) {
  const std::string element = std::is_same_v<Container, Hash> ? "{$key}" : "[$key]";
  const Value maker = evaluate(*String::make("sub { my $key = shift; sub :lvalue { $_[0]" + element + " } }"));
  const Value accessor = call_scalar(maker.as<Code>(), {key});
  machine().glob(to_utf8(full_name), current_site().package).set_code(accessor.as<Code>());
}

template <class Container>
void define_makers(Package& package) {
  package.define("newxs_getter", [](const Value& name, const Value& key) {
    install(name, get<Container>, key_argument<Container>(key));
  });
  package.define("newxs_setter", [](const Value& name, const Value& key, bool is_chained) {
    install(name, is_chained ? set<Container, Result::Invocant> : set<Container, Result::NewValue>,
            key_argument<Container>(key));
  });
  package.define("newxs_accessor", [](const Value& name, const Value& key, bool is_chained) {
    install(name, is_chained ? get_or_set<Container, Result::Invocant> : get_or_set<Container, Result::NewValue>,
            key_argument<Container>(key));
  });
  for (const std::string_view maker : {"newxs_predicate", "newxs_defined_predicate"})
    package.define(maker, [](const Value& name, const Value& key) {
      install(name, is_defined<Container>, key_argument<Container>(key));
    });
  package.define("newxs_lvalue_accessor",
                 [](const Value& name, const Value& key) { install_lvalue<Container>(name, key); });
  package.define("newxs_constructor", [](const Value& name) { install(name, construct<Container>); });
}

}  // namespace

void boot_class_xsaccessor() {
  Package hashes("Class::XSAccessor"), arrays("Class::XSAccessor::Array");
  define_makers<Hash>(hashes);
  define_makers<Array>(arrays);
  hashes.define("newxs_exists_predicate",
                [](const Value& name, const Value& key) { install(name, has_key, key_argument<Hash>(key)); });
  hashes.define("newxs_boolean", [](const Value& name, bool answer) {
    install(name, [](Call& call) { call.give(call.data()); }, answer);
  });
}

}  // namespace skein
