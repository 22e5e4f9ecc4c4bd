#include "runtime/modules/bundled/tls/context.hpp"

#include <algorithm>

#include "vm/object/containers.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"

namespace skein::tls {
namespace {

// A setting as a C string, which is null if it was not given.
class Setting {
 public:
  Setting(Hash& settings, const char* name) {
    if (const Value value = fetch(settings, name); value.is_defined()) text_ = to_bytes(value);
    if (text_ && text_->view().find('\0') != std::string_view::npos) fail(std::string(name) + " has a NUL in it\n");
  }
  const char* get() const { return text_ ? text_->data() : nullptr; }

 private:
  Ref<String> text_;
};

void check(long result, std::string_view action, const char* subject = "") {
  if (result != 1) fail("Failed to " + std::string(action) + subject + ": " + take_error() + "\n");
}

// Without this, OpenSSL would ask on the terminal, and block every thread.
int give_passphrase(char* into, int size, int /*is_writing*/, void* data) {
  const char* passphrase = data ? static_cast<const Setting*>(data)->get() : nullptr;
  return passphrase ? static_cast<int>(std::string_view(passphrase).copy(into, static_cast<std::size_t>(size))) : -1;
}

const unsigned char* unsigned_bytes(const std::string& text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

// The first of the client's protocols that the server has.
int select_protocol(SSL* /*session*/, const unsigned char** chosen, unsigned char* size, const unsigned char* offered,
                    unsigned offered_size, void* data) {
  const std::string& own = *static_cast<const std::string*>(data);
  unsigned char* common = nullptr;
  if (openssl().SSL_select_next_proto(&common, size, offered, offered_size, unsigned_bytes(own),
                                      static_cast<unsigned>(own.size())) != OPENSSL_NPN_NEGOTIATED)
    return SSL_TLSEXT_ERR_NOACK;
  *chosen = common;
  return SSL_TLSEXT_ERR_OK;
}

}  // namespace

Context::Context(Hash& settings) : native_(openssl().SSL_CTX_new(openssl().TLS_method()), openssl().SSL_CTX_free) {
  const OpenSsl& ssl = openssl();
  check(native() != nullptr, "set up TLS");
  ssl.ERR_clear_error();
  ssl.SSL_CTX_set_options(native(), SSL_OP_NO_RENEGOTIATION | SSL_OP_IGNORE_UNEXPECTED_EOF);
  ssl.SSL_CTX_set_mode(native(),
                       SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER | SSL_MODE_RELEASE_BUFFERS);
  limit_versions(settings);
  choose_ciphers(settings);
  offer_protocols(settings);
  trust(settings);
  check_revocations(settings);
  show_certificate(settings);
}

// A new context has the bounds of the system's configuration, or zero for none. They are only ever narrowed.
void Context::limit_versions(Hash& settings) {
  const OpenSsl& ssl = openssl();
  const long lowest = std::max<long>(to_int(fetch(settings, "lowest")), ssl.SSL_CTX_get_min_proto_version(native()));
  long highest = to_int(fetch(settings, "highest"));
  if (const long allowed = ssl.SSL_CTX_get_max_proto_version(native())) highest = std::min(highest, allowed);
  if (lowest > highest) fail("SSL_version and the system's OpenSSL configuration have no version in common\n");
  check(ssl.SSL_CTX_set_min_proto_version(native(), lowest), "set SSL_version");
  check(ssl.SSL_CTX_set_max_proto_version(native(), highest), "set SSL_version");
}

void Context::choose_ciphers(Hash& settings) {
  const OpenSsl& ssl = openssl();
  if (const Setting ciphers(settings, "SSL_cipher_list"); ciphers.get())
    check(ssl.SSL_CTX_set_cipher_list(native(), ciphers.get()), "set SSL_cipher_list");
  if (const Setting suites(settings, "SSL_ciphersuites"); suites.get())
    check(ssl.SSL_CTX_set_ciphersuites(native(), suites.get()), "set SSL_ciphersuites");
  if (const Setting groups(settings, "SSL_ecdh_curve"); groups.get())
    check(ssl.SSL_CTX_ctrl(native(), SSL_CTRL_SET_GROUPS_LIST, 0, const_cast<char*>(groups.get())),
          "set SSL_ecdh_curve");
  if (truth(fetch(settings, "SSL_honor_cipher_order")))
    ssl.SSL_CTX_set_options(native(), SSL_OP_CIPHER_SERVER_PREFERENCE);
}

void Context::offer_protocols(Hash& settings) {
  const OpenSsl& ssl = openssl();
  const Value protocols = fetch(settings, "protocols");
  if (!protocols.is_defined()) return;
  protocols_ = to_bytes(protocols)->view();
  if (ssl.SSL_CTX_set_alpn_protos(native(), unsigned_bytes(protocols_), static_cast<unsigned>(protocols_.size())) != 0)
    fail("SSL_alpn_protocols is not valid\n");
  ssl.SSL_CTX_set_alpn_select_cb(native(), select_protocol, &protocols_);
}

void Context::trust(Hash& settings) {
  const OpenSsl& ssl = openssl();
  const auto mode = static_cast<int>(to_int(fetch(settings, "SSL_verify_mode")));
  ssl.SSL_CTX_set_verify(native(), mode, nullptr);
  if (mode == SSL_VERIFY_NONE) return;
  // A server that checks its clients can resume a session only if it has one of these.
  constexpr unsigned char session_group[] = "Skein";
  ssl.SSL_CTX_set_session_id_context(native(), session_group, sizeof session_group);
  // Any certificate that the program trusts can end a chain, and not only a root.
  ssl.X509_VERIFY_PARAM_set_flags(ssl.SSL_CTX_get0_param(native()), X509_V_FLAG_PARTIAL_CHAIN);
  if (const Setting file(settings, "SSL_ca_file"), folder(settings, "SSL_ca_path"); file.get() || folder.get())
    check(ssl.SSL_CTX_load_verify_locations(native(), file.get(), folder.get()), "load CAs from ",
          file.get() ? file.get() : folder.get());
  if (const Setting file(settings, "SSL_client_ca_file"); file.get()) {
    STACK_OF(X509_NAME)* names = ssl.SSL_load_client_CA_file(file.get());
    check(names != nullptr, "load CAs from ", file.get());
    ssl.SSL_CTX_set_client_CA_list(native(), names);
  }
}

void Context::check_revocations(Hash& settings) {
  const OpenSsl& ssl = openssl();
  if (!truth(fetch(settings, "SSL_check_crl"))) return;
  ssl.X509_VERIFY_PARAM_set_flags(ssl.SSL_CTX_get0_param(native()), X509_V_FLAG_CRL_CHECK);
  const Setting file(settings, "SSL_crl_file");
  if (!file.get()) return;
  X509_LOOKUP* lookup = ssl.X509_STORE_add_lookup(ssl.SSL_CTX_get_cert_store(native()), ssl.X509_LOOKUP_file());
  check(lookup && ssl.X509_load_crl_file(lookup, file.get(), X509_FILETYPE_PEM) > 0, "load a revocation list from ",
        file.get());
}

void Context::show_certificate(Hash& settings) {
  const OpenSsl& ssl = openssl();
  const Setting chain(settings, "SSL_cert_file"), key_file(settings, "SSL_key_file");
  if (!chain.get()) return;
  const char* key = key_file.get() ? key_file.get() : chain.get();
  Setting passphrase(settings, "passphrase");
  ssl.SSL_CTX_set_default_passwd_cb(native(), give_passphrase);
  check(ssl.SSL_CTX_use_certificate_chain_file(native(), chain.get()), "load a certificate from ", chain.get());
  ssl.SSL_CTX_set_default_passwd_cb_userdata(native(), &passphrase);
  const int result = ssl.SSL_CTX_use_PrivateKey_file(native(), key, SSL_FILETYPE_PEM);
  ssl.SSL_CTX_set_default_passwd_cb_userdata(native(), nullptr);
  check(result, "load a key from ", key);
  check(ssl.SSL_CTX_check_private_key(native()), "match the certificate with ", key);
}

void Context::serve_name(std::string host, Ref<Context> context) {
  by_name_[std::move(host)] = std::move(context);
  int (*const choose)(SSL*, int*, void*) = [](SSL* session, int* /*alert*/, void* data) {
    const auto& by_name = static_cast<const Context*>(data)->by_name_;
    const char* asked_for = openssl().SSL_get_servername(session, TLSEXT_NAMETYPE_host_name);
    std::string name = asked_for ? asked_for : "";
    for (char& letter : name)
      if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
    auto found = by_name.find(name);
    if (found == by_name.end()) found = by_name.find("");
    const bool is_served = found != by_name.end() && openssl().SSL_set_SSL_CTX(session, found->second->native());
    return is_served ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_ALERT_FATAL;
  };
  openssl().SSL_CTX_callback_ctrl(native(), SSL_CTRL_SET_TLSEXT_SERVERNAME_CB, reinterpret_cast<void (*)()>(choose));
  openssl().SSL_CTX_set_tlsext_servername_arg(native(), this);
}

}  // namespace skein::tls
