// HTTP/1.1 requests, parsed by Boost.Beast. Only parser.cpp includes that, since it is slow to compile.
#pragma once

#include <memory>

#include "runtime/psgi/limits.hpp"
#include "runtime/psgi/request.hpp"

namespace skein::psgi {

enum class Status : std::uint16_t {
  SwitchingProtocols = 101,
  NoContent = 204,
  NotModified = 304,
  BadRequest = 400,
  RequestTimeout = 408,
  ContentTooLarge = 413,
  UriTooLong = 414,
  ExpectationFailed = 417,
  HeaderTooLarge = 431,
  InternalError = 500,
  NotImplemented = 501,
  Unavailable = 503,
  VersionNotSupported = 505,
};
std::string_view reason_phrase(Status status);

// Reads one request.
class Parser {
 public:
  enum class Outcome : std::uint8_t {
    NeedsMore,
    AwaitsContinue,  // The client will send the body once it has had "100 Continue".
    Complete,
    Refused,
  };

  Parser(const Limits& limits, Request& request);
  ~Parser();

  // Consumes what it can of the input, and nothing of the next request.
  Outcome parse(Buffer& input);
  Status refusal() const;
  // Zero until the request begins. It grows then, at the end of the head, and with each Limits::body_step.
  std::uint64_t progress() const;

 private:
  class Grammar;
  std::unique_ptr<Grammar> grammar_;
};

}  // namespace skein::psgi
