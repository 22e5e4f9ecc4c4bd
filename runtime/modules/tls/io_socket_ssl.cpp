// The natives of IO::Socket::SSL and Net::SSLeay. Their interfaces are in runtime/lib.
#include <algorithm>
#include <cstring>

#include "runtime/io/handle.hpp"
#include "runtime/modules/registry.hpp"
#include "runtime/modules/skein/objects.hpp"
#include "runtime/modules/tls/session.hpp"
#include "runtime/os/system_call.hpp"

namespace skein {
namespace {

using tls::openssl;
using tls::Session;

// What a handle has by way of TLS.
struct Secured {
  explicit Secured(const Value& handle) : file(to_handle(handle).open_file()) {
    socket = file ? file->top->descriptor() : nullptr;
    session = socket ? dynamic_cast<Session*>(socket->transport.get()) : nullptr;
  }
  explicit operator bool() const { return session || failed_with(ENOTCONN); }

  Ref<FileHandle> file;
  Ref<Descriptor> socket;
  Ref<Session> session;  // Null unless the handle is open and TLS has been started on it.
};

// Input that was read ahead is dropped: anyone on the way could have sent it, and it would pass for the peer's.
void attach(const Value& handle, const Value& context, bool is_server, const Value& asked_for, const Value& expected) {
  const Ref<String> sni_name = asked_for.is_defined() ? to_bytes(asked_for) : nullptr;
  const Ref<String> checked_name = expected.is_defined() ? to_bytes(expected) : nullptr;
  const Secured plain(handle);
  const tls::Context* shared = unwrap<tls::Context>(context);
  if (!plain.socket || !plain.file->flush() || !plain.file->is_open() || !shared) fail("The socket is not open\n");
  if (plain.socket->transport) fail("The socket is using TLS already\n");
  const Ref<Session> session = make<Session>(*plain.socket, *shared, is_server ? tls::Role::Server : tls::Role::Client);
  if (sni_name) session->ask_for(*sni_name);
  if (checked_name) session->expect(*checked_name);
  for (Layer* layer = plain.file->top.get(); layer; layer = layer->below.get()) layer->input.clear();
  plain.socket->transport = session;
}

// Repeats a step that is like a read until it succeeds, and gives its count. Nothing if it fails or parks.
template <class Step>
std::optional<std::size_t> complete(Call& call, const Value& handle, const Step& step) {
  take_wake();
  for (;;) {
    const Secured secured(handle);
    if (!secured) return std::nullopt;
    const std::int64_t count = secured.socket->outcome_of(step(secured));
    if (count >= 0) return count;
    if (count == Descriptor::failed || secured.socket->wait(Direction::Read, &call) != Wake::Ready) return std::nullopt;
  }
}

void handshake(Call& call) {
  if (complete(call, call[0], [](const Secured& secured) { return secured.session->handshake(); })) call.give(true);
}

void peek(Call& call) {
  std::string bytes(std::min<std::uint64_t>(to_uint(call[1]), SSL3_RT_MAX_PLAIN_LENGTH), '\0');
  const auto count = complete(call, call[0], [&](const Secured& secured) {
    const std::string_view buffered = secured.file->top->input.view();
    if (buffered.empty()) return secured.session->peek(bytes.data(), bytes.size());
    return static_cast<std::int64_t>(buffered.copy(bytes.data(), bytes.size()));
  });
  if (count) call.give(bytes.substr(0, *count));
}

Value text_or_undef(const char* text) { return text ? Value(text) : Value(); }

Value certificate_field(const Value& handle, std::string_view field) {
  const Secured secured(handle);
  const X509* certificate = secured ? openssl().SSL_get0_peer_certificate(secured.session->native()) : nullptr;
  if (!certificate) return {};
  X509_NAME* name = (field == "issuer" ? openssl().X509_get_issuer_name : openssl().X509_get_subject_name)(certificate);
  std::array<char, 4096> text{};
  if (field != "cn") return text_or_undef(openssl().X509_NAME_oneline(name, text.data(), text.size()));
  const int size = openssl().X509_NAME_get_text_by_NID(name, NID_commonName, text.data(), text.size());
  return size < 0 ? Value() : Value(std::string_view(text.data(), static_cast<std::size_t>(size)));
}

// `describe` gives a C string or null.
template <class Describe>
Value fact_of(const Value& handle, const Describe& describe) {
  const Secured secured(handle);
  return text_or_undef(secured ? describe(secured.session->native()) : nullptr);
}

void define_session_control(Package& package) {
  package.define("_new_context", [](Hash& settings) {
    return new_object(make<tls::Context>(settings), "IO::Socket::SSL::SSL_Context");
  });
  package.define("_attach", [](const Value& handle, const Value& context, bool is_server, const Value& asked_for,
                               const Value& expected) { attach(handle, context, is_server, asked_for, expected); });
  package.define_native("_handshake", handshake);
  package.define_native("_peek", peek);
  package.define("_finish", [](const Value& handle) {
    if (const Secured secured(handle); secured.session) secured.session->finish();
  });
  package.define("_abandon", [](const Value& handle) {
    if (const Secured secured(handle); secured.session) secured.session->abandon();
  });
  package.define("_detach", [](const Value& handle) {
    if (const Secured secured(handle); secured.session) secured.socket->transport = nullptr;
  });
}

void define_session_facts(Package& package) {
  package.define("_has_session", [](const Value& handle) { return static_cast<bool>(Secured(handle).session); });
  package.define("pending", [](const Value& handle) {
    const Secured secured(handle);
    return secured.session ? secured.session->pending() + secured.file->top->input.size() : 0;
  });
  package.define("_certificate_field",
                 [](const Value& handle, TextView field) { return certificate_field(handle, field.bytes); });
  package.define("_protocol", [](const Value& handle) { return fact_of(handle, openssl().SSL_get_version); });
  package.define("get_cipher", [](const Value& handle) {
    return fact_of(
        handle, [](SSL* session) { return openssl().SSL_CIPHER_get_name(openssl().SSL_get_current_cipher(session)); });
  });
  package.define("get_servername", [](const Value& handle) {
    return fact_of(handle,
                   [](SSL* session) { return openssl().SSL_get_servername(session, TLSEXT_NAMETYPE_host_name); });
  });
}

}  // namespace

void boot_io_socket_ssl() {
  Package package("IO::Socket::SSL");
  define_session_control(package);
  define_session_facts(package);
  package.constant("SSL_WANT_READ", tls::want_error(Direction::Read));
  package.constant("SSL_WANT_WRITE", tls::want_error(Direction::Write));
  package.constant("SSL_VERIFY_NONE", SSL_VERIFY_NONE);
  package.constant("SSL_VERIFY_PEER", SSL_VERIFY_PEER);
  package.constant("SSL_VERIFY_FAIL_IF_NO_PEER_CERT", SSL_VERIFY_FAIL_IF_NO_PEER_CERT);
  package.constant("SSL_VERIFY_CLIENT_ONCE", SSL_VERIFY_CLIENT_ONCE);
}

void boot_net_ssleay() {
  Package package("Net::SSLeay");
  package.constant("OPENSSL_VERSION_NUMBER", OPENSSL_VERSION_NUMBER);
  package.constant("MODE_AUTO_RETRY", SSL_MODE_AUTO_RETRY);
  package.constant("VERIFY_NONE", SSL_VERIFY_NONE);
  package.constant("VERIFY_PEER", SSL_VERIFY_PEER);
}

}  // namespace skein
