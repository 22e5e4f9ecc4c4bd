// Beast accepts some framing that a proxy in front might read otherwise. All of that is refused here: bare line ends,
// folded lines, a repeated Content-Length, and any Transfer-Encoding but a single "chunked" in HTTP/1.1.
#include "runtime/psgi/parser.hpp"

#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/status.hpp>
#include <limits>
#include <optional>

#include "vm/base/ascii.hpp"

namespace skein::psgi {
namespace {

namespace http = boost::beast::http;
using Error = boost::beast::error_code;
using Piece = boost::beast::string_view;

bool names_a_version(std::string_view request_line) {
  const std::string_view version = request_line.substr(request_line.rfind(' ') + 1);
  return version.size() == 8 && version.starts_with("HTTP/") && is_digit(version[5]) && version[6] == '.' &&
         is_digit(version[7]);
}

bool is_host(std::string_view text) { return text.find_first_of(" \t/\\?#@\"<>") == std::string_view::npos; }

bool has_only_plain_lines(std::string_view text) {
  for (std::size_t at = 0; (at = text.find_first_of("\r\n", at)) != text.npos; at += 2)
    if (text.substr(at, 2) != "\r\n" || text.substr(at + 2, 1).find_first_of(" \t") == 0) return false;
  return true;
}

}  // namespace

class Parser::Grammar final : public http::basic_parser<true> {
 public:
  Grammar(const Limits& limits, Request& filled) : request(filled), limits_(limits) {
    header_limit(std::numeric_limits<std::uint32_t>::max());  // `find_head` has its own.
    body_limit(limits.body_size);
  }

  Outcome parse(Buffer& input) {
    if (!is_header_done()) {
      const std::size_t size = find_head(input);
      if (size > 0) feed(input, size);
      if (size > 0 && !is_header_done()) refuse(Status::BadRequest);
      if (!refusal && expects_continue_ && !is_done() && input.empty()) return Outcome::AwaitsContinue;
    }
    if (is_header_done()) read_body(input);
    return refusal ? Outcome::Refused : is_done() ? Outcome::Complete : Outcome::NeedsMore;
  }

  std::uint64_t progress() const { return is_header_done() ? 2 + request.body.size() / Limits::body_step : has_begun_; }

  Request& request;
  std::optional<Status> refusal;

 private:
  void refuse(Status status) { refusal = refusal.value_or(status); }

  // The size of the head once it is all there, else zero.
  std::size_t find_head(Buffer& input) {
    while (!has_begun_ && input.view().starts_with("\r\n")) input.consume(2);
    const std::string_view text = input.view().substr(0, limits_.header_size);
    has_begun_ = !text.empty() && text != "\r";
    if (has_begun_ && text.front() <= ' ') refuse(Status::BadRequest);
    for (std::size_t end; !refusal && (end = text.find('\n', line_start_)) != text.npos; line_start_ = end + 1) {
      const std::string_view line = text.substr(line_start_, end - line_start_);
      if (line == "\r") return end + 1;
      if (!line.ends_with('\r') || line.front() == ' ' || line.front() == '\t') refuse(Status::BadRequest);
    }
    if (text.size() == limits_.header_size) refuse(line_start_ == 0 ? Status::UriTooLong : Status::HeaderTooLarge);
    return 0;
  }

  void read_body(Buffer& input) {
    while (!refusal && !is_done() && !input.empty()) {
      const bool has_used_some = feed(input, input.size());
      // What Beast leaves is part of a chunk's first line, or of the trailer.
      if (framing_size_ + (has_used_some ? 0 : input.size()) > limits_.header_size) refuse(Status::HeaderTooLarge);
      if (!has_used_some) return;
    }
  }

  // False if none of it could be used yet.
  bool feed(Buffer& input, std::size_t size) {
    const std::string_view text = input.view();
    Error error;
    const bool is_in_body = is_header_done();
    const std::uint64_t body_size = request.body.size();
    const std::size_t used = put(boost::asio::const_buffer(text.data(), size), error);
    // Beast takes one thing at a time: some data, or else a chunk's first line or the trailer.
    const bool is_framing = is_in_body && request.body.size() == body_size;
    framing_size_ = is_framing ? framing_size_ + used : 0;
    if (is_framing && !has_only_plain_lines(text.substr(0, used))) refuse(Status::BadRequest);
    if (error == http::error::body_limit) refuse(Status::ContentTooLarge);
    if (error == http::error::bad_version && names_a_version(text.substr(0, text.find('\r'))))
      refuse(Status::VersionNotSupported);
    if (error && error != http::error::need_more) refuse(Status::BadRequest);
    input.consume(used);
    return used > 0;
  }

