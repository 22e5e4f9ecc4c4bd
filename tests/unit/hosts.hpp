// What the tests of the public API share.
#pragma once

#include <doctest/doctest.h>

#include <skein/asio.hpp>

#include <boost/asio/io_context.hpp>
#include <thread>

namespace hosts {

namespace asio = boost::asio;
using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Kind = skein::Error::Kind;

inline skein::Error error_from(const std::function<void()>& action) {
  try {
    action();
  } catch (const skein::Error& error) {
    return error;
  }
  throw std::logic_error("nothing was thrown");
}

inline bool says(const skein::Error& error, std::string_view part) {
  return std::string_view(error.what()).find(part) != std::string_view::npos;
}

inline std::string text_of(skein::Runtime& perl, std::string_view source) {
  return perl.eval(source).as<std::string>();
}

// Where an asynchronous call leaves its outcome.
struct Outcome {
  std::function<void(std::exception_ptr, skein::Value)> handler() {
    return [this](std::exception_ptr thrown, skein::Value result) {
      if (thrown) error = error_from([&] { std::rethrow_exception(thrown); });
      else text = result.as<std::string>();
    };
  }
  std::optional<skein::Error> error;
  std::string text;
};

}  // namespace hosts
