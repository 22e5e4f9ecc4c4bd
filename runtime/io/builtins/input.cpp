// readline, eof, getc and read: the builtins that go through a handle's buffer.
#include <cstdio>

#include "runtime/io/builtins/builtins.hpp"
#include "runtime/io/builtins/read_target.hpp"
#include "runtime/io/descriptor.hpp"
#include "runtime/io/reader.hpp"
#include "vm/base/utf8.hpp"
#include "vm/exec/binding.hpp"
#include "vm/object/overload.hpp"

namespace skein {
namespace {

// The argument of a tied handle's EOF.
enum class EofForm : std::uint8_t { LastRead, Named, AllArguments };

// A buffered read goes on after a signal's handler, as in perl; only a `close` ends it.
bool resume_read() { return resume_waiting() != Wake::Closed || failed_with(EBADF); }

void warn_if_malformed(const String& line) {
  const std::string_view text = line.view();
  if (utf8::is_valid(text) || !warning_enabled(Warning::Utf8)) return;
  std::size_t at = 0;
  while (at < text.size()) {
    const std::string_view sequence = text.substr(at, utf8::sequence_size(text[at]));
    if (sequence.empty() || !utf8::is_valid(sequence)) break;
    at += sequence.size();
  }
  char message[64];
  std::snprintf(message, sizeof message, "utf8 \"\\x%02X\" does not map to Unicode",
                static_cast<unsigned char>(line.data()[at]));
  warn(Warning::Utf8, message);
}

[[gnu::always_inline]] inline Value count_line(FileHandle& file, Ref<String> line) {
  ++file.line_number;
  file.has_read = true;
  if (line->is_utf8()) warn_if_malformed(*line);
  return line;
}

// A failed read is remembered for `close`, except where perl keeps a stream for each direction and closes the other.
void end_reading(FileHandle& file) {
  Descriptor* descriptor = file.can_write() ? file.top->descriptor() : nullptr;
  if (descriptor && descriptor->may_wait()) file.clear_error();
}

// False if there is nothing to read from.
bool prepare_for_lines(HandleArgument& handle, ArgumentNames names) {
  if (handle.file() && handle.file()->can_read()) [[likely]]
    return true;
  if (!handle.open_file() && is_argv(handle)) return open_next_argument(handle, names);
  const int os_error = thread_state().os_error;  // It may say why the handle could not be opened.
  const bool is_readable = check_readable(handle, "readline()");
  if (!handle.open_file()) thread_state().os_error = os_error;
  return is_readable;
}

Value next_line(HandleArgument& handle, ArgumentNames names, Call* call) {
  if (!prepare_for_lines(handle, names)) return {};
  const Ref<FileHandle> file = handle.file();
  do {
    Reader reader(*file->top, call);
    const Value separator = thread_variables().input_separator;
    if (Ref<String> line = reader.record(separator)) [[likely]]
      return count_line(*file, std::move(line));
    if (reader.is_parked()) return {};
    if (!separator.is_defined() && !file->has_read && !reader.has_failed()) return count_line(*file, String::make(""));
    end_reading(*file);
  } while (is_argv(handle) && open_next_argument(handle, names) && file->is_open());
  return {};
}

void read_all_lines(HandleArgument& handle, ArgumentNames names, Call& call) {
  if (!prepare_for_lines(handle, names)) return;
  const Ref<FileHandle> file = handle.file();
  const Value separator = thread_variables().input_separator;
  do {
    Reader reader(*file->top, call.results.empty() ? &call : nullptr);
    // Taking no line until all have come makes the whole read one that either happens or does not.
    const bool may_wait = file->top->descriptor() && file->top->descriptor()->may_wait();
    if (may_wait) reader.buffer_everything();
    if (reader.is_parked()) return;
    Pace pace;
    while (Ref<String> line = reader.record(separator)) {
      call.results.push(count_line(*file, std::move(line)));
      pace.step(may_wait ? 0 : 4);
    }
    end_reading(*file);
  } while (is_argv(handle) && open_next_argument(handle, names) && file->is_open());
}

void read_lines(Call& call, HandleArgument handle, ArgumentNames names) {
  if (last_read_glob(thread_variables()) != handle.glob.get()) set_last_read(handle.glob.get());
  if (handle.is_tied()) [[unlikely]] {
    call.results = call_tied(handle, "READLINE", {}, call.wants_list() ? Want::List : Want::Scalar);
  } else if (call.wants_list()) {
    read_all_lines(handle, names, call);
  } else if (Value line = next_line(handle, names, &call); line.is_defined()) {
    call.give(std::move(line));
  }
}

// The usual case, in which nothing can run or wait: the next line from the same handle as last time is in its buffer.
bool take_buffered_line(Call& call) {
  const ThreadVariables& variables = thread_variables();
  const Value &argument = call[0], &separator = variables.input_separator;
  if (!argument.is(Tag::GlobRef) || argument.blessed() || &argument.as<Glob>() != last_read_glob(variables) ||
      call.wants_list() || !separator.is_string() || separator.as_string().view() != "\n")
    return false;
  Io* io = argument.as<Glob>().body->io.get();
  FileHandle* file = io && !io->tied.is_defined() ? file_of(*io) : nullptr;
  if (!file || !file->can_read() || file->top->is_utf8 || file->top->source_may_change) return false;
  ByteQueue& input = file->top->input;
  const std::size_t size = input.view().find('\n') + 1;
  if (size == 0 || size == input.size()) return false;
  call.give(count_line(*file, String::make({input.view().data(), size})));
  input.consume(size);
  return true;
}

bool iterate_overloaded(Call& call) {
  Code* method = overload_method(Overload::Iterate, call[0]);
  if (!method) return false;
  const List arguments{call[0], Value(), Value(false)};
  call.results = skein::call(*method, arguments, call.want);
  return true;
}

void read_literal_arguments(Call& call) {
  if (resume_read()) read_lines(call, HandleArgument(*io_state().argv), ArgumentNames::Literal);
}

bool is_at_end(const HandleArgument& handle) {
  if (!handle.open_file() || !check_readable(handle, "eof()")) return true;
  const int os_error = thread_state().os_error;
  const bool has_input = Reader(*handle.file()->top, nullptr).has_input();
  thread_state().os_error = os_error;
  return !has_input;
}

Value tied_eof(const HandleArgument& handle, EofForm form) {
  Value argument = static_cast<int>(form);
  return call_tied(handle, "EOF", {&argument, 1});
}

Value eof(Values arguments) {
  Glob* last = last_read_glob(thread_variables());
  if (arguments.empty() && !last) return true;
  const HandleArgument handle = arguments.empty() ? HandleArgument(*last) : to_handle(arguments[0]);
  if (handle.glob.get() != last) set_last_read(handle.glob.get());
  if (handle.is_tied()) return tied_eof(handle, arguments.empty() ? EofForm::LastRead : EofForm::Named);
  return is_at_end(handle);
}

Value end_of_arguments() {
  HandleArgument handle(*io_state().argv);
  set_last_read(handle.glob.get());
  if (handle.is_tied()) return tied_eof(handle, EofForm::AllArguments);
  while (is_at_end(handle))
    if (!open_next_argument(handle, ArgumentNames::Magical)) return true;
  return false;
}

void get_character(Call& call) {
  if (!resume_read()) return call.give({});
  const HandleArgument handle = call.size() ? to_handle(call[0]) : HandleArgument(*io_state().standard_input);
  if (handle.is_tied()) return call.give(call_tied(handle, "GETC"));
  if (!check_readable(handle, "getc()")) return call.give({});
  Reader reader(*handle.file()->top, &call);
  Ref<String> character = reader.take(reader.buffer_characters(1));
  if (!character && !reader.is_parked() && !reader.has_failed()) failed_with(EBADF);  // Perl's word for the end.
  if (!reader.is_parked()) call.give(character ? Value(std::move(character)) : Value());
}

void read_characters(Call& call) {
  if (!resume_read()) return call.give({});
  const HandleArgument handle = to_handle(call[0]);
  if (handle.is_tied()) return call.give(call_tied(handle, "READ", tied_read_arguments(call.arguments)));
  const std::size_t length = to_length(call[2]);
  ReadTarget target(call[1], call.size() > 3 ? to_int(call[3]) : 0);
  if (!check_readable(handle, "read()")) return call.give({});

  const Ref<Layer> layer = handle.file()->top;
  Reader reader(*layer, &call);
  const std::size_t size = reader.buffer_characters(length);
  if (reader.is_parked()) return;
  if (size == 0 && reader.has_failed()) return call.give({});
  const std::string_view bytes = layer->input.view().substr(0, size);
  const bool is_text = layer->is_utf8 && !current_site().pragmas.has(hint::bytes);
  call.give(is_text ? utf8::length(bytes) : size);
  Ref<String> text = target.joined_with({bytes, is_text ? Encoding::Utf8 : Encoding::Bytes});
  layer->input.consume(size);
  target.store(std::move(text));
}

}  // namespace

void readline(Call& call) {
  if (!resume_read() || take_buffered_line(call)) return;
  if (call.size() == 0) return read_lines(call, HandleArgument(*io_state().argv), ArgumentNames::Magical);
  const Value& argument = call.arguments[0];
  if (argument.blessed() && iterate_overloaded(call)) return;
  if (argument.is_defined()) return read_lines(call, to_handle(argument), ArgumentNames::Magical);
  warn_uninitialized(argument);
  report_not_open({}, "readline()");
}

Value read_line(const HandleArgument& handle) {
  set_last_read(handle.glob.get());
  if (handle.is_tied()) return call_tied(handle, "READLINE");
  HandleArgument source = handle;
  return next_line(source, ArgumentNames::Magical, nullptr);
}

void install_input_builtins() {
  Package builtins = Package::builtins();
  builtins.define_native("readline", readline);
  builtins.define_native("<<>>", read_literal_arguments);
  builtins.define("eof", [](Values arguments) { return eof(arguments); });
  builtins.define("eof()", [] { return end_of_arguments(); });
  builtins.define_native("getc", get_character);
  builtins.define_native("read", read_characters);
}

}  // namespace skein
