// The public Runtime: running code, and reaching variables.
#include <cerrno>
#include <system_error>

#include "runtime/embedding/core.hpp"
#include "runtime/embedding/crossing.hpp"
#include "runtime/os/whole_file.hpp"
#include "vm/object/array.hpp"

namespace skein::api {
namespace {

Value last_of(List results) { return results.empty() ? Value() : std::move(results.back()); }

// `find` gives a variable, or null.
template <class Find>
Value reference_to(detail::Core& core, const Find& find) {
  Value reference;
  core.perform([&] {
    if (const Ref<Referent> target = find()) reference = detail::to_host(skein::Value::reference(*target));
  });
  return reference;
}

Value imported(detail::Core& core, const Value& literal) {
  return reference_to(core, [&] { return Ref<Referent>(detail::to_perl(literal).referent()); });
}

}  // namespace

Runtime::Runtime(const Options& options) : Runtime(std::shared_ptr<EventLoop>(), options) {}

Runtime::Runtime(std::shared_ptr<EventLoop> loop, const Options& options) {
  if (!(options.weight > 0)) throw Error("A runtime's weight must be above zero");
  core_ = std::make_shared<detail::Core>(std::move(loop), options);
  core_->open(options);
}

Runtime::~Runtime() {
  if (core_) core_->close();
}

Runtime& Runtime::operator=(Runtime&& other) noexcept {
  Runtime former(std::move(other));
  std::swap(core_, former.core_);
  return *this;
}

List Runtime::run(Request request) { return core_->call(std::move(request)); }

Canceller Runtime::start(Request request, Completion completion) {
  return core_->start(std::move(request), std::move(completion));
}

Value Runtime::eval(std::string_view source, std::string file) {
  return last_of(run({.form = Request::Form::Source, .target = source, .file = std::move(file)}));
}

Value Runtime::load(const std::string& path) {
  const std::optional<std::string> text = read_whole_file(path);
  if (const int error = errno; !text)
    throw Error("Can't open perl script \"" + path + "\": " + std::generic_category().message(error));
  return eval(*text, path);
}

Value Runtime::call(const Value& sub, const List& arguments) {
  return last_of(run({Request::Form::Sub, sub, arguments}));
}

List Runtime::call_list(const Value& sub, const List& arguments) {
  return run({Request::Form::Sub, sub, arguments, Context::List});
}

Value Runtime::call_method(const Value& invocant, std::string_view name, const List& arguments) {
  Request request{Request::Form::Method, name, arguments};
  request.arguments.insert(request.arguments.begin(), invocant);
  return last_of(run(std::move(request)));
}

Scalar Runtime::scalar(std::string_view name) {
  return reference_to(*core_, [&] { return Ref<Referent>(machine().glob(name).scalar()); }).scalar();
}

Array Runtime::array(std::string_view name) {
  return reference_to(*core_, [&] { return Ref<Referent>(machine().glob(name).array()); }).array();
}

Hash Runtime::hash(std::string_view name) {
  return reference_to(*core_, [&] { return Ref<Referent>(machine().glob(name).hash()); }).hash();
}

Value Runtime::code(std::string_view name) {
  return reference_to(*core_, [&] {
    const Glob* glob = machine().find_glob(name);
    return Ref<Referent>(glob ? glob->code() : nullptr);
  });
}

Scalar Runtime::new_scalar(const Value& value) {
  return reference_to(*core_, [&] { return Ref<Referent>(skein::Scalar::make(detail::to_perl(value))); }).scalar();
}

Array Runtime::new_array(const List& elements) { return imported(*core_, Value::array_of(elements)).array(); }

Hash Runtime::new_hash(const List& keys_and_values) { return imported(*core_, Value::hash_of(keys_and_values)).hash(); }

Value Runtime::format(std::string_view format, const List& arguments) {
  Value text;
  core_->perform([&] { text = detail::to_host(detail::formatted(format, arguments)); });
  return text;
}

void Runtime::start_closing(std::function<void()> completion) { core_->start_closing(std::move(completion)); }
void Runtime::kill() { core_->kill(); }
Stats Runtime::stats() const { return core_->stats(); }
void Runtime::send_signal(int signal) { core_->send_signal(signal); }
std::optional<int> Runtime::exit_status() const { return core_->exit_status(); }
std::size_t Runtime::memory_in_use() const { return core_->memory_in_use(); }
std::shared_ptr<EventLoop> Runtime::loop() const { return core_->loop(); }

}  // namespace skein::api
