// From a builtin's argument to its handle, and the warnings for a handle that will not do.
#include "runtime/io/builtins/builtins.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"
#include "vm/object/overload.hpp"
#include "vm/semantics/dereference.hpp"

namespace skein {
namespace {

std::string spaced_name(const HandleArgument& handle) {
  const std::string name = handle.name();
  return name.empty() ? name : " " + name;
}

void report_unusable(const HandleArgument& handle, std::string_view operation, std::string_view kind) {
  const FileHandle* file = handle.file();
  const bool is_closed = file && file->was_opened;
  const bool is_directory = file && file->directory;
  const Warning category = is_closed ? Warning::Closed : Warning::Unopened;
  if (warning_enabled(category)) {
    const std::string name = spaced_name(handle);
    warn(category, std::string(operation) + (is_closed ? " on closed " : " on unopened ") + std::string(kind) + name);
    if (is_directory)
      warn(category, "\t(Are you trying to call " + std::string(operation) + " on dirhandle" + name + "?)\n");
  }
  failed_with(EBADF);
}

bool refuse_direction(const HandleArgument& handle, std::string_view operation, std::string_view only_for) {
  if (!handle.open_file()) report_not_open(handle, operation);
  else warn(Warning::Io, "Filehandle" + spaced_name(handle) + " opened only for " + std::string(only_for));
  return failed_with(EBADF);
}

[[noreturn]] void fail_undefined_handle() { fail("Can't use an undefined value as a symbol reference"); }

bool is_name(const Value& plain) { return plain.is_defined() && !plain.is_reference() && !plain.is(Tag::Glob); }

}  // namespace

FileHandle& HandleArgument::ensure_file() {
  if (!io) io = glob->io();
  return skein::ensure_file(*io);
}

std::string HandleArgument::name() const {
  if (glob) return glob->name->to_utf8();
  return io ? "__ANONIO__" : "";
}

std::optional<HandleArgument> handle_if_any(const Value& plain) {
  if (plain.blessed() && !plain.is(Tag::IoRef) && is_overloaded(plain)) {
    const std::optional<Value> target = overloaded_unary(Overload::ToGlob, plain);
    if (target && !(target->is_reference() && target->counted() == plain.counted())) {
      check_stack_headroom();
      return handle_if_any(*target);
    }
  }
  const Value value = plain.is(Tag::ScalarRef) ? plain.as<Scalar>().get() : plain;
  if (plain.is(Tag::GlobRef) || value.is(Tag::Glob)) return HandleArgument(value.as<Glob>());
  if (!plain.is(Tag::IoRef)) return std::nullopt;
  HandleArgument handle;
  handle.io = plain.as<Io>();
  return handle;
}

HandleArgument to_handle(const Value& plain) {
  if (plain.is(Tag::GlobRef) && !plain.referent().has(Referent::OverloadsDeref)) [[likely]]
    return HandleArgument(plain.as<Glob>());
  if (std::optional<HandleArgument> handle = handle_if_any(plain)) return std::move(*handle);
  if (plain.is_reference()) fail("Not a GLOB reference");
  if (!plain.is_defined() && current_site().pragmas.has(hint::strict_refs)) fail_undefined_handle();
  if (Glob* glob = machine().find_glob(symbol_name(plain), current_site().package)) return HandleArgument(*glob);
  return HandleArgument(*Glob::make(current_site().package, String::make("")));
}

HandleArgument to_lasting_handle(const Value& plain) {
  if (!plain.is_defined()) fail_undefined_handle();
  return is_name(plain) ? HandleArgument(machine().glob(symbol_name(plain), current_site().package)) : to_handle(plain);
}

void refuse_symbolic_handle(const Value& plain) {
  if (!plain.is_defined()) fail_undefined_handle();
  if (!is_name(plain) || !current_site().pragmas.has(hint::strict_refs)) return;
  const Ref<String> name = to_string(plain);
  const Ref<String> shown = String::make(name->view().substr(0, name->byte_offset(32)), name->encoding());
  fail("Can't use string (\"" + shown->to_utf8() + (shown->size() < name->size() ? "\"..." : "\"") +
       ") as a symbol ref while \"strict refs\" in use");
}

HandleArgument to_new_handle(const Value& plain) {
  refuse_symbolic_handle(plain);
  HandleArgument handle = to_lasting_handle(plain);
  FileHandle& file = handle.ensure_file();
  if (handle.glob) file.name = handle.glob->name;
  return handle;
}

void report_not_open(const HandleArgument& handle, std::string_view operation) {
  report_unusable(handle, operation, "filehandle");
}

void report_not_socket(const HandleArgument& handle, std::string_view operation) {
  report_unusable(handle, operation, "socket");
}

bool check_readable(const HandleArgument& handle, std::string_view operation) {
  return (handle.file() && handle.file()->can_read()) || refuse_direction(handle, operation, "output");
}

bool check_writable(const HandleArgument& handle, std::string_view operation) {
  return (handle.file() && handle.file()->can_write()) || refuse_direction(handle, operation, "input");
}

List call_tied(const HandleArgument& handle, std::string_view method, Values arguments, Want want) {
  List all{load(handle.io->tied)};
  for (const Value& argument : arguments) all.push(argument);
  return call_method(method, all, want);
}

Value call_tied(const HandleArgument& handle, std::string_view method, Values arguments) {
  List results = call_tied(handle, method, arguments, Want::Scalar);
  return results.empty() ? Value() : results.pop();
}

}  // namespace skein
