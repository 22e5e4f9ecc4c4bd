#include "runtime/embedding/crossing.hpp"

#include <boost/context/detail/exception.hpp>
#include <charconv>

#include "runtime/embedding/core.hpp"
#include "runtime/modules/skein/objects.hpp"
#include "vm/exec/chain_walk.hpp"
#include "vm/exec/compiler_interface.hpp"
#include "vm/object/containers.hpp"
#include "vm/semantics/sprintf.hpp"

namespace skein::api::detail {
namespace {

struct HostObject final : Object {
  explicit HostObject(Foreign held) : foreign(std::move(held)) {}
  const Foreign foreign;
};

Value::Type type_of(const skein::Value& value) {
  switch (value.tag()) {
    case Tag::Dual: return Value::Type::String;
    case Tag::ScalarRef: return Value::Type::Scalar;
    case Tag::ArrayRef: return Value::Type::Array;
    case Tag::HashRef: return Value::Type::Hash;
    case Tag::CodeRef: return Value::Type::Code;
    case Tag::GlobRef: return Value::Type::Glob;
    default: return Value::Type::Other;
  }
}

struct Importer {
  skein::Value operator()(std::monostate /*undef*/) const { return {}; }
  skein::Value operator()(const auto& number_or_bytes) const { return number_or_bytes; }
  skein::Value operator()(const Characters& text) const { return TextView{text.utf8, Encoding::Utf8}; }

  skein::Value operator()(const std::shared_ptr<const Literal>& literal) const {
    check_stack_headroom();
    const skein::List items = to_perl(literal->items);
    if (literal->type == Value::Type::Array) return skein::Value::reference(*skein::Array::make(items));
    const Ref<skein::Hash> hash = skein::Hash::make();
    replace_contents(*hash, items);
    return skein::Value::reference(*hash);
  }

  skein::Value operator()(const Foreign& foreign) const {
    const auto& names = Core::current().class_names;
    const auto name = names.find(foreign.type);
    if (name == names.end()) fail(std::string("No class has been defined for the C++ type ") + foreign.type.name());
    return skein::Value::reference(*wrap(make<HostObject>(foreign), machine().stash(name->second)));
  }

  skein::Value operator()(const std::shared_ptr<const Held>& held) const {
    if (held->core.get() != &Core::current()) fail("Can't use a reference that belongs to another runtime");
    return held->value;
  }
};

Ref<Code> compile(const Request& request) {
  const Ref<String> text = to_string(to_perl(request.target));
  SourceUnit unit;
  unit.origin = request.file.empty() ? SourceUnit::Origin::Eval : SourceUnit::Origin::File;
  unit.name =
      String::make(request.file.empty() ? "(eval " + std::to_string(++machine().eval_count) + ")" : request.file);
  unit.text = text->view();
  unit.is_characters = text->is_utf8();
  return machine().compiler.compile(std::move(unit));
}

Ref<Code> code_for(const Request& request, Values arguments) {
  if (request.form == Request::Form::Source) return compile(request);
  if (request.form == Request::Form::Sub) return to_code(to_perl(request.target));
  if (arguments.empty()) fail("A method call needs an invocant");
  return resolve_method(arguments[0], *String::from_utf8(request.target.to_string()));
}

}  // namespace

Held::Held(const skein::Value& held)
    : core(Core::current().shared_from_this()), type(type_of(held)), is_reference(held.is_reference()), value(held) {}

Held::~Held() { core->release(value); }

Value to_host(const skein::Value& slot) {
  const skein::Value value = load(slot);
  switch (value.tag()) {
    case Tag::Undef: return {};
    case Tag::Bool: return value.as_int() != 0;
    case Tag::Int: return value.as_int();
    case Tag::UInt: return value.as_uint();
    case Tag::Num: return value.as_num();
    case Tag::Str:
    case Tag::NumericStr:
      if (value.as_string().is_utf8()) return Access::make(Characters{std::string(value.as_string().view())});
      return value.as_string().view();
    default: return Access::make(std::make_shared<const Held>(value));
  }
}

List to_host(Values slots) {
  List values;
  values.reserve(slots.size());
  for (const skein::Value& slot : slots) values.push_back(to_host(slot));
  return values;
}

skein::Value to_perl(const Value& value) { return std::visit(Importer(), Access::data(value)); }

skein::List to_perl(const List& values) {
  skein::List imported;
  for (const Value& value : values) imported.push(to_perl(value));
  return imported;
}

Ref<String> formatted(std::string_view format, const List& arguments) {
  skein::List values{format};
  values.take(to_perl(arguments));
  StringBuilder text;
  format_into(text, values);
  return text.finish();
}

const Foreign* foreign_in(const skein::Value& reference) {
  const HostObject* object = unwrap<HostObject>(reference);
  return object ? &object->foreign : nullptr;
}

// The place is the last " at FILE line N" of the first line that has one.
Error error_with_location(const std::string& message, Value value, Error::Kind kind, const Site* site) {
  constexpr std::string_view at = " at ", line = " line ";
  for (std::size_t found = message.find(line); found != std::string::npos; found = message.find(line, found + 1)) {
    const std::size_t start = message.rfind(at, found);
    unsigned number = 0;
    const char* end = std::from_chars(&message[found + line.size()], message.data() + message.size(), number).ptr;
    if (start == std::string::npos || start + at.size() > found || number == 0 || (*end != '.' && *end != ','))
      continue;
    return {message, std::move(value), message.substr(start + at.size(), found - start - at.size()), number, kind};
  }
  return {message, std::move(value), site ? site->file->to_utf8() : "", site ? site->line : 0, kind};
}

Error to_error(const skein::Value& error, const Site* site) {
  std::string message;
  if (attempt([&] { message = to_string(error)->view(); }).failed) message = address_string(error)->view();
  return error_with_location(message, to_host(error), Error::Kind::Died, site);
}

std::vector<Error::Frame> frames_in_progress() {
  constexpr std::size_t most_frames = 1000;
  std::vector<Error::Frame> frames;
  for (const Frame& frame : frames_from(current_continuation(), Links::Known)) {
    const std::string sub = frame.body.role == Body::Role::Sub ? frame.code().full_name() : "";
    frames.push_back({sub, frame.site().file->to_utf8(), frame.site().line});
    if (frames.size() == most_frames) break;
  }
  return frames;
}

std::string message_of(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& standard) {
    return standard.what();
  } catch (...) {
    return "A C++ exception of an unknown type was thrown";
  }
}

