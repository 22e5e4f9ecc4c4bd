#include "runtime/modules/bundled/tls/openssl.hpp"

#include <cstring>

namespace skein::tls {

const OpenSsl& openssl() {
  static const OpenSsl functions;
  return functions;
}

std::string take_error() {
  const unsigned long code = openssl().ERR_get_error();
  openssl().ERR_clear_error();
  const char* reason =
      ERR_SYSTEM_ERROR(code) ? std::strerror(ERR_GET_REASON(code)) : openssl().ERR_reason_error_string(code);
  return reason ? reason : "unknown error";
}

}  // namespace skein::tls
