#include "runtime/psgi/request.hpp"

#include <algorithm>
#include <charconv>
#include <cstring>

#include "runtime/io/builtin_layers.hpp"
#include "runtime/io/builtins.hpp"
#include "vm/exec/errors.hpp"

namespace skein::psgi {
namespace {

constexpr std::size_t most_in_memory = std::size_t{1} << 20;
constexpr std::size_t usual_key_count = 32;

Ref<Glob> new_input() { return Glob::make(machine().main_stash, machine().state<Keys>().input); }

Ref<Glob> input_from(Ref<String> text) {
  Ref<Glob> input = new_input();
  const Ref<Scalar> contents = Scalar::make(std::move(text));
  HandleArgument(*input).ensure_file().open(make_scalar_layer(*contents, FileAccess::Read), FileAccess::Read);
  return input;
}

// Most requests have no body, and so can share one.
struct EmptyInput : Object {
  Glob& get() {
    if (!handle || !HandleArgument(*handle).open_file()) handle = input_from(String::make(""));
    return *handle;
  }

  Ref<Glob> handle;
};

[[noreturn]] void fail_to_store() {
  fail("Can't keep the request body in a temporary file: " + std::string(std::strerror(thread_state().os_error)) +
       "\n");
}

// Null if an escape is malformed, or stands for NUL.
Ref<String> unescaped(std::string_view path) {
  StringBuilder decoded(path.size());
  for (std::size_t at; (at = path.find('%')) != std::string_view::npos; path.remove_prefix(at + 3)) {
    const std::string_view digits = path.substr(at + 1, 2);
    unsigned char byte = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr - digits.data() != 2 || byte == 0)
      return nullptr;
    decoded.append(path.substr(0, at));
    *decoded.extend(1) = static_cast<char>(byte);
  }
  decoded.append(path);
  return decoded.finish();
}

// Takes "http://host" from the front of a target, and gives the host. Null if it does not start like that.
Ref<String> take_authority(std::string_view& target) {
  const std::size_t scheme_size = target.find("://");
  const std::string_view scheme = target.substr(0, scheme_size);
  if (scheme_size == std::string_view::npos || !(is_named(scheme, "http") || is_named(scheme, "https"))) return nullptr;
  target.remove_prefix(scheme_size + 3);
  const std::string_view authority = target.substr(0, target.find_first_of("/?"));
  target.remove_prefix(authority.size());
  return authority.empty() || authority.find('@') != std::string_view::npos ? nullptr : String::make(authority);
}

Ref<String> key_of_field(std::string_view name) {
  const std::string_view prefix = is_named(name, "content-length") || is_named(name, "content-type") ? "" : "HTTP_";
  StringBuilder key(prefix.size() + name.size());
  key.append(prefix);
  std::ranges::transform(name, key.extend(name.size()), [](char letter) {
    return letter == '-' ? '_' : letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
  });
  return key.finish();
}

}  // namespace

bool is_named(std::string_view name, std::string_view lower_case) {
  return std::ranges::equal(name, lower_case, {}, [](char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  });
}

Ref<String> Keys::key(std::string_view name) { return machine().intern(*String::make(name)); }

void RequestBody::append(std::string_view bytes) {
  size_ += bytes.size();
  if (size_ > most_in_memory) {
    if (const Ref<String> start = std::move(text_)) write_to_file(start->view());
    return write_to_file(bytes);
  }
  StringBuilder builder(text_ ? std::move(text_) : String::with_capacity(bytes.size()));
  builder.append(bytes);
  text_ = builder.finish();
}

void RequestBody::write_to_file(std::string_view bytes) {
  const bool is_new = !file_;
  if (is_new) file_ = new_input();
  HandleArgument handle(*file_);
  if ((is_new && !open_temporary_file(handle)) || !handle.file()->top->write(bytes)) fail_to_store();
}

Value RequestBody::open() {
  if (text_) return Value::reference(*input_from(std::move(text_)));
  const Ref<Glob> file = std::move(file_);
  if (!file) return Value::reference(machine().state<EmptyInput>().get());
  if (!HandleArgument(*file).file()->top->seek(0, SEEK_SET)) fail_to_store();
  return Value::reference(*file);
}

bool Request::begin(std::string_view method, std::string_view target, bool is_http_1_0) {
  traits.is_head = method == "HEAD";
  traits.is_http_1_0 = is_http_1_0;
  method_ = String::make(method);
  target = target.substr(0, target.find('#'));
  const bool is_for_server = target == "*" && method == "OPTIONS";
  if (!target.starts_with('/') && !is_for_server && !(authority_ = take_authority(target))) return false;
  target_ = authority_ && !target.starts_with('/') ? String::make("/" + std::string(target)) : String::make(target);

  const std::string_view uri = is_for_server ? "" : target_->view();
  const std::size_t question_mark = uri.find('?');
  Ref<String> path = unescaped(uri.substr(0, question_mark));
  if (!path) return false;

  const Keys& keys = machine().state<Keys>();
  environment_ = Hash::make();
  environment_->reserve(usual_key_count);
  environment_->slot(*keys.method) = method_;
  environment_->slot(*keys.uri) = target_;
  environment_->slot(*keys.path) = std::move(path);
  environment_->slot(*keys.query) = question_mark == std::string_view::npos ? "" : uri.substr(question_mark + 1);
  environment_->slot(*keys.protocol) = is_http_1_0 ? "HTTP/1.0" : "HTTP/1.1";
  return true;
}

void Request::add_field(std::string_view name, std::string_view value) {
  // X_Forwarded_For would get the key of X-Forwarded-For, which a proxy vouches for.
  if (name.find('_') != std::string_view::npos) return;
  Value& slot = environment_->slot(*key_of_field(name));
  if (!slot.is_defined()) {
    slot = value;
    return;
  }
  StringBuilder joined(slot.take_string());
  joined.append(is_named(name, "cookie") ? "; " : ", ");
  joined.append(value);
  slot = joined.finish();
}

Ref<Hash> Request::finish() {
  const Keys& keys = machine().state<Keys>();
  if (authority_) environment_->slot(*keys.host) = authority_;
  if (is_chunked) environment_->slot(*keys.content_length) = body.size();
  Value input = body.open();
  environment_->slot(*keys.input) = std::move(input);
  return std::move(environment_);
}

std::string Request::describe() const {
  if (!target_) return "Between requests";
  return std::string(method_->view()) + " " + std::string(target_->view().substr(0, target_->view().find('?')));
}

}  // namespace skein::psgi