// Perl must not run inside a catch block, so the exception is only looked at there.
void raise_exception(const std::exception_ptr& error) {
  Value value;
  try {
    std::rethrow_exception(error);
  } catch (const Error& known) {
    value = known.value();
  } catch (...) {
    value = message_of(error);
  }
  const skein::Value imported = to_perl(value);
  raise(imported.is_reference() ? imported : with_location(to_string(imported)->text()));
}

std::exception_ptr exception_from(const std::function<void()>& action) {
  try {
    action();
    return nullptr;
  } catch (const Unwinding&) {
    throw;
  } catch (const boost::context::detail::forced_unwind&) {
    throw;
  } catch (...) {
    return std::current_exception();
  }
}

void call_host(const std::function<void()>& function) {
  PendingUnwind& pending = thread_variables().unwind;
  PendingUnwind outer = std::exchange(pending, {});
  const std::exception_ptr error = exception_from(function);
  if (pending.reason != PendingUnwind::Reason::None) throw Unwinding{};
  pending = std::move(outer);
  if (error) raise_exception(error);
}

Ref<skein::Continuation> call_for(const Request& request) {
  static_assert(static_cast<Want>(Context::Scalar) == Want::Scalar && static_cast<Want>(Context::List) == Want::List);
  const Ref<skein::Array> arguments = skein::Array::with_capacity(request.arguments.size());
  for (const Value& argument : request.arguments) arguments->push(to_perl(argument));
  const Ref<Code> code = code_for(request, {arguments->begin(), arguments->size()});
  return pending_call(*code, static_cast<Want>(request.context), *arguments);
}

void define_sub(std::string_view name, Native::Function function, Ref<Object> data) {
  const Glob& glob = machine().glob(name);
  Package(glob.home->name->to_utf8())
      .define_native(glob.name->to_utf8(), function, Native::Arguments::Copied, skein::Value::object(std::move(data)));
}

skein::List run_to_end(Ref<skein::Continuation> top) {
  const auto enter = [](Call& call) { delegate(call, call.data().as<skein::Continuation>()); };
  const Ref<Native> native = make<Native>(enter, Native::Arguments::Copied);
  native->data = skein::Value::object(std::move(top));
  return skein::call(*Code::make(native), {}, Want::List);
}

}  // namespace skein::api::detail
