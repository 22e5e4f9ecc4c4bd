// The utf8:: functions, which convert a scalar in place between bytes and characters, or between the two encodings.
#include "vm/base/utf8.hpp"

#include "runtime/modules/core/core_packages.hpp"
#include "vm/release/release.hpp"

namespace skein {
namespace {

// The string that a value stores, or null if it would have to be converted to have one.
String* stored_string(const Value& value) {
  if (value.is_string()) return &value.as_string();
  return value.is(Tag::Dual) ? value.as<Dual>().string.get() : nullptr;
}

Ref<String> text_of(const Value& value) { return value.is_defined() ? to_string(value) : String::make(""); }

// The same bytes under another label.
Ref<String> relabelled(String& string, Encoding encoding) {
  return string.encoding() == encoding ? Ref<String>(string) : String::make(string.view(), encoding);
}

// Puts in a string with the same characters. That is no assignment: pos() stays, and a constant allows it.
void recode(Scalar& variable, const String& before, Ref<String> after) {
  if (variable.magic()) return;
  if (variable.has(Referent::HasPos))
    variable.pos = static_cast<std::uint32_t>(after->byte_offset(before.character_offset(variable.pos)));
  if (variable.value.is(Tag::Dual)) {
    const Dual& old = variable.value.as<Dual>();
    variable.value =
        old.literal ? vstring(std::move(after), old.literal->view()) : dualvar(old.number, std::move(after));
  } else if (variable.value.is_string()) {
    variable.value = std::move(after);
  } else if (!variable.has(Referent::ReadOnly) && !variable.value.is(Tag::Glob) && !variable.value.is(Tag::Regex)) {
    variable.set(std::move(after));
  }
}

void upgrade(Call& call) {
  expect_arguments(call, 1, "sv");
  Scalar& variable = call[0].as<Scalar>();
  const Value value = variable.get();
  if (!value.is_defined() && is_in_force(Change::UpgradeKeepsUndef)) return call.give(0);
  const Ref<String> before = text_of(value);
  Ref<String> after = upgraded(*before);
  call.give(after->size());
  recode(variable, *before, std::move(after));
}

void downgrade(Call& call) {
  expect_arguments(call, 1, 2, "sv, failok=0");
  Scalar& variable = call[0].as<Scalar>();
  const bool may_fail = truth(call[1]);
  const Ref<String> before = stored_string(variable.get());
  if (!before || !before->is_utf8()) return call.give(true);
  Ref<String> after = downgraded(*before);
  if (!after && !may_fail) fail("Wide character in subroutine entry");
  call.give(static_cast<bool>(after));
  if (after) recode(variable, *before, std::move(after));
}

void encode(Call& call) {
  expect_arguments(call, 1, "sv");
  Scalar& variable = call[0].as<Scalar>();
  const Ref<String> text = to_string(call[0]);
  variable.set(relabelled(*(text->is_ascii() ? text : upgraded(*text)), Encoding::Bytes));
}

void decode(Call& call) {
  expect_arguments(call, 1, "sv");
  Scalar& variable = call[0].as<Scalar>();
  const Ref<String> text = to_string(call[0]);
  const Ref<String> bytes = downgraded(*text);
  const bool is_valid = bytes && (bytes->is_ascii() || utf8::is_valid(bytes->view()));
  if (!bytes) variable.set(text);
  else variable.set(is_valid && !bytes->is_ascii() ? relabelled(*bytes, Encoding::Utf8) : bytes);
  call.give(is_valid);
}

bool is_stored_as_utf8(const Value& value) {
  if (value.is(Tag::Glob) || value.is(Tag::Regex)) return to_string(value)->is_utf8();
  const String* string = stored_string(value);
  return string && string->is_utf8();
}

}  // namespace

void install_utf8() {
  Package package("utf8");
  package.define_native("upgrade", upgrade, Native::Arguments::Aliased);
  package.define_native("downgrade", downgrade, Native::Arguments::Aliased);
  package.define_native("encode", encode, Native::Arguments::Aliased);
  package.define_native("decode", decode, Native::Arguments::Aliased);
  package.define("is_utf8", [](Call& call) {
    expect_arguments(call, 1, "sv");
    return is_stored_as_utf8(call[0]);
  });
  package.define("valid", [](Call& call) {
    expect_arguments(call, 1, "sv");
    const Text text(call[0]);
    return !text.is_utf8() || utf8::is_valid(text.bytes());
  });
  // They differ only on EBCDIC machines.
  package.define("native_to_unicode", [](std::uint64_t code_point) { return code_point; });
  package.define("unicode_to_native", [](std::uint64_t code_point) { return code_point; });
}

}  // namespace skein
