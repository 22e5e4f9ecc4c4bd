// The natives of IO::Socket::SSL and Net::SSLeay. Their interfaces are in runtime/lib.
#include <algorithm>

#include "runtime/io/handle.hpp"
#include "runtime/modules/bundled/tls/certificate.hpp"
#include "runtime/modules/bundled/tls/session_transport.hpp"
#include "runtime/modules/registry.hpp"
#include "runtime/modules/skein/objects.hpp"
#include "runtime/os/system_call.hpp"

namespace skein {
namespace {

using tls::openssl;
using tls::Session;

// What a handle has by way of TLS.
struct Secured {
  explicit Secured(const Value& handle) : file(to_handle(handle).open_file()) {
    socket = file ? file->top->descriptor() : nullptr;
    if (const auto* transport = socket ? dynamic_cast<tls::SessionTransport*>(socket->transport.get()) : nullptr)
      session = transport->session();
  }
  explicit operator bool() const { return session || failed_with(ENOTCONN); }

  Ref<FileHandle> file;
  Ref<Descriptor> socket;
  Ref<Session> session;  // Null unless the handle is open and TLS has been started on it.
};

Ref<tls::Context> context_in(const Value& object) {
  tls::Context* context = unwrap<tls::Context>(object);
  if (!context) fail("Not a TLS context\n");
  return context;
}

// Input that was read ahead is dropped: anyone on the way could have sent it, and it would pass for the peer's.
void attach(const Value& handle, const Ref<Session>& session) {
  const Secured plain(handle);
  if (!plain.socket || !plain.file->flush() || !plain.file->is_open()) fail("The socket is not open\n");
  if (plain.socket->transport) fail("The socket is using TLS already\n");
  for (Layer* layer = plain.file->top.get(); layer; layer = layer->below.get()) layer->input.clear();
  plain.socket->transport = make<tls::SessionTransport>(*plain.socket, session);
}

// Output that is still buffered was meant for TLS, and is dropped. So was the rest of a write that is under way, and
// then the session stays.
bool detach(const Value& handle) {
  const Secured secured(handle);
  if (!secured.session) return true;
  if (secured.session->is_within_record()) return failed_with(EBUSY);
  for (Layer* layer = secured.file->top.get(); layer; layer = layer->below.get()) layer->output.clear();
  secured.socket->transport = nullptr;
  return true;
}

// Repeats a step until it succeeds, and gives its count. Nothing if it fails or parks.
template <class Step>
std::optional<std::size_t> complete(Call& call, Direction direction, const Step& step) {
  take_wake();
  for (;;) {
    const Secured secured(call[0]);
    if (!secured) return std::nullopt;
    const std::int64_t count = secured.socket->outcome_of(step(secured));
    if (count >= 0) return count;
    if (count == Descriptor::failed || secured.socket->wait(direction, &call) != Wake::Ready) return std::nullopt;
  }
}

void handshake(Call& call) {
  const Ref<Code> judge = call[1].is_defined() ? to_code(call[1]) : nullptr;
  const auto step = [&](const Secured& secured) { return secured.session->handshake(*secured.socket, judge.get()); };
  if (complete(call, Direction::Read, step)) call.give(true);
}

void send_close_notice(Call& call) {
  const auto step = [](const Secured& secured) { return secured.session->send_close_notice(*secured.socket); };
  if (complete(call, Direction::Write, step)) call.give(true);
}

void peek(Call& call) {
  std::string bytes(std::min<std::uint64_t>(to_uint(call[1]), SSL3_RT_MAX_PLAIN_LENGTH), '\0');
  const auto count = complete(call, Direction::Read, [&](const Secured& secured) {
    const std::string_view buffered = secured.file->top->input.view();
    if (buffered.empty()) return secured.session->peek(*secured.socket, bytes.data(), bytes.size());
    return static_cast<std::int64_t>(buffered.copy(bytes.data(), bytes.size()));
  });
  if (count) call.give(bytes.substr(0, *count));
}

// Undef if the handle has no session.
template <class Describe>
Value fact_of(const Value& handle, const Describe& describe) {
  const Secured secured(handle);
  return secured ? Value(describe(secured.session->native())) : Value();
}

Value text_or_undef(const char* text) { return text ? Value(text) : Value(); }

Value selected_protocol(const SSL* session) {
  const unsigned char* name = nullptr;
  unsigned size = 0;
  openssl().SSL_get0_alpn_selected(session, &name, &size);
  return size ? Value(std::string_view(reinterpret_cast<const char*>(name), size)) : Value();
}

// The peer's own comes first. OpenSSL leaves it out of the chain that a server sees.
List peer_certificates(const Value& handle) {
  const Secured secured(handle);
  X509* own = secured ? openssl().SSL_get0_peer_certificate(secured.session->native()) : nullptr;
  List chain;
  if (!own) return chain;
  chain.push(tls::certificate_object(own));
  for (X509* certificate : tls::elements_of<X509>(openssl().SSL_get_peer_cert_chain(secured.session->native())))
    if (certificate != own) chain.push(tls::certificate_object(certificate));
  return chain;
}

void define_contexts(Package& package) {
  package.define("_new_context",
                 [](Hash& settings) { return new_object(make<tls::Context>(settings), "IO::Socket::SSL::_Context"); });
  package.define("_serve_name", [](const Value& context, TextView host, const Value& other) {
    context_in(context)->serve_name(std::string(host.bytes), context_in(other));
  });
  package.define("_new_ticket", [] { return new_object(make<tls::Ticket>(), "IO::Socket::SSL::_Ticket"); });
  package.define("_system_ca_file", [] { return openssl().X509_get_default_cert_file(); });
  package.define("_system_ca_path", [] { return openssl().X509_get_default_cert_dir(); });
}

void define_session_control(Package& package) {
  package.define("_attach_server", [](const Value& handle, const Value& context) {
    attach(handle, make<Session>(context_in(context), tls::Role::Server));
  });
  package.define("_attach_client", [](const Value& handle, const Value& context, const Value& host, const Value& kept) {
    const Ref<Session> session = make<Session>(context_in(context), tls::Role::Client);
    if (host.is_defined()) session->ask_for(*to_bytes(host));
    if (tls::Ticket* ticket = unwrap<tls::Ticket>(kept)) session->resume_with(ticket);
    attach(handle, session);
  });
  package.define_native("_handshake", handshake);
  package.define_native("_send_close_notice", send_close_notice);
  package.define_native("_peek", peek);
  package.define("_abandon", [](const Value& handle) {
    if (const Secured secured(handle); secured.session) secured.socket->transport->abandon();
  });
  package.define("_detach", [](const Value& handle) { return detach(handle); });
}

void define_session_facts(Package& package) {
  package.define("_has_session", [](const Value& handle) { return static_cast<bool>(Secured(handle).session); });
  package.define("_is_established", [](const Value& handle) {
    const Secured secured(handle);
    return secured.session && secured.session->is_established();
  });
  package.define("_is_within_record", [](const Value& handle) {
    const Secured secured(handle);
    return secured.session && secured.session->is_within_record();
  });
  package.define("_may_have_unread_tickets", [](const Value& handle) {
    const Secured secured(handle);
    return secured.session && secured.session->may_have_unread_tickets();
  });
  package.define("pending", [](const Value& handle) {
    const Secured secured(handle);
    return secured.session ? secured.session->pending() + secured.file->top->input.size() : 0;
  });
  package.define("peer_certificates", [](const Value& handle) { return peer_certificates(handle); });
  package.define("_own_certificate", [](const Value& handle) {
    return fact_of(handle,
                   [](SSL* session) { return tls::certificate_object(openssl().SSL_get_certificate(session)); });
  });
  package.define("_protocol", [](const Value& handle) { return fact_of(handle, openssl().SSL_get_version); });
  package.define("get_sslversion_int", [](const Value& handle) { return fact_of(handle, openssl().SSL_version); });
  package.define("get_session_reused",
                 [](const Value& handle) { return fact_of(handle, openssl().SSL_session_reused); });
  package.define("alpn_selected", [](const Value& handle) { return fact_of(handle, selected_protocol); });
  package.define("get_cipher", [](const Value& handle) {
    return fact_of(
        handle, [](SSL* session) { return openssl().SSL_CIPHER_get_name(openssl().SSL_get_current_cipher(session)); });
  });
  package.define("get_servername", [](const Value& handle) {
    return fact_of(handle, [](SSL* session) {
      return text_or_undef(openssl().SSL_get_servername(session, TLSEXT_NAMETYPE_host_name));
    });
  });
}

}  // namespace

void boot_io_socket_ssl() {
  Package package("IO::Socket::SSL");
  define_contexts(package);
  define_session_control(package);
  define_session_facts(package);
  tls::define_certificates();
  package.constant("SSL_WANT_READ", tls::want_error(Direction::Read));
  package.constant("SSL_WANT_WRITE", tls::want_error(Direction::Write));
  package.constant("SSL_VERIFY_NONE", SSL_VERIFY_NONE);
  package.constant("SSL_VERIFY_PEER", SSL_VERIFY_PEER);
  package.constant("SSL_VERIFY_FAIL_IF_NO_PEER_CERT", SSL_VERIFY_FAIL_IF_NO_PEER_CERT);
  package.constant("SSL_VERIFY_CLIENT_ONCE", SSL_VERIFY_CLIENT_ONCE);
  package.constant("GEN_DNS", GEN_DNS);
  package.constant("GEN_IPADD", GEN_IPADD);
}

void boot_net_ssleay() {
  Package package("Net::SSLeay");
  package.constant("OPENSSL_VERSION_NUMBER", OPENSSL_VERSION_NUMBER);
  package.constant("MODE_AUTO_RETRY", SSL_MODE_AUTO_RETRY);
  package.constant("VERIFY_NONE", SSL_VERIFY_NONE);
  package.constant("VERIFY_PEER", SSL_VERIFY_PEER);
}

}  // namespace skein
