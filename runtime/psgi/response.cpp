#include "runtime/psgi/response.hpp"

#include <array>
#include <charconv>

#include "vm/object/errors.hpp"

namespace skein::psgi {
namespace {

bool may_have_body(Status status) { return status != Status::NoContent && status != Status::NotModified; }

void append_chunk(Client& client, std::string_view bytes) {
  std::array<char, 16> digits;
  client.write({digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), bytes.size(), 16).ptr});
  client.write("\r\n");
  client.write(bytes);
  client.write("\r\n");
}

}  // namespace

// A body that the application has encoded itself is passed on unread, so only closing can mark its end for sure.
Response::Framing Response::choose_framing(const ResponseHead& head, std::optional<std::uint64_t> body_size) const {
  if (head.status == Status::SwitchingProtocols) return Framing::UntilClose;
  if (request_.is_head || !may_have_body(head.status)) return Framing::NoBody;
  if (head.has_coding) return Framing::UntilClose;
  if (head.length || body_size) return Framing::Length;
  return request_.is_http_1_0 ? Framing::UntilClose : Framing::Chunks;
}

void Response::start(ResponseHead& head, std::optional<std::uint64_t> body_size) {
  if (stage_ == Stage::Broken) return;  // The connection has ended, and the rest goes nowhere.
  if (stage_ != Stage::Unstarted) fail("This request has been answered already");
  framing_ = choose_framing(head, body_size);
  if (framing_ == Framing::Length && body_size && head.length.value_or(*body_size) != *body_size)
    fail("The response's body has " + std::to_string(*body_size) + " bytes, which is not its Content-Length");
  bytes_promised_ = head.length.value_or(body_size.value_or(0));
  switches_protocols_ = head.status == Status::SwitchingProtocols;
  is_last_ |= framing_ == Framing::UntilClose || head.asks_to_close;

  const bool shows_size = request_.is_head && may_have_body(head.status) && !head.has_coding && bytes_promised_ > 0;
  if (!head.length && (framing_ == Framing::Length || shows_size))
    head.add("Content-Length", std::to_string(bytes_promised_));
  if (framing_ == Framing::Chunks) head.add("Transfer-Encoding", "chunked");
  if (!keeps_alive() && !switches_protocols_) head.add("Connection", "close");
  if (keeps_alive() && request_.is_http_1_0) head.add("Connection", "keep-alive");
  first_byte_ = client->bytes_sent() + client->output.size();
  client->write(head.finish());
  stage_ = Stage::Streaming;
}

void Response::write(std::string_view bytes) {
  if (stage_ == Stage::Complete) fail("This response has been closed already");
  if (stage_ == Stage::Broken || framing_ == Framing::NoBody || bytes.empty()) return;
  if (framing_ == Framing::Chunks) return append_chunk(*client, bytes);
  if (framing_ == Framing::Length) {
    if (bytes.size() > bytes_promised_) fail("The response's body is longer than its Content-Length");
    bytes_promised_ -= bytes.size();
  }
  client->write(bytes);
}

void Response::finish() {
  if (stage_ != Stage::Streaming) return;
  if (framing_ == Framing::Length && bytes_promised_ > 0 && !client->is_gone())
    fail("The response's body is shorter than its Content-Length");
  if (framing_ == Framing::Chunks) append_chunk(*client, "");
  stage_ = Stage::Complete;
}

void Response::replace_with(Status status) {
  if (!is_open()) return;
  if ((stage_ == Stage::Streaming && client->bytes_sent() > first_byte_) || client->is_gone()) {
    is_last_ = true;
    stage_ = Stage::Broken;
    return;
  }
  if (stage_ == Stage::Streaming) client->output.truncate(first_byte_ - client->bytes_sent());
  stage_ = Stage::Unstarted;
  const std::string body = std::string(reason_phrase(status)) + "\n";
  ResponseHead head(status);
  head.add("Content-Type", "text/plain");
  start(head, body.size());
  write(body);
  finish();
}

void Response::retire() {
  is_retired_ = true;
  if (is_open()) stage_ = Stage::Broken;
}

}  // namespace skein::psgi
