// print, say and printf. Their arguments go straight into the top layer's buffer.
#include <algorithm>
#include <cstdio>

#include "runtime/io/builtins/builtins.hpp"
#include "scheduler/core/tenant.hpp"
#include "vm/base/utf8.hpp"
#include "vm/exec/binding.hpp"
#include "vm/semantics/sprintf.hpp"

namespace skein {
namespace {

enum class Printer : std::uint8_t { Print, Say };

void warn_of_character(std::uint64_t character) {
  const auto report = [&](Warning category, const char* format) {
    if (!warning_enabled(category)) return;
    char text[200];
    std::snprintf(text, sizeof text, format, character, current_operation().c_str());
    warn(category, text);
  };
  if (character > 0x7FFFFFFF)
    report(Warning::NonUnicode,
           "Code point 0x%lX is not Unicode, requires a Perl extension, and so is not portable in %s");
  else if (character > 0x10FFFF)
    report(Warning::NonUnicode, "Code point 0x%04lX is not Unicode, may not be portable in %s");
  else if (character >= 0xD800 && character <= 0xDFFF)
    report(Warning::Surrogate, "Unicode surrogate U+%04lX is illegal in UTF-8%.0s");
  else if ((character >= 0xFDD0 && character <= 0xFDEF) || (character & 0xFFFE) == 0xFFFE)
    report(Warning::Nonchar, "Unicode non-character U+%04lX is not recommended for open interchange in %s");
}

void warn_of_unportable_characters(std::string_view text) {
  for (std::size_t at = 0; at < text.size();) {
    if (static_cast<unsigned char>(text[at]) < 0xED) ++at;
    else warn_of_character(utf8::decode(text, at));
  }
}

// Appends nothing if a character is above 255.
bool append_downgraded(ByteQueue& out, std::string_view text) {
  char* const start = out.room(text.size());
  char* next = start;
  for (std::size_t at = 0; at < text.size();) {
    const bool is_overlong = (text[at] & 0xFE) == 0xC0;
    const std::uint64_t character = utf8::decode(text, at);
    if (character > 0xFF || is_overlong) return false;
    *next++ = static_cast<char>(character);
  }
  out.commit(static_cast<std::size_t>(next - start));
  return true;
}

[[gnu::always_inline]] inline void append_value(Layer& layer, const Value& value) {
  if (value.is_string() && !value.as_string().is_utf8() && !layer.is_utf8) [[likely]] {
    layer.output.append(value.as_string().view());
  } else if (value.is_number()) {
    char digits[number_text_size];
    layer.output.append(format_number(value, digits));
  } else {
    append_text(layer, Text(value));
  }
}

HandleArgument output_handle(const Value& argument) {
  if (argument.is(Tag::Absent)) return HandleArgument(selected_output());
  if (!argument.is_reference()) refuse_symbolic_handle(argument);
  return to_handle(argument);
}

// For a tied handle, `say` is PRINT with a newline in the output separator.
Value say_to_tied(const HandleArgument& handle, Values items) {
  struct Restorer {
    Value separator;
    ~Restorer() { thread_variables().output_separator = std::move(separator); }
  } restorer{std::exchange(thread_variables().output_separator, Value("\n"))};
  return call_tied(handle, "PRINT", items);
}

bool converts_without_perl(const Value& value) { return value.is_string() || value.is_number(); }

// An overload or a warning handler may wait, and another thread's print must not land in the middle of this one.
bool could_be_interleaved(Values items) {
  if (items.size() < 2 || std::all_of(items.begin(), items.end(), converts_without_perl)) [[likely]]
    return false;
  auto& threads = Tenant::current().live_threads();
  return !threads.empty() && &threads.front() != &threads.back();
}

void append_separator(Layer& layer) {
  const Value separator =
      machine().has_tied_specials ? machine().glob(",").scalar().get() : thread_variables().field_separator;
  if (separator.is_defined()) append_value(layer, separator);
}

template <Printer printer>
void print_converted(Call& call);

template <Printer printer>
[[gnu::always_inline]] inline void print_items(Call& call, FileHandle& file) {
  if (could_be_interleaved(call.arguments.subspan(1))) return print_converted<printer>(call);
  const Ref<FileHandle> kept(file);
  const Ref<Layer> layer = file.top;
  const ThreadVariables& variables = thread_variables();
  layer->begin_write();
  for (std::size_t index = 1; index < call.size(); ++index) {
    if (index > 1 && (variables.field_separator.is_defined() || machine().has_tied_specials)) append_separator(*layer);
    append_value(*layer, call.arguments[index]);
  }
  if constexpr (printer == Printer::Say) layer->output.append("\n");
  else if (variables.output_separator.is_defined()) append_value(*layer, Value(variables.output_separator));
  call.give(finish_output(file, *layer) ? Value(true) : Value());
}

template <Printer printer>
void print(Call& call) {
  const bool is_plain_glob = call[0].is(Tag::GlobRef) && !call[0].referent().has(Referent::OverloadsDeref);
  if (Io* io = is_plain_glob ? call[0].as<Glob>().body->io.get() : nullptr; io && !io->tied.is_defined())
    if (FileHandle* file = file_of(*io); file && file->can_write()) [[likely]]
      return print_items<printer>(call, *file);
  const HandleArgument handle = output_handle(call[0]);
  FileHandle* file = handle.file();
  if (handle.is_tied()) [[unlikely]] {
    const Values items = call.arguments.subspan(1);
    return call.give(printer == Printer::Say ? say_to_tied(handle, items) : call_tied(handle, "PRINT", items));
  }
  if (file && file->can_write()) [[likely]]
    return print_items<printer>(call, *file);
  check_writable(handle, printer == Printer::Say ? "say()" : "print()");
  call.give({});
}

template <Printer printer>
void print_converted(Call& call) {
  List converted{call[0]};
  for (const Value& item : call.arguments.subspan(1)) converted.push(to_string(item));
  Call printing(call.code, converted, call.want);
  print<printer>(printing);
  call.give(printing.has_result ? std::move(printing.result) : Value());
}

void print_formatted(Call& call) {
  const HandleArgument handle = output_handle(call[0]);
  const Values items = call.arguments.subspan(1);
  if (handle.is_tied()) return call.give(call_tied(handle, "PRINTF", items));
  if (!check_writable(handle, "printf()")) return call.give({});
  StringBuilder text(96);
  format_into(text, items);
  call.give(write_text(handle, text.string().text(), "printf()") ? Value(true) : Value());
}

bool pass_print_on(const FileHandle& file, Layer& layer) {
  if (!layer.below) return file.autoflush ? layer.flush() : layer.commit();
  layer.expect_print(layer.write_start);
  const bool is_passed = file.autoflush ? layer.flush() : layer.commit();
  layer.expect_print(std::nullopt);
  return is_passed;
}

}  // namespace

bool write_text(const HandleArgument& handle, TextView text, std::string_view operation) {
  if (!check_writable(handle, operation)) return false;
  const Ref<FileHandle> file = handle.file();
  const Ref<Layer> layer = file->top;
  layer->begin_write();
  append_text(*layer, text);
  return finish_output(*file, *layer);
}

void append_text(Layer& layer, TextView text) {
  if (text.is_utf8() && layer.is_utf8) {
    warn_of_unportable_characters(text.bytes);
  } else if (text.is_utf8() != layer.is_utf8 && !utf8::is_ascii(text.bytes)) {
    if (layer.is_utf8) return layer.output.append(utf8::from_latin1(text.bytes));
    if (!current_site().pragmas.has(hint::bytes)) {
      if (append_downgraded(layer.output, text.bytes)) return;
      warn_by_default(Warning::Utf8, "Wide character in " + current_operation());
    }
  }
  layer.output.append(text.bytes);
}

bool finish_output(FileHandle& file, Layer& layer) {
  if ((!file.autoflush && layer.output.size() < layer.drain_size) || pass_print_on(file, layer)) [[likely]]
    return !layer.error || failed_with(layer.error);
  if (thread_state().os_error != EPIPE) return false;
  deliver_signals();
  return failed_with(EPIPE);
}

void install_output_builtins() {
  Package builtins = Package::builtins();
  builtins.define_native("print", print<Printer::Print>);
  builtins.define_native("say", print<Printer::Say>);
  builtins.define_native("printf", print_formatted);
}

}  // namespace skein
