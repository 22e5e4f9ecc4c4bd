#include "vm/loading/hook_source.hpp"

#include "vm/exec/host.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/call.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/io.hpp"

namespace skein {

std::string HookSource::read_start() {
  std::string text;
  read_line(text);
  if (text.find('\0') != std::string::npos || text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
    while (read_line(text)) {}
  return text;
}

Io* HookSource::io() const {
  if (!handle_.is_defined()) return nullptr;
  return handle_.is(Tag::IoRef) ? &handle_.as<Io>() : handle_.as<Glob>().body->io.get();
}

// The program's $/ has no say in it, and its $. does not show it.
Value HookSource::next_line() {
  const Ref<Handle> file = io() ? io()->handle : nullptr;
  if (!file) return {};
  struct Unseen {
    Handle& file;
    const std::int64_t line_number = file.line_number;
    ThreadVariables& variables = thread_variables();
    const Value separator = std::exchange(variables.input_separator, "\n");
    const Ref<Scalar> last_read = std::exchange(variables.last_read, nullptr);
    ~Unseen() {
      file.line_number = line_number;
      variables.input_separator = separator;
      variables.last_read = last_read;
    }
  } const unseen{*file};
  return call_builtin("readline", List{handle_}, Want::Scalar).pop();
}

// The filter says whether there is more, or leaves it open.
bool HookSource::produce(std::string& out) {
  const Value line = next_line();
  LocalScalar topic(*machine().topic);
  topic.bind(line.is_defined() ? line : Value(""));
  const Value verdict = filter_.is_defined() ? call_scalar(filter_.as<Code>(), {0, state_}) : Value();
  if (const Value made = load(topic.slot()); made.is_defined()) out += Text(made).bytes();
  return verdict.is_defined() ? to_int(verdict) > 0 : line.is_defined();
}

// As in perl, DATA is the handle itself, which no filter sees. Without one it is empty.
bool HookSource::open_rest(Glob& data, Encoding encoding) {
  if (!io()) {
    machine().host.open_data(data, *String::make(""), "", 0, encoding);
    return true;
  }
  data.assign(Value::reference(*io()));
  if (encoding == Encoding::Utf8) call_builtin("binmode", List{handle_, Value(":utf8")}, Want::Scalar);
  return true;
}

}  // namespace skein
