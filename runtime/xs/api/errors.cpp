// Dying, warning and exiting.
#include "vm/object/errors.hpp"

#include <algorithm>

#include "runtime/xs/activation.hpp"
#include "runtime/xs/api/formats.hpp"
#include "runtime/xs/values.hpp"
#include "vm/exec/failure.hpp"
#include "vm/object/convert.hpp"
#include "xs_functions.hpp"

namespace skein::xs {
namespace {

Value located(const Value& message) { return message.is_reference() ? message : Value(with_location(Text(message))); }

// There are up to four, one to a byte.
template <class Test>
bool any_category(U32 packed, const Test& test) {
  do {
    if (test(static_cast<Warning>(packed & 0xFF))) return true;
  } while (packed >>= 8);
  return false;
}

// To jump from here is far quicker than to throw.
[[noreturn]] void die_with(Value (*make_error)(const void*, va_list*), const void* from, va_list* arguments) {
  Activation& activation = Activation::current();
  completes([&] {
    activation.before_api_call();
    const Value error = make_error(from, arguments);
    in_perl([&] { begin_failure(error); });
  });
  activation.resume();
  activation.catch_unwind();
  activation.jump();
}

}  // namespace

// With no format it is $@ that is thrown.
XS_API [[noreturn]] void vcroak(const char* format, va_list* arguments) noexcept {
  die_with(
      [](const void* text, va_list* values) {
        if (text) return located(formatted(static_cast<const char*>(text), values));
        Activation::current().settle();
        return located(thread_variables().error);
      },
      format, arguments);
}

XS_API [[noreturn]] void croak_sv(SV* error) noexcept {
  die_with([](const void* sv, va_list* /*none*/) { return located(value_of(static_cast<SV*>(const_cast<void*>(sv)))); },
           error, nullptr);
}

XS_API [[noreturn]] void croak_xs_usage(CV* code, const char* parameters) {
  const std::string message = "Usage: " + code->full_name() + "(" + parameters + ")";
  in_perl([&] { fail(message); });
  __builtin_unreachable();
}

XS_API [[noreturn]] void my_exit(U32 status) { exit_program(static_cast<int>(status)); }

XS_API SV* vmess(const char* format, va_list* arguments) {
  return mortal(new_scalar(located(formatted(format, arguments))));
}
XS_API SV* mess_sv(SV* message, bool /*consumes*/) { return mortal(new_scalar(located(value_of(message)))); }

XS_API void warn_sv(SV* message) {
  const Value warning = located(value_of(message));
  in_perl([&] { emit_warning(warning); });
}

XS_API void vwarn(const char* format, va_list* arguments) { warn_sv(mortal(new_scalar(formatted(format, arguments)))); }

// The category decides only whether it is fatal.
XS_API void vwarner(U32 categories, const char* format, va_list* arguments) {
  const std::string message = formatted(format, arguments)->to_utf8();
  in_perl([&] {
    const auto warns = [&](Warning category) { return warning_enabled(category) && (warn(category, message), true); };
    if (!any_category(categories, warns)) warn(message);
  });
}

XS_API bool ckwarn(U32 categories) {
  if (is_silenced()) return false;
  if (!current_site().pragmas.warnings && machine().warn_override == Machine::WarnOverride::None)
    return machine().warn_switch;
  return any_category(categories, [](Warning category) { return warning_enabled(category); });
}

XS_API bool ckwarn_d(U32 categories) {
  if (is_silenced()) return false;
  return (!current_site().pragmas.warnings && machine().warn_override != Machine::WarnOverride::Never) ||
         ckwarn(categories);
}

XS_API void report_uninit(SV* /*sv*/) {
  in_perl([] { warn_uninitialized({}); });
}

}  // namespace skein::xs
