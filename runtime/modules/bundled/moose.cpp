// The compiled half of Moose: the simplest readers of its metaobjects, and a few questions about subs and globs.
#include "runtime/modules/core/core_packages.hpp"
#include "runtime/modules/registry.hpp"
#include "vm/object/containers.hpp"

namespace skein {
namespace {

Hash& fields_of(const Value& object, std::string_view field) {
  if (!object.is_reference()) fail("can't call " + std::string(field) + " as a class method");
  if (!object.is(Tag::HashRef)) fail("object is not a hashref");
  return object.as<Hash>();
}

// The native's data is the key.
void read_field(Call& call) {
  expect_arguments(call, 1, "self");
  call.give(fetch(fields_of(call[0], call.data().as_string().view()), call.data()));
}

void define_reader(std::string_view package, std::string_view name, std::string_view key) {
  Package(package).define_native(name, read_field, Native::Arguments::Copied,
                                 Ref<String>(machine().intern(*String::make(key))));
}

void define_readers(std::string_view package, std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) define_reader(package, name, name);
}

List package_and_name(const Value& sub) {
  if (!sub.is(Tag::CodeRef)) fail("Class::MOP::get_code_info: coderef is not a CODE reference");
  const Code& code = sub.as<Code>();
  return {code.package ? code.package->name : machine().main_stash->name, code.name ? Value(code.name) : "__ANON__"};
}

// An entry of the map is a sub, or a Class::MOP::Method for one.
bool is_installed(Stash& package, const Value& name, const Value& entry) {
  const bool is_wrapped = entry.blessed() && truth(call_method("isa", {entry, "Class::MOP::Method"}));
  const Value body = is_wrapped ? call_method("body", {entry}) : entry;
  const Glob* glob = package.find_glob(name.as_string());
  return glob && body.is(Tag::CodeRef) && glob->code() == &body.as<Code>();
}

// The methods that a metaclass knows of, less any that its package has lost or replaced since they were last checked.
Value method_map(const Value& metaclass) {
  Hash& fields = fields_of(metaclass, "_method_map");
  Stash* package = machine().find_stash(*to_string(fetch(fields, "package")));
  if (!package) return Value::reference(*Hash::make());
  Value map = fetch(fields, "methods");
  if (!map.is(Tag::HashRef)) store(fields, "methods", map = Value::reference(*Hash::make()));
  const Value checked = fetch(fields, "_package_cache_flag"), revision = package->revision;
  if (checked.is_defined() && to_int(checked) == revision.as_int()) return map;
  List pairs;
  copy_elements(map.as<Hash>(), HashPart::Pairs, pairs);
  for (std::size_t at = 0; at < pairs.size(); at += 2)
    if (!is_installed(*package, to_string(pairs[at]), pairs[at + 1])) remove(map.as<Hash>(), pairs[at]);
  store(fields, "_package_cache_flag", revision);
  return map;
}

Glob& glob_argument(const Value& reference) {
  if (!reference.is(Tag::GlobRef)) fail("not a reference to a glob");
  return reference.as<Glob>();
}

// `no Moose` removes a sub that Moose has passed on from another module, unless the package has imported it again.
// Such a sub is marked as not imported, which any later import undoes.
void define_export_marks() {
  Package exporter("Moose::Exporter");
  exporter.define("_flag_as_reexport", [](const Value& glob) { glob_argument(glob).imported &= ~Glob::ImportedCode; });
  exporter.define("_export_is_flagged",
                  [](const Value& glob) { return !(glob_argument(glob).imported & Glob::ImportedCode); });
}

bool is_pattern(const Call& call) {
  const Value value = call.size() > 0 ? call[0] : load(machine().topic->body->scalar);
  return value.is(Tag::ScalarRef) && value.as<Scalar>().value.is(Tag::Regex);
}

}  // namespace

void boot_moose() {
  define_readers("Class::MOP::Attribute", {"associated_class", "associated_methods"});
  define_readers("Class::MOP::Class", {"constructor_class", "constructor_name", "destructor_class", "immutable_trait",
                                       "instance_metaclass"});
  define_readers("Class::MOP::Instance", {"associated_metaclass"});
  define_readers("Class::MOP::Method", {"body", "name", "package_name"});
  define_readers("Class::MOP::Method::Generated", {"definition_context", "is_inline"});
  define_readers("Class::MOP::Method::Inlined", {"_expected_method_class"});
  define_readers("Class::MOP::Mixin::AttributeCore",
                 {"accessor", "builder", "clearer", "definition_context", "init_arg", "initializer", "insertion_order",
                  "name", "predicate", "reader", "writer"});
  define_readers("Class::MOP::Mixin::HasAttributes", {"attribute_metaclass"});
  define_readers("Class::MOP::Mixin::HasMethods", {"method_metaclass", "wrapped_method_metaclass"});
  define_reader("Class::MOP::Mixin::HasAttributes", "_attribute_map", "attributes");
  define_reader("Class::MOP::Package", "name", "package");

  Package("Class::MOP").define("get_code_info", [](const Value& sub) { return package_and_name(sub); });
  Package("Class::MOP::Mixin::HasMethods").define("_method_map", [](const Value& self) { return method_map(self); });
  Package("Class::MOP::Method").define("is_stub", [](const Value& self) {
    const Value body = fetch(fields_of(self, "is_stub"), "body");
    return body.is(Tag::CodeRef) && !body.as<Code>().is_defined();
  });
  Package("Moose::Util::TypeConstraints::Builtins").define("_RegexpRef", [](Call& call) { return is_pattern(call); });
  define_export_marks();
}

}  // namespace skein
