#include "runtime/psgi/response_head.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdio>
#include <ctime>

#include "runtime/os/world.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/containers.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"

namespace skein::psgi {
namespace {

constexpr std::size_t usual_size = 256;

// It is formatted once a second, and not by strftime, which follows the locale.
struct Date : Object {
  std::string_view now() {
    const std::time_t time = world::time();
    if (time == second) return text.data();
    constexpr std::array days{"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"};
    constexpr std::array months{"Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
    std::tm parts;
    second = time;
    ::gmtime_r(&second, &parts);
    std::snprintf(text.data(), text.size(), "%s, %02d %s %d %02d:%02d:%02d GMT", days[parts.tm_wday], parts.tm_mday,
                  months[parts.tm_mon], parts.tm_year + 1900, parts.tm_hour, parts.tm_min, parts.tm_sec);
    return text.data();
  }

  std::time_t second = -1;
  std::array<char, 96> text{};
};

bool is_token_character(char character) {
  return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
         (character >= '0' && character <= '9') ||
         std::string_view("-_!#$%&'*+.^`|~").find(character) != std::string::npos;
}

bool is_control(unsigned char character) { return (character < ' ' && character != '\t') || character == 0x7F; }

Status to_status(const Value& code) {
  const std::int64_t number = code.blessed() || looks_like_number(code) ? to_int(code) : 0;
  if ((number < 200 || number > 999) && number != static_cast<int>(Status::SwitchingProtocols))
    fail("The status of a response must be 101, or a number from 200 to 999");
  return static_cast<Status>(number);
}

std::uint64_t to_length(std::string_view text) {
  std::uint64_t length = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), length);
  if (error != std::errc() || end != text.data() + text.size()) fail("The response's Content-Length is not a number");
  return length;
}

}  // namespace

Ref<String> bytes_to_send(const Value& value, std::string_view part) {
  Ref<String> text = value.is_defined() ? to_string(value) : String::make("");
  if (text->is_utf8()) text = downgraded(*text);
  if (!text) fail("Wide character in the response's " + std::string(part));
  return text;
}

ResponseHead::ResponseHead(Status code) : status(code) {
  text_.reserve(usual_size);
  text_.append("HTTP/1.1 ").append(std::to_string(static_cast<int>(status)));
  text_.append(" ").append(reason_phrase(status)).append("\r\n");
}

ResponseHead::ResponseHead(const Value& code, const Value& fields) : ResponseHead(to_status(code)) {
  if (!fields.is(Tag::ArrayRef) || size_of(fields.as<Array>()) % 2 != 0)
    fail("The headers of a response must be a reference to an array of names and values");
  List items;
  copy_elements(fields.as<Array>(), items);
  for (std::size_t index = 0; index + 1 < items.size(); index += 2) {
    const Ref<String> name = bytes_to_send(items[index], "headers");
    add_checked(name->view(), bytes_to_send(items[index + 1], "headers")->view());
  }
  if (length && has_coding) fail("A response cannot have both a Content-Length and a Transfer-Encoding");
}

void ResponseHead::add_checked(std::string_view name, std::string_view value) {
  if (name.empty() || !std::ranges::all_of(name, is_token_character))
    fail("The name of a response header has a character that is not allowed");
  if (std::ranges::any_of(value, is_control))
    fail("The response header " + std::string(name) + " has a line break or another control character in it");
  if (is_named(name, "content-length")) {
    const std::optional<std::uint64_t> earlier = std::exchange(length, to_length(value));
    if (earlier && earlier != length) fail("The response has two different Content-Length headers");
    if (earlier) return;
  } else if (is_named(name, "connection") && status != Status::SwitchingProtocols) {
    asks_to_close |= is_named(value, "close");
    return;  // The server says what becomes of the connection.
  }
  has_coding |= is_named(name, "transfer-encoding");
  has_date_ |= is_named(name, "date");
  add(name, value);
}

void ResponseHead::add(std::string_view name, std::string_view value) {
  text_.append(name).append(": ").append(value).append("\r\n");
}

std::string_view ResponseHead::finish() {
  if (!has_date_) add("Date", machine().state<Date>().now());
  return text_.append("\r\n");
}

}  // namespace skein::psgi
