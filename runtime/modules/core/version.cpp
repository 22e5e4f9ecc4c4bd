// Version objects, $^V and UNIVERSAL::VERSION. An object is a hash with the keys that perl's have, since modules
// store them and look inside them.
#include <charconv>

#include "runtime/modules/core/core_packages.hpp"
#include "runtime/modules/core/version_number.hpp"
#include "vm/object/containers.hpp"
#include "vm/release/release.hpp"

namespace skein {
namespace {

using Reading = VersionNumber::Reading;

Stash& version_class() { return machine().stash("version"); }

bool is_version_object(const Value& value) { return value.blessed() && value.blessed()->isa(*version_class().name); }

Value to_object(const VersionNumber& version, Stash& object_class) {
  const Ref<Array> parts = Array::make();
  for (const std::int64_t part : version.parts) parts->push(part);
  const Ref<Hash> fields = Hash::make();
  if (version.original) fields->slot("original") = *version.original;
  if (version.is_dotted) fields->slot("qv") = 1;
  if (version.is_alpha) fields->slot("alpha") = 1;
  if (version.overflowed) fields->slot("vinf") = 1;
  fields->slot("version") = Value::reference(*parts);
  bless(*fields, object_class);
  return Value::reference(*fields);
}

VersionNumber from_object(const Value& object) {
  const Value parts = object.is(Tag::HashRef) ? fetch(object.as<Hash>(), "version") : Value();
  if (!parts.is(Tag::ArrayRef)) fail("Invalid version object");
  Hash& fields = object.as<Hash>();
  VersionNumber version;
  List numbers;
  copy_elements(parts.as<Array>(), numbers);
  for (const Value& number : numbers) version.parts.push_back(to_int(number));
  if (exists(fields, "original")) version.original = to_utf8(fetch(fields, "original"));
  version.is_dotted = exists(fields, "qv");
  version.is_alpha = exists(fields, "alpha");
  return version;
}

// To nine places, which is three parts, and never with an exponent.
std::string decimal_text(double number) {
  std::array<char, 330> buffer;
  std::string text(buffer.data(), std::to_chars(buffer.begin(), buffer.end(), number, std::chars_format::fixed, 9).ptr);
  if (text.find('.') != std::string::npos) text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return text;
}

const String* vstring_literal(const Value& value) {
  return value.is(Tag::Dual) ? value.as<Dual>().literal.get() : nullptr;
}

VersionNumber to_version(const Value& value, Reading reading = Reading::AsWritten) {
  if (is_version_object(value)) return from_object(value);
  if (const String* literal = vstring_literal(value)) {
    std::string text(literal->view());
    std::erase(text, '_');
    return VersionNumber::parse(text.starts_with('v') ? text : "v" + text, reading);
  }

  if (value.is(Tag::UInt) || (value.is_int() && value.as_int() > VersionNumber::largest_part)) {
    const std::string largest = std::to_string(VersionNumber::largest_part);
    warn(Warning::Overflow, "Integer overflow in version " + largest);
    return VersionNumber::parse(largest, reading);
  }
  if (value.is_num()) return VersionNumber::parse(decimal_text(value.as_num()), reading);
  if (value.is_reference() || !value.is_defined()) fail("Invalid version format (non-numeric data)");
  if (value.is(Tag::Dual) && value.as<Dual>().string->view().ends_with('.'))  // `use Module 1.;`
    return to_version(value.as<Dual>().number, reading);
  return VersionNumber::parse(to_utf8(value), reading);
}

Stash& class_named_by(const Value& invocant) {
  return invocant.blessed() ? *invocant.blessed() : machine().stash(to_utf8(invocant));
}

VersionNumber invocant_of(const Call& call, std::size_t most = binding::unlimited) {
  expect_arguments(call, 1, most, most == 1 ? "lobj" : "lobj, ...");
  if (!is_version_object(call[0])) fail("lobj is not of type version");
  return from_object(call[0]);
}

void construct(Call& call) {
  if (call.size() < 1 || call.size() > 3) fail("Usage: version::new(class, version)");
  // There are three arguments in `new version qw$Revision: 1.2$`.
  const Value text = call.size() == 3 ? Value("v" + to_utf8(call[2])) : call[1].is_defined() ? call[1] : Value("0");
  call.give(to_object(to_version(text), class_named_by(call[0])));
}

// A method, or a function with just the version.
void declare(Call& call) {
  if (call.size() > 2) fail("Usage: version::qv(ver)");
  if (call.size() == 2 && !call[1].is_defined()) fail("Invalid version format (version required)");
  const bool is_method = call.size() == 2;
  const VersionNumber version = to_version(call[is_method ? 1 : 0], Reading::Dotted);
  call.give(to_object(version, is_method ? class_named_by(call[0]) : version_class()));
}

void from_tuple(Call& call) {
  if (call.size() < 2) fail("Usage: version::from_tuple(lobj, ...)");
  VersionNumber version{.parts = {}, .original = "v", .is_dotted = true};
  for (const Value& part : call.arguments.subspan(1)) {
    const std::int64_t number = version.parts.emplace_back(to_int(part));
    if (number < 0) fail("Value " + std::to_string(number) + " in version is negative");
    *version.original += (version.parts.size() > 1 ? "." : "") + std::to_string(number);
  }
  call.give(to_object(version, class_named_by(call[0])));
}

void tuple(Call& call) {
  for (const std::int64_t part : invocant_of(call, 1).parts) call.results.push(part);
}

template <std::string (VersionNumber::*spell)() const>
void respell(Call& call) {
  call.give(to_object(VersionNumber::parse((invocant_of(call, 1).*spell)(), Reading::AsWritten), *call[0].blessed()));
}

void stringify(Call& call) { call.give(invocant_of(call).to_string()); }

void numify(Call& call) {
  const VersionNumber version = invocant_of(call);
  if (version.is_alpha) warn(Warning::Numeric, "alpha->numify() is lossy");
  call.give(version.decimal());
}

void compare_versions(Call& call) {
  const VersionNumber left = invocant_of(call);
  if (call.size() < 2) fail("Usage: version::vcmp(lobj, robj, ...)");
  const int order = left.compare(to_version(call[1].is_defined() ? call[1] : Value(0)));
  call.give(truth(call[2]) ? -order : order);
}

void is_nonzero(Call& call) { call.give(invocant_of(call).compare({}) != 0 ? 1 : 0); }

void refuse_arithmetic(Call& call) {
  invocant_of(call);
  fail("operation not supported with version object");
}

void require_at_least(const std::string& package, const VersionNumber& actual, const VersionNumber& wanted) {
  if (actual.compare(wanted) >= 0) return;
  const auto show = [&](const VersionNumber& version) {
    return wanted.is_dotted ? version.dotted() : version.to_string();
  };
  fail(package + " version " + show(wanted) + " required--this is only version " + show(actual));
}

// UNIVERSAL::VERSION
void package_version(Call& call) {
  if (call.size() == 0) fail("Usage: UNIVERSAL::VERSION(sv, ...)");
  if (call[0].is_reference() && !call[0].blessed()) fail("Cannot find version of an unblessed reference");
  Stash* package = call[0].blessed() ? call[0].blessed() : machine().find_stash(*to_string(call[0]));
  Glob* glob = package ? package->find_glob("VERSION") : nullptr;
  const Value declared = glob ? load(glob->body->scalar) : Value();
  const std::string name = package ? package->name->to_utf8() : to_utf8(call[0]);
  if (!declared.is_defined()) {
    if (call.size() == 1) return call.give({});
    if (!package) fail(name + " defines neither package nor VERSION--version check failed");
    fail(name + " does not define $" + name + "::VERSION--version check failed");
  }
  const VersionNumber actual = to_version(declared);
  if (call.size() > 1) require_at_least(name, actual, to_version(call[1]));
  call.give(is_version_object(declared) ? Value(actual.to_string()) : declared);
}

}  // namespace

void install_version() {
  Package("UNIVERSAL").define_native("VERSION", package_version);
  Package version("version");
  const auto define = [&](std::initializer_list<std::string_view> names, Native::Function function) {
    for (const std::string_view name : names) version.define_native(name, function);
  };
  define({"_VERSION"}, package_version);
  define({"new", "parse"}, construct);
  define({"declare", "qv"}, declare);
  define({"stringify", "(\"\""}, stringify);
  define({"numify", "(0+"}, numify);
  define({"vcmp", "(cmp", "(<=>"}, compare_versions);
  define({"boolean", "(bool"}, is_nonzero);
  define({"noop", "()", "(nomethod", "(abs", "(+", "(-", "(*", "(/", "(+=", "(-=", "(*=", "(/="}, refuse_arithmetic);
  if (is_in_force(Change::VersionTuples)) {
    define({"from_tuple"}, from_tuple);
    define({"tuple"}, tuple);
    define({"to_decimal"}, respell<&VersionNumber::decimal>);
    define({"to_dotted_decimal"}, respell<&VersionNumber::dotted>);
  }
  version.define("normal", [](Call& call) { return invocant_of(call, 1).dotted(); });
  version.define("is_alpha", [](Call& call) { return invocant_of(call, 1).is_alpha; });
  version.define("is_qv", [](Call& call) { return invocant_of(call, 1).is_dotted; });

  const VersionNumber perl_version{.parts = {5, library_version.minor, library_version.patch},
                                   .original = library_version.text(),
                                   .is_dotted = true};
  machine().glob("\026").body->scalar = alias(*Scalar::make_read_only(to_object(perl_version, version.stash())));
}

}  // namespace skein
