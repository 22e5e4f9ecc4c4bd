#include "runtime/psgi/environment.hpp"

#include "runtime/io/builtin_layers.hpp"
#include "runtime/io/descriptor.hpp"
#include "runtime/io/handle.hpp"
#include "runtime/psgi/loan.hpp"

namespace skein::psgi {
namespace {

constexpr std::size_t usual_key_count = 32;

// The fixed keys, shared with compiled code so that its look-ups compare pointers.
struct Keys : Object {
  static Ref<String> key(std::string_view name) { return machine().intern(*String::make(name)); }

  const Ref<String> method = key("REQUEST_METHOD"), uri = key("REQUEST_URI"), path = key("PATH_INFO"),
                    query = key("QUERY_STRING"), protocol = key("SERVER_PROTOCOL"), host = key("HTTP_HOST"),
                    content_length = key("CONTENT_LENGTH"), server_name = key("SERVER_NAME"),
                    server_port = key("SERVER_PORT"), remote_address = key("REMOTE_ADDR"),
                    remote_port = key("REMOTE_PORT"), input = key("psgi.input"), io = key("psgix.io");
};

// psgix.io. Few applications look at it, so the handle is made when one does.
class LentSocket final : public Magic {
 public:
  explicit LentSocket(const std::shared_ptr<Job>& job) : job_(job) {}

  Value get() override {
    const std::shared_ptr<Job> job = job_.lock();
    const auto is_current = [&] { return !job->response.is_retired(); };
    if (value_.is(Tag::Absent) && job && is_current()) value_ = Loan::lend(job->response.client, is_current);
    return value_.is(Tag::Absent) ? Value() : value_;
  }
  void set(const Value& value) override { value_ = value; }

 private:
  const std::weak_ptr<Job> job_;
  Value value_ = Value::absent();
};

Ref<Glob> open_input(Ref<Layer> layers, FileAccess access) {
  Ref<Glob> input = Glob::make(machine().main_stash, machine().state<Keys>().input);
  HandleArgument(*input).ensure_file().open(std::move(layers), access);
  return input;
}

Ref<Glob> input_from(std::string_view bytes) {
  return open_input(make_scalar_layer(*Scalar::make(bytes), FileAccess::Read), FileAccess::Read);
}

// Most requests have no body, and so can share one.
struct EmptyInput : Object {
  Glob& get() {
    if (!handle || !HandleArgument(*handle).open_file()) handle = input_from("");
    return *handle;
  }

  Ref<Glob> handle;
};

Value take_body(Spool& body) {
  if (body.empty()) return Value::reference(machine().state<EmptyInput>().get());
  if (const int file = body.release_file(); file >= 0) {
    const Ref<Layer> layers = make_descriptor_layers(Descriptor::adopt(file, Descriptor::Type::File));
    return Value::reference(*open_input(layers, FileAccess::ReadWrite));
  }
  const Ref<Glob> input = input_from(body.front());
  body.truncate(0);
  return Value::reference(*input);
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(line.size() + 1);
  return line;
}

void add_fields(Hash& environment, std::string_view fields) {
  while (!fields.empty()) {
    const std::string_view key = take_line(fields), value = take_line(fields);
    Value& slot = environment.slot(*String::make(key));
    if (!slot.is_defined()) {
      slot = value;
      continue;
    }
    StringBuilder joined(slot.take_string());
    joined.append(key == "HTTP_COOKIE" ? "; " : ", ");
    joined.append(value);
    slot = joined.finish();
  }
}

}  // namespace

Ref<Hash> make_environment(const std::shared_ptr<Job>& job, Hash& constants) {
  const Keys& keys = machine().state<Keys>();
  Request& request = job->request;
  const Client& client = *job->response.client;
  const std::string_view target = request.target;
  const std::size_t question_mark = target.find('?');

  Ref<Hash> environment = Hash::make();
  const auto set = [&](const Ref<String>& key, Value value) { environment->slot(*key) = std::move(value); };
  environment->reserve(usual_key_count);
  set(keys.method, request.method);
  set(keys.uri, target);
  set(keys.path, request.path);
  set(keys.query, question_mark == std::string_view::npos ? "" : target.substr(question_mark + 1));
  set(keys.protocol, request.traits.is_http_1_0 ? "HTTP/1.0" : "HTTP/1.1");
  add_fields(*environment, request.fields);
  if (!request.authority.empty()) set(keys.host, request.authority);
  if (request.is_chunked) set(keys.content_length, request.body.size());
  set(keys.input, take_body(request.body));
  set(keys.server_name, client.local.host);
  set(keys.server_port, client.local.port);
  set(keys.remote_address, client.peer.host);
  set(keys.remote_port, client.peer.port);
  set(keys.io, alias(*Scalar::make_magical(make<LentSocket>(job))));
  for (const Hash::Entry& constant : constants.entries())
    if (constant.exists()) set(constant.key, load(constant.slot));
  return environment;
}

}  // namespace skein::psgi
