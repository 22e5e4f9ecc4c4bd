// What the API throws: Perl's `die`, or another reason why a call gave no result.
#pragma once

#include <stdexcept>

#include "value.hpp"

namespace skein::api {

class Error : public std::runtime_error {
 public:
  enum class Kind : std::uint8_t {
    Died,       // Perl died or did not compile, or the API was misused. The runtime goes on.
    Cancelled,  // The call was cancelled, or its runtime was destroyed.
    Exited,     // The program has called `exit`. The runtime has ended.
    Limit,      // It has run out of memory or ops. The runtime has ended.
    Budget,     // The call has used up its own time or ops. The runtime goes on.
  };
  struct Frame {
    std::string sub;  // "main::handle"; empty outside any sub.
    std::string file;
    unsigned line;
  };

  explicit Error(const std::string& message, Kind kind = Kind::Died) : Error(message, message, {}, 0, kind) {}
  // Thrown by a host function, it makes Perl die with `value`.
  Error(const std::string& message, Value value, std::string file = {}, unsigned line = 0, Kind kind = Kind::Died)
      : std::runtime_error(message), value_(std::move(value)), file_(std::move(file)), line_(line), kind_(kind) {}

  Kind kind() const { return kind_; }
  const Value& value() const { return value_; }      // What $@ would be.
  const std::string& file() const { return file_; }  // Empty if it is not known.
  unsigned line() const { return line_; }
  // The calls that were in progress, innermost first, and at most a thousand.
  const std::vector<Frame>& backtrace() const { return backtrace_; }
  void set_backtrace(std::vector<Frame> frames) { backtrace_ = std::move(frames); }

 private:
  Value value_;
  std::string file_;
  unsigned line_;
  Kind kind_;
  std::vector<Frame> backtrace_;
};

}  // namespace skein::api
