// A request as the application gets it: the PSGI environment, and a body that has been read to its end.
#pragma once

#include <string>

#include "vm/value/glob.hpp"
#include "vm/value/hash.hpp"

namespace skein::psgi {

// What a response needs to know of its request.
struct RequestTraits {
  bool is_head = false;
  bool is_http_1_0 = false;
  bool keeps_alive = false;
};

// A small one stays in memory; a large one goes to a temporary file that has no name.
class RequestBody {
 public:
  void append(std::string_view bytes);  // Fails with a Perl error if the file cannot be written.
  std::uint64_t size() const { return size_; }
  Value open();  // psgi.input.

 private:
  void write_to_file(std::string_view bytes);

  Ref<String> text_;  // Null while it is empty, and once there is a file.
  Ref<Glob> file_;
  std::uint64_t size_ = 0;
};

class Request {
 public:
  // False if the target is malformed.
  bool begin(std::string_view method, std::string_view target, bool is_http_1_0);
  void add_field(std::string_view name, std::string_view value);
  // Completes the environment, and gives it up.
  Ref<Hash> finish();

  std::string describe() const;  // "GET /path", for the log.

  RequestTraits traits;
  RequestBody body;
  bool is_chunked = false;

 private:
  Ref<Hash> environment_;
  Ref<String> method_, target_;
  Ref<String> authority_;  // Of a target that is a whole URL, which overrides the Host field. Else null.
};

// The environment's fixed keys, shared with compiled code so that its look-ups compare pointers.
struct Keys : Object {
  static Ref<String> key(std::string_view name);

  const Ref<String> method = key("REQUEST_METHOD"), uri = key("REQUEST_URI"), path = key("PATH_INFO"),
                    query = key("QUERY_STRING"), protocol = key("SERVER_PROTOCOL"), host = key("HTTP_HOST"),
                    content_length = key("CONTENT_LENGTH"), server_name = key("SERVER_NAME"),
                    server_port = key("SERVER_PORT"), remote_address = key("REMOTE_ADDR"),
                    remote_port = key("REMOTE_PORT"), input = key("psgi.input"), io = key("psgix.io");
};

// Whether two names are the same but for case. The second is in lower case.
bool is_named(std::string_view name, std::string_view lower_case);

}  // namespace skein::psgi
