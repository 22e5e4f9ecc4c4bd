// What many TLS sessions share: whom to trust, the certificate to show, and the protocols to allow.
#pragma once

#include <map>
#include <memory>

#include "runtime/modules/bundled/tls/openssl.hpp"
#include "vm/object/hash.hpp"

namespace skein::tls {

class Context final : public Object {
 public:
  // From the settings that IO/Socket/SSL/SSL_Context.pm gathers. Fails with a Perl error.
  explicit Context(Hash& settings);

  // For a server: the context whose certificate a client gets if it asks for `host`, which is in lower case. The empty
  // name stands for any other. Once there is one of these, a client whose name has none is refused.
  void serve_name(std::string host, Ref<Context> context);

  SSL_CTX* native() const { return native_.get(); }

 private:
  void limit_versions(Hash& settings);
  void choose_ciphers(Hash& settings);
  void offer_protocols(Hash& settings);
  void trust(Hash& settings);
  void check_revocations(Hash& settings);
  void show_certificate(Hash& settings);

  const std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> native_;
  std::string protocols_;  // For ALPN, each after a byte that gives its length.
  std::map<std::string, Ref<Context>> by_name_;
};

}  // namespace skein::tls
