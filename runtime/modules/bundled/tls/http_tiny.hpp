// HTTP::Tiny verifies certificates by default from 0.083 on. Older releases, such as Perl 5.36's, get that default as
// they are read.
#pragma once

#include <string>
#include <string_view>

namespace skein::tls {

// Changes nothing but the one line of such a release that sets the default.
void make_http_tiny_verify(std::string_view path, std::string& source);

}  // namespace skein::tls