  void on_request_impl(http::verb verb, Piece method, Piece target, int version, Error& error) override {
    if (verb == http::verb::connect) refuse(Status::NotImplemented);
    else if (!request.begin(method, target, version == 10)) refuse(Status::BadRequest);
    if (refusal) error = http::error::bad_target;
  }

  void on_field_impl(http::field field, Piece name, Piece value, Error& /*error*/) override {
    if (is_header_done()) return;  // A trailer has not been past the checks that a proxy makes on the head.
    if (field == http::field::transfer_encoding) return note_coding(value);
    if (field == http::field::content_length) note_length(value);
    if (field == http::field::host && (std::exchange(has_host_, true) || !is_host(value))) refuse(Status::BadRequest);
    if (field == http::field::expect && !request.traits.is_http_1_0) {
      expects_continue_ = is_named(value, "100-continue");
      if (!expects_continue_) refuse(Status::ExpectationFailed);
    }
    request.add_field(name, value);
  }

  // Newer releases of Beast give trailers here instead. Without `override`, this suits those that do not.
  // NOLINTNEXTLINE(modernize-use-override)
  virtual void on_trailer_field_impl(http::field /*field*/, Piece /*name*/, Piece /*value*/, Error& /*error*/) {}

  void note_coding(std::string_view coding) {
    if (std::exchange(has_framing_, true) || request.traits.is_http_1_0 || !chunked()) refuse(Status::BadRequest);
    request.is_chunked = is_named(coding, "chunked");
    if (!request.is_chunked) refuse(Status::NotImplemented);
  }

  void note_length(std::string_view length) {
    if (std::exchange(has_framing_, true) || length.find(',') != length.npos) refuse(Status::BadRequest);
  }

  void on_header_impl(Error& /*error*/) override {
    if (!has_host_ && !request.traits.is_http_1_0) refuse(Status::BadRequest);
    request.traits.keeps_alive = keep_alive();
  }

  std::size_t on_body_impl(Piece bytes, Error& /*error*/) override {
    request.body.append(bytes);
    if (request.body.overflow_error()) refuse(Status::Unavailable);
    return bytes.size();
  }
  std::size_t on_chunk_body_impl(std::uint64_t /*remaining*/, Piece bytes, Error& error) override {
    return on_body_impl(bytes, error);
  }

  void on_response_impl(int /*status*/, Piece /*reason*/, int /*version*/, Error& /*error*/) override {}
  void on_body_init_impl(const boost::optional<std::uint64_t>& /*length*/, Error& /*error*/) override {}
  void on_chunk_header_impl(std::uint64_t /*size*/, Piece /*extensions*/, Error& /*error*/) override {}
  void on_finish_impl(Error& /*error*/) override {}

  const Limits& limits_;
  std::size_t line_start_ = 0;    // Of the first line of the head that is not complete.
  std::size_t framing_size_ = 0;  // What has been read of a chunk's first line, or of the trailer.
  bool has_begun_ = false;
  bool has_host_ = false;
  bool has_framing_ = false;  // A Content-Length or a Transfer-Encoding.
  bool expects_continue_ = false;
};

Parser::Parser(const Limits& limits, Request& request) : grammar_(std::make_unique<Grammar>(limits, request)) {}
Parser::~Parser() = default;

Parser::Outcome Parser::parse(Buffer& input) { return grammar_->parse(input); }
Status Parser::refusal() const { return grammar_->refusal.value_or(Status::BadRequest); }
std::uint64_t Parser::progress() const { return grammar_->progress(); }

std::string_view reason_phrase(Status status) {
  const http::status known = http::int_to_status(static_cast<unsigned>(status));
  return known == http::status::unknown ? Piece("Unknown") : http::obsolete_reason(known);
}

}  // namespace skein::psgi
