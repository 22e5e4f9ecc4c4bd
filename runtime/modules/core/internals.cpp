// The primitives that `constant`, `fields` and Hash::Util are built on.
#include "runtime/modules/core/core_packages.hpp"
#include "vm/object/array.hpp"
#include "vm/object/translated_hash.hpp"

namespace skein {
namespace {

// The prototypes of these subs make their first argument a reference.
Referent& variable_argument(const Call& call, std::size_t most, std::string_view parameters) {
  expect_arguments(call, 1, call[0].is_reference() ? most : 0, parameters);
  return call[0].referent();
}

// What holds the entries of %ENV or a field hash, and so is what gets locked. Any other variable holds its own.
Referent& storage_of(Referent& variable) {
  const TranslatedHash* view = variable.kind == Kind::Hash ? translation_of(static_cast<Hash&>(variable)) : nullptr;
  return view ? *view->storage : variable;
}

void clear_placeholders(Hash& hash) {
  List hidden;
  for (const Hash::Entry& entry : hash.entries())
    if (entry.key && !entry.exists()) hidden.push(entry.key);
  for (const Value& key : hidden) hash.remove(key.as_string());
}

}  // namespace

void install_internals() {
  Package internals("Internals");
  internals.define("SvREADONLY", "\\[$%@];$", [](Call& call) {
    Referent& variable = storage_of(variable_argument(call, 2, "SCALAR[, ON]"));
    if (call.size() == 2) {
      if (truth(call[1])) variable.set(Referent::ReadOnly);
      else variable.unset(Referent::ReadOnly);
    }
    return variable.has(Referent::ReadOnly);
  });
  // It is given the caller's own reference, since a copy would count too.
  internals.define("SvREFCNT", "\\[$%@];$", [](Call& call, Aliases /*arguments*/) {
    expect_arguments(call, 1, peek(call[0]).is_reference() ? 2 : 0, "SCALAR[, REFCOUNT]");
    const Referent& variable = peek(call[0]).referent();
    if (call.size() == 2) fail("Setting a reference count is not supported by Skein");
    constexpr std::uint32_t held_by_this_call = 1;
    return variable.refs - held_by_this_call;
  });
  internals.define("stack_refcounted", "", [] { return 0; });  // As perl is built by default.
  internals.define("hv_clear_placeholders", "\\%", [](Call& call) {
    expect_arguments(call, 1, call[0].is(Tag::HashRef) ? 1 : 0, "hv");
    clear_placeholders(static_cast<Hash&>(storage_of(call[0].referent())));
  });

  Package("constant").define("_make_const", "\\[$@]", [](Call& call) {
    variable_argument(call, 1, "SCALAR").set(Referent::ReadOnly);
  });
  Package("mro").define("method_changed_in", "$", [](Call& call) {
    expect_arguments(call, 1, "classname");
    Stash* package = machine().find_stash(*to_string(call[0]));
    if (!package) fail("No such class: '" + to_utf8(call[0]) + "'!");
    ++package->revision;
    realm().dependencies.classes_changed();
  });
}

}  // namespace skein
