#include "runtime/psgi/request.hpp"

#include <algorithm>
#include <charconv>

namespace skein::psgi {
namespace {

// False if an escape is malformed, or stands for NUL.
bool unescape(std::string_view path, std::string& decoded) {
  for (std::size_t at; (at = path.find('%')) != std::string_view::npos; path.remove_prefix(at + 3)) {
    const std::string_view digits = path.substr(at + 1, 2);
    unsigned char byte = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), byte, 16).ptr - digits.data() != 2 || byte == 0)
      return false;
    decoded.append(path.substr(0, at)).push_back(static_cast<char>(byte));
  }
  decoded.append(path);
  return true;
}

// Takes "http://host" from the front of a target, and gives the host. Empty if it does not start like that.
std::string_view take_authority(std::string_view& target) {
  const std::size_t scheme_size = target.find("://");
  const std::string_view scheme = target.substr(0, scheme_size);
  if (scheme_size == std::string_view::npos || !(is_named(scheme, "http") || is_named(scheme, "https"))) return {};
  target.remove_prefix(scheme_size + 3);
  const std::string_view authority = target.substr(0, target.find_first_of("/?"));
  target.remove_prefix(authority.size());
  return authority.find('@') == std::string_view::npos ? authority : std::string_view();
}

}  // namespace

bool is_named(std::string_view name, std::string_view lower_case) {
  return std::ranges::equal(name, lower_case, {}, [](char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  });
}

bool Request::begin(std::string_view given_method, std::string_view given_target, bool is_http_1_0) {
  method = given_method;
  traits.is_head = method == "HEAD";
  traits.is_http_1_0 = is_http_1_0;
  std::string_view uri = given_target.substr(0, given_target.find('#'));
  if (uri == "*" && method == "OPTIONS") {
    target = uri;
    return true;
  }
  if (!uri.starts_with('/')) {
    authority = take_authority(uri);
    if (authority.empty()) return false;
    if (!uri.starts_with('/')) target = "/";
  }
  target += uri;
  return unescape(std::string_view(target).substr(0, target.find('?')), path);
}

void Request::add_field(std::string_view name, std::string_view value) {
  // X_Forwarded_For would get the key of X-Forwarded-For, which a proxy vouches for.
  if (name.find('_') != std::string_view::npos) return;
  if (!is_named(name, "content-length") && !is_named(name, "content-type")) fields += "HTTP_";
  for (const char letter : name)
    fields += letter == '-' ? '_' : letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
  fields.append(1, '\n').append(value).push_back('\n');
}

std::string Request::describe() const {
  return target.empty() ? "Between requests" : method + " " + target.substr(0, target.find('?'));
}

}  // namespace skein::psgi
