// The compiled half of Encode. Its functions find an encoding's object and call a method of it, so that encodings
// written in Perl work like the others.
#include "runtime/modules/bundled/encode/charsets.hpp"
#include "runtime/modules/bundled/encode/utf8_codec.hpp"
#include "runtime/modules/registry.hpp"
#include "vm/base/utf8.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/containers.hpp"

namespace skein {
namespace {

using namespace encode;
using OptionalCheck = std::optional<Value>;

Value encoding_named(const Value& name) {
  if (!name.is_defined()) fail("Encoding name should not be undef");
  Value encoding = call_scalar(*to_code("Encode::find_encoding"), {name});
  if (!encoding.is_defined()) fail("Unknown encoding '" + to_utf8(name) + "'");
  return encoding;
}

Value convert(std::string_view method, const Value& encoding, Scalar& source, const OptionalCheck& check) {
  return call_method(method, {encoding, alias(source), check.value_or(false)});
}

// Gives the new length, or undef if the conversion stopped short.
Value from_to(Scalar& octets, const Value& from, const Value& to, const OptionalCheck& check) {
  const Value decoder = encoding_named(from), encoder = encoding_named(to);
  const Ref<Scalar> text = Scalar::make(convert("decode", decoder, *Scalar::make(octets.get()), std::nullopt));
  const Value result = convert("encode", encoder, *text, check);
  octets.set(result);
  if (!result.is_defined()) return {};
  if (check && Conversion(*check).consumes_source() && to_string(text->get())->size()) return {};
  return to_string(result)->size();
}

// Gives whether the flag was on, or undef if the variable holds no string.
Value relabel(Scalar& variable, Encoding encoding) {
  const Value old = variable.get();
  if (!old.is_string()) return {};
  variable.set(TextView{old.as_string().view(), encoding});
  return old.as_string().is_utf8();
}

bool has_utf8_flag(const Value& value, std::optional<bool> check) {
  if (!value.is_string() && !value.is(Tag::Dual)) return false;
  const Ref<String> string = to_string(value);
  return string->is_utf8() && (!check.value_or(false) || utf8::is_valid(string->view()));
}

// Decodes up to and including a terminator, appends that to `target`, and says whether the terminator was found.
bool decode_until(const Value& self, Scalar& target, const Value& source, Scalar& offset, const Value& terminator,
                  const OptionalCheck& check) {
  const Ref<String> bytes = to_bytes(source), ending = to_bytes(terminator);
  const std::size_t start = std::min<std::size_t>(to_uint(offset.get()), bytes->size());
  const std::size_t found = bytes->view().find(ending->view(), start);
  const std::size_t end = found == std::string_view::npos ? bytes->size() : found + ending->size();
  StringBuilder text(to_string(target.get()));
  text.append(Text(decode_with(charset_codec(self), *Scalar::make(bytes->view().substr(start, end - start)),
                               check.value_or(Value()))));
  target.set(text.finish());
  offset.set(end);
  return found != std::string_view::npos;
}

void define_check_constants(Package& package) {
  const std::pair<const char*, unsigned> constants[] = {
      {"DIE_ON_ERR", DieOnError},
      {"WARN_ON_ERR", WarnOnError},
      {"RETURN_ON_ERR", ReturnOnError},
      {"LEAVE_SRC", LeaveSource},
      {"ONLY_PRAGMA_WARNINGS", OnlyPragmaWarnings},
      {"PERLQQ", PerlEscapes},
      {"HTMLCREF", HtmlEscapes},
      {"XMLCREF", XmlEscapes},
      {"STOP_AT_PARTIAL", StopAtPartial},
      {"FB_DEFAULT", 0},
      {"FB_CROAK", DieOnError},
      {"FB_QUIET", ReturnOnError},
      {"FB_WARN", ReturnOnError | WarnOnError},
      {"FB_PERLQQ", PerlEscapes | LeaveSource},
      {"FB_HTMLCREF", HtmlEscapes | LeaveSource},
      {"FB_XMLCREF", XmlEscapes | LeaveSource},
  };
  for (const auto& [name, bits] : constants) package.constant(name, bits);
}

void define_functions() {
  Package package("Encode");
  define_check_constants(package);
  for (const char* name : {"encode", "str2bytes"})
    package.define(name, "$$;$", [](const Value& encoding, Scalar& text, const OptionalCheck& check) {
      return convert("encode", encoding_named(encoding), text, check);
    });
  for (const char* name : {"decode", "bytes2str"})
    package.define(name, "$$;$", [](const Value& encoding, Scalar& octets, const OptionalCheck& check) {
      return convert("decode", encoding_named(encoding), octets, check);
    });
  package.define("from_to", "$$$;$",
                 [](Scalar& octets, const Value& from, const Value& to, const OptionalCheck& check) {
                   return from_to(octets, from, to, check);
                 });
  package.define("encode_utf8", "$",
                 [](const Value& text) { return text.is_defined() ? Value(to_utf8(text)) : Value(); });
  package.define("decode_utf8", "$;$", [](Scalar& octets, const OptionalCheck& check) {
    Utf8Codec codec(Utf8Codec::Rules::Lax);
    return decode_with(codec, octets, check.value_or(Value()));
  });
  package.define("is_utf8", "$;$",
                 [](const Value& value, std::optional<bool> check) { return has_utf8_flag(value, check); });
  package.define("_utf8_on", "$", [](Scalar& variable) { return relabel(variable, Encoding::Utf8); });
  package.define("_utf8_off", "$", [](Scalar& variable) { return relabel(variable, Encoding::Bytes); });
  package.define("onBOOT", "", [] { define_charsets(CharsetModule::Core); });
}

Utf8Codec utf8_codec(Hash& object) {
  return Utf8Codec(truth(fetch(object, "strict_utf8")) ? Utf8Codec::Rules::Strict : Utf8Codec::Rules::Lax);
}

void define_utf8_methods() {
  Package package("Encode::utf8");
  package.define("encode", [](Hash& self, Scalar& text, const OptionalCheck& check) {
    Utf8Codec codec = utf8_codec(self);
    return encode_with(codec, text, check.value_or(Value()));
  });
  package.define("decode", [](Hash& self, Scalar& octets, const OptionalCheck& check) {
    Utf8Codec codec = utf8_codec(self);
    return decode_with(codec, octets, check.value_or(Value()));
  });
}

void define_charset_methods() {
  Package package("Encode::XS");
  package.define("encode", [](const Value& self, Scalar& text, const OptionalCheck& check) {
    return encode_with(charset_codec(self), text, check.value_or(Value()));
  });
  package.define("decode", [](const Value& self, Scalar& octets, const OptionalCheck& check) {
    return decode_with(charset_codec(self), octets, check.value_or(Value()));
  });
  package.define("cat_decode", [](const Value& self, Scalar& target, const Value& source, Scalar& offset,
                                  const Value& terminator, const OptionalCheck& check) {
    return decode_until(self, target, source, offset, terminator, check);
  });
  package.define("name", [](const Value& self) { return charset_name(self); });
  package.define("mime_name", [](const Value& self) {
    return call_scalar(*to_code("Encode::MIME::Name::get_mime_name"), {charset_name(self)});
  });
  // These encodings have no state, so one object serves every handle.
  package.define("renew", [](const Value& self) { return self; });
  package.define("renewed", [](const Value& /*self*/) { return 0; });
  package.define("needs_lines", [](const Value& /*self*/) { return false; });
  package.define("perlio_ok", [](const Value& /*self*/) { return true; });
}

}  // namespace

void boot_encode() {
  define_functions();
  define_utf8_methods();
  define_charset_methods();
}

}  // namespace skein
