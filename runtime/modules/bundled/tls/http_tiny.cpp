#include "runtime/modules/bundled/tls/http_tiny.hpp"

namespace skein::tls {

void make_http_tiny_verify(std::string_view path, std::string& source) {
  constexpr std::string_view old_default = "$args{verify_SSL} || $args{verify_ssl} || 0,";
  // It assigns to the argument, because the constructor goes on to copy each one that exists, even if it is undef.
  constexpr std::string_view new_default =
      "($args{verify_SSL} ||= $args{verify_ssl} || 0 + !(defined($args{verify_SSL} // $args{verify_ssl})"
      " || ($ENV{PERL_HTTP_TINY_SSL_INSECURE_BY_DEFAULT} // '') eq '1')),";
  if (path != "HTTP/Tiny.pm" && !path.ends_with("/HTTP/Tiny.pm")) return;
  if (const std::size_t start = source.find(old_default); start != std::string::npos)
    source.replace(start, old_default.size(), new_default);
}

}  // namespace skein::tls
