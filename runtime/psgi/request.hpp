// A request that has been read to its end. It belongs to no runtime: environment.hpp makes Perl's values of it.
#pragma once

#include <string>

#include "runtime/psgi/spool.hpp"

namespace skein::psgi {

// What a response needs to know of its request.
struct RequestTraits {
  bool is_head = false;
  bool is_http_1_0 = false;
  bool keeps_alive = false;
};

struct Request {
  explicit Request(const std::shared_ptr<SpoolSpace>& space) : body(space) {}

  // False if the target is malformed.
  bool begin(std::string_view given_method, std::string_view given_target, bool is_http_1_0);
  void add_field(std::string_view name, std::string_view value);
  std::string describe() const;  // "GET /path", for the log.

  RequestTraits traits;
  std::string method, target;
  std::string path;       // Decoded.
  std::string authority;  // Of a target that is a whole URL, which overrides the Host field.
  std::string fields;     // For each, its key in the environment and its value, with a line feed after both.
  Spool body;
  bool is_chunked = false;
};

// Whether two names are the same but for case. The second is in lower case.
bool is_named(std::string_view name, std::string_view lower_case);

}  // namespace skein::psgi
