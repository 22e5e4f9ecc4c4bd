// An X.509 certificate, as Perl sees it: IO::Socket::SSL::Certificate.
#pragma once

#include "runtime/modules/bundled/tls/openssl.hpp"
#include "vm/object/value.hpp"

namespace skein::tls {

// An object that keeps the certificate alive, or undef for null.
Value certificate_object(X509* certificate);

void define_certificates();

}  // namespace skein::tls
