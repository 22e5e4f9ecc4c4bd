// Each directive's argument is fetched by its C type, and then given to Perl's sprintf.
#include "runtime/xs/api/formats.hpp"

#include <charconv>
#include <cstring>

#include "runtime/xs/activation.hpp"
#include "runtime/xs/api/buffers.hpp"
#include "vm/base/utf8.hpp"
#include "vm/object/convert.hpp"
#include "vm/semantics/sprintf.hpp"
#include "xs_functions.hpp"

namespace skein::xs {
namespace {

struct Directive {
  std::string_view flags, width, precision, size;  // The precision has its full stop.
  char conversion;
};

std::string_view take_run(std::string_view& text, std::string_view characters) {
  const std::string_view run = text.substr(0, text.find_first_not_of(characters));
  text.remove_prefix(run.size());
  return run;
}

Directive take_directive(std::string_view& text) {
  Directive directive{take_run(text, "-+ #0"), take_run(text, "0123456789*"), take_run(text, ".0123456789*"),
                      take_run(text, "hlqLjztV"), text.empty() ? '%' : text[0]};
  text.remove_prefix(!text.empty());
  return directive;
}

std::size_t number_in(std::string_view digits) {
  std::size_t number = 0;
  std::from_chars(digits.begin(), digits.end(), number);
  return number;
}

Ref<String> text_of(SV* sv) {
  const Value value = sv ? value_of(sv) : Value("(null)");
  return value.blessed() ? in_perl([&] { return to_string(value); }) : to_string(value);
}

Value integer_argument(const Directive& directive, va_list* arguments) {
  const bool is_signed = std::strchr("diD", directive.conversion);
  if (std::isupper(directive.conversion) ? directive.conversion != 'X' || !directive.size.empty()
                                         : !directive.size.empty() && directive.size[0] != 'h')
    return is_signed ? Value(va_arg(*arguments, long)) : Value(va_arg(*arguments, unsigned long));
  const int number = va_arg(*arguments, int);
  if (directive.size == "h") return is_signed ? Value(static_cast<short>(number)) : Value(static_cast<U16>(number));
  return is_signed ? Value(number) : Value(static_cast<unsigned>(number));
}

Value argument_for(const Directive& directive, va_list* arguments, std::size_t most_bytes) {
  switch (directive.conversion) {
    case 's': {
      const char* text = va_arg(*arguments, const char*);
      return text ? std::string_view(text, ::strnlen(text, most_bytes)) : "(null)";
    }
    case 'c': return va_arg(*arguments, int) & 0xFF;
    case 'p': return reinterpret_cast<std::uintptr_t>(va_arg(*arguments, void*));
    default: break;
  }
  if (!std::strchr("aAeEfFgG", directive.conversion)) return integer_argument(directive, arguments);
  return directive.size == "L" ? static_cast<double>(va_arg(*arguments, long double)) : va_arg(*arguments, double);
}

void append_directive(StringBuilder& out, const Directive& directive, va_list* arguments) {
  if (directive.conversion == 'p' && directive.flags == "-") {
    const Ref<String> text = text_of(va_arg(*arguments, SV*));
    const std::size_t size = directive.width.empty() ? text->size() : text->byte_offset(number_in(directive.width));
    return out.append(TextView{text->view().substr(0, size), text->encoding()});
  }
  if (directive.conversion == 'p' && directive.width == "2") return out.append(va_arg(*arguments, String*)->text());
  if (!std::strchr("scpdiDuUoOxXbBaAeEfFgG", directive.conversion))
    return out.append(std::string{directive.conversion});
  List all{std::string("%").append(directive.flags).append(directive.width).append(directive.precision) +
           (directive.conversion == 'p' ? 'x' : directive.conversion)};
  if (directive.width == "*") all.push(va_arg(*arguments, int));
  std::size_t most_bytes = directive.precision.empty() ? SIZE_MAX : number_in(directive.precision.substr(1));
  if (directive.precision == ".*") {
    all.push(va_arg(*arguments, int));
    most_bytes = all.back().as_uint();
  }
  all.push(argument_for(directive, arguments, most_bytes));
  format_into(out, all);
}

Ref<String> formatted_either_way(std::string_view format, Encoding encoding, va_list* arguments,
                                 std::span<SV*> values) {
  if (arguments) return formatted(format, arguments, encoding);
  List all{TextView{format, encoding}};
  for (SV* sv : values) all.push(value_of(sv));
  StringBuilder out;
  in_perl([&] { format_into(out, all); });
  return out.finish();
}

}  // namespace

Ref<String> formatted(std::string_view format, va_list* arguments, Encoding encoding) {
  constexpr std::string_view utf8_directive = "%d%lu%4p";
  StringBuilder out(format.size() + 32, encoding);
  for (std::size_t percent; (percent = format.find('%')) != format.npos;) {
    out.append(TextView{format.substr(0, percent), encoding});
    format.remove_prefix(percent);
    if (format.starts_with(utf8_directive)) {
      const bool is_utf8 = va_arg(*arguments, int);
      const std::size_t size = va_arg(*arguments, UV);
      out.append(TextView{{va_arg(*arguments, const char*), size}, is_utf8 ? Encoding::Utf8 : Encoding::Bytes});
      format.remove_prefix(utf8_directive.size());
    } else {
      format.remove_prefix(1);
      append_directive(out, take_directive(format), arguments);
    }
  }
  out.append(TextView{format, encoding});
  return out.finish();
}

// As in perl, the format is taken to have the scalar's encoding.
XS_API void sv_vcatpvfn(SV* sv, const char* format, STRLEN size, va_list* arguments, SV** values, size_t count,
                        bool* /*is_tainted*/) {
  const Ref<String> text =
      formatted_either_way({format, size}, encoding_for(skein_flags(sv)), arguments, {values, count});
  sv_catpvn_flags(sv, text->data(), text->size(), SV_GMAGIC | (text->is_utf8() ? SV_CATUTF8 : SV_CATBYTES));
}

XS_API void sv_vsetpvfn(SV* sv, const char* format, STRLEN size, va_list* arguments, SV** values, size_t count,
                        bool* /*is_tainted*/) {
  const Ref<String> text = formatted_either_way({format, size}, Encoding::Bytes, arguments, {values, count});
  set_text(scalar_for(sv, "a string"), text->view(), text->encoding());
}

XS_API void skein_append_formatted(SV* sv, const char* format, va_list* arguments) {
  sv_vcatpvfn(sv, format, std::strlen(format), arguments, nullptr, 0, nullptr);
}

XS_API void skein_set_formatted(SV* sv, const char* format, va_list* arguments) {
  sv_vsetpvfn(sv, format, std::strlen(format), arguments, nullptr, 0, nullptr);
}

XS_API SV* vnewSVpvf(const char* format, va_list* arguments) { return new_scalar(formatted(format, arguments)); }

XS_API char* vform(const char* format, va_list* arguments) {
  return skein_buffer(mortal(vnewSVpvf(format, arguments)));
}

}  // namespace skein::xs
