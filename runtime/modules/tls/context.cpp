#include "runtime/modules/tls/context.hpp"

#include "vm/exec/errors.hpp"
#include "vm/value/containers.hpp"
#include "vm/value/convert.hpp"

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

// Or else OpenSSL would ask on the terminal, and block every thread.
int refuse_passphrase(char* /*into*/, int /*size*/, int /*is_writing*/, void* /*data*/) { return -1; }

}  // namespace

Context::Context(Hash& settings) : native_(openssl().SSL_CTX_new(openssl().TLS_method()), openssl().SSL_CTX_free) {
  const OpenSsl& ssl = openssl();
  check(native() != nullptr, "set up TLS");
  ssl.ERR_clear_error();
  ssl.SSL_CTX_set_options(native(), SSL_OP_NO_RENEGOTIATION | SSL_OP_IGNORE_UNEXPECTED_EOF);
  ssl.SSL_CTX_set_mode(native(),
                       SSL_MODE_ENABLE_PARTIAL_WRITE | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER | SSL_MODE_RELEASE_BUFFERS);
  check(ssl.SSL_CTX_set_min_proto_version(native(), to_int(fetch(settings, "lowest"))), "set SSL_version");
  check(ssl.SSL_CTX_set_max_proto_version(native(), to_int(fetch(settings, "highest"))), "set SSL_version");
  if (const Setting ciphers(settings, "SSL_cipher_list"); ciphers.get())
    check(ssl.SSL_CTX_set_cipher_list(native(), ciphers.get()), "set SSL_cipher_list");
  trust(settings);
  show_certificate(settings);
}

void Context::trust(Hash& settings) {
  const OpenSsl& ssl = openssl();
  const auto mode = static_cast<int>(to_int(fetch(settings, "SSL_verify_mode")));
  ssl.SSL_CTX_set_verify(native(), mode, nullptr);
  if (mode == SSL_VERIFY_NONE) return;
  // A server that checks its clients can resume a session only if it has one of these.
  constexpr unsigned char session_group[] = "Skein";
  ssl.SSL_CTX_set_session_id_context(native(), session_group, sizeof session_group);
  const Setting file(settings, "SSL_ca_file"), folder(settings, "SSL_ca_path");
  if (!file.get() && !folder.get())
    return check(ssl.SSL_CTX_set_default_verify_paths(native()), "load the system's CAs");
  check(ssl.SSL_CTX_load_verify_locations(native(), file.get(), folder.get()), "load CAs from ",
        file.get() ? file.get() : folder.get());
}

void Context::show_certificate(Hash& settings) {
  const OpenSsl& ssl = openssl();
  const Setting chain(settings, "SSL_cert_file"), key_file(settings, "SSL_key_file");
  if (!chain.get()) return;
  const char* key = key_file.get() ? key_file.get() : chain.get();
  ssl.SSL_CTX_set_default_passwd_cb(native(), refuse_passphrase);
  check(ssl.SSL_CTX_use_certificate_chain_file(native(), chain.get()), "load a certificate from ", chain.get());
  check(ssl.SSL_CTX_use_PrivateKey_file(native(), key, SSL_FILETYPE_PEM), "load a key from ", key);
  check(ssl.SSL_CTX_check_private_key(native()), "match the certificate with ", key);
}

}  // namespace skein::tls
