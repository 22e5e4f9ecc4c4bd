// The status line and header fields of a response, checked as they are taken from the application.
#pragma once

#include <optional>
#include <string>

#include "runtime/psgi/parser.hpp"
#include "vm/object/value.hpp"

namespace skein::psgi {

// Fails if it has a character above 255. `part` says where it was.
Ref<String> bytes_to_send(const Value& value, std::string_view part);

class ResponseHead {
 public:
  explicit ResponseHead(Status code);
  // From the first two elements of a PSGI response. It may run Perl, and fails on anything that is not safe to send.
  ResponseHead(const Value& code, const Value& fields);

  void add(std::string_view name, std::string_view value);
  std::string_view finish();

  const Status status;
  // What the application's own fields have said.
  std::optional<std::uint64_t> length;
  bool has_coding = false;
  bool asks_to_close = false;

 private:
  void add_checked(std::string_view name, std::string_view value);

  std::string text_;
  bool has_date_ = false;
};

}  // namespace skein::psgi
