// What many TLS sessions share: whom to trust, the certificate to show, and the protocols to allow.
#pragma once

#include <memory>

#include "runtime/modules/tls/openssl.hpp"
#include "vm/value/hash.hpp"

namespace skein::tls {

class Context final : public Object {
 public:
  // From the settings that IO/Socket/SSL.pm gathers. Fails with a Perl error.
  explicit Context(Hash& settings);

  SSL_CTX* native() const { return native_.get(); }

 private:
  void trust(Hash& settings);
  void show_certificate(Hash& settings);

  const std::unique_ptr<SSL_CTX, void (*)(SSL_CTX*)> native_;
};

}  // namespace skein::tls
