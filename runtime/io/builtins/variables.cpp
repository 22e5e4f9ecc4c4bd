// The special variables that belong to input and output.
#include "runtime/io/builtins/builtins.hpp"
#include "vm/exec/binding.hpp"
#include "vm/exec/saved.hpp"

namespace skein {
namespace {

// The bits of $^H that say that %^H has default layers.
constexpr std::uint32_t lexical_layer_hints = 0xC0000;

FileHandle* last_read_file() {
  Glob* glob = last_read_glob(thread_variables());
  return glob && glob->body->io ? &ensure_file(*glob->body->io) : nullptr;
}

Value last_read_reference() {
  Glob* glob = last_read_glob(thread_variables());
  return glob && glob->body->io ? Value::reference(*glob) : Value();
}

// What $. gives once its handle is gone.
Value& last_line_number() {
  struct Kept : Object {
    Value number;
  };
  return thread_state().own<Kept>().number;
}

class SavedLastRead final : public Saved {
 public:
  SavedLastRead() {
    Glob* glob = last_read_glob(thread_variables());
    last_read_ = std::move(thread_variables().last_read);
    set_last_read(glob);
  }
  void restore() override { thread_variables().last_read = std::move(last_read_); }

 private:
  Ref<Scalar> last_read_;
};

// $. is a view of the handle that was last read, and `local` keeps which one that is.
class LineNumber final : public SelfSavingMagic {
 public:
  Value get() override {
    if (const FileHandle* file = last_read_file()) last_line_number() = file->line_number;
    return thread_variables().last_read ? last_line_number() : Value();
  }
  void set(const Value& value) override {
    const Value number = value.is_defined() ? Value(to_int(value)) : Value();
    last_line_number() = number;
    if (!thread_variables().last_read) thread_variables().last_read = Scalar::make();
    if (FileHandle* file = last_read_file(); file && number.is_defined()) file->line_number = number.as_int();
  }
  Ref<Saved> save() override { return make<SavedLastRead>(); }
};

void set_input_separator(const Value& value) {
  if (value.is_reference()) {
    const std::string type(reference_type(value.referent()));
    if (type != "SCALAR" && type != "LVALUE")
      fail("Setting $/ to a" + std::string(type[0] == 'A' || type[0] == 'O' ? "n " : " ") + type +
           " reference is forbidden");
    const std::int64_t size = to_int(value.as<Scalar>().get());
    if (size <= 0)
      fail(std::string("Setting $/ to a reference to ") + (size < 0 ? "a negative integer" : "zero") + " is forbidden");
  }
  thread_variables().input_separator = value;
}

Value get_autoflush() {
  const FileHandle* file = HandleArgument(selected_output()).file();
  return file && file->autoflush ? 1 : 0;
}

void set_autoflush(const Value& value) {
  const bool wanted = value.is_defined() && to_int(value) != 0;
  const Ref<FileHandle> file(ensure_file(selected_output().io()));
  if (!std::exchange(file->autoflush, wanted) && wanted && file->can_write()) file->flush();
}

// ${^OPEN} is the input and output layers of the code being compiled, with a NUL between them.
Value get_open_layers() {
  const Site* site = thread_variables().compiling;
  if (!site && io_state().run_time_layers.is_defined()) return io_state().run_time_layers;
  const Pragmas& pragmas = (site ? *site : current_site()).pragmas;
  const Value input = pragmas.entry("open<");
  return input.is_defined() ? Value(to_utf8(input) + '\0' + to_utf8(pragmas.entry("open>"))) : Value();
}

void set_open_layers(const Value& value) {
  const std::string layers = value.is_defined() ? to_utf8(value) : "";
  Site* site = thread_variables().compiling;
  if (!site) {
    io_state().run_time_layers = value;
    return;
  }
  Hash& table = site->pragmas.writable_table();
  if (!value.is_defined()) {
    table.remove(*String::make("open<"));
    table.remove(*String::make("open>"));
    site->pragmas.hints &= ~lexical_layer_hints;
    return;
  }
  const std::size_t split = layers.find('\0');
  table.slot("open<") = layers.substr(0, split);
  table.slot("open>") = split == std::string::npos ? "" : layers.substr(split + 1);
  site->pragmas.hints |= lexical_layer_hints | hint::has_table;
}

template <Value ThreadVariables::* variable>
Value get_variable() {
  return thread_variables().*variable;
}

}  // namespace

Glob& selected_output() {
  Ref<Glob>& selected = thread_variables().selected_output;
  if (!selected) selected = io_state().standard_output;
  return *selected;
}

void set_last_read(Glob* glob) {
  // A copy such as *STDIN may be a temporary, so the named glob stands in for it.
  if (glob && glob->has(Referent::IsGlobCopy) && glob->home)
    if (Glob* named = glob->home->find_glob(*glob->name); named && named->body == glob->body) glob = named;
  ThreadVariables& variables = thread_variables();
  if (last_read_glob(variables) == glob) return;
  if (!variables.last_read) variables.last_read = Scalar::make();
  variables.last_read->set(glob ? Value::reference(*glob) : Value());
  variables.last_read->weaken();
}

void install_io_variables() {
  machine().glob(".").scalar().attach(make<LineNumber>());
  define_special("|", get_autoflush, set_autoflush);
  define_special("/", get_variable<&ThreadVariables::input_separator>, set_input_separator, OnLocal::Undefine);
  define_special(
      "\\", get_variable<&ThreadVariables::output_separator>,
      [](const Value& value) {
        thread_variables().output_separator = value.is_defined() ? Value(to_string(value)) : Value();
      },
      OnLocal::Undefine);
  define_special(
      ",", get_variable<&ThreadVariables::field_separator>,
      [](const Value& value) { thread_variables().field_separator = value; }, OnLocal::Undefine);
  define_special("\014AST_FH", last_read_reference, nullptr);
  define_special("\017PEN", get_open_layers, set_open_layers);
  define_special(
      "\006", [] { return Value(io_state().highest_system_descriptor); },
      [](const Value& value) { io_state().highest_system_descriptor = to_int(value); });
  define_special(
      "\011", [] { return io_state().in_place_suffix; }, [](const Value& value) { io_state().in_place_suffix = value; },
      OnLocal::Undefine);
}

}  // namespace skein
