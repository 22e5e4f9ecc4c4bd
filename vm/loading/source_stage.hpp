// Source text that is made as the parser needs it: by an @INC hook, or by a filter from the stage before it.
//
// Compiler::filter_source calls its sub with the newest stage, and goes on to read from the stage that it returns.
// The text of a required file continues from a stage if its SourceUnit has one as its `context`.
#pragma once

#include <string>

#include "vm/object/glob.hpp"

namespace skein {

class SourceStage : public Object {
 public:
  explicit SourceStage(std::string first_text = {}, std::size_t start = 0)
      : buffer_(std::move(first_text)), taken_(start) {}

  // Both append to `out`, give false at the end, and may run Perl. A line includes its newline.
  bool read_line(std::string& out);
  bool read_block(std::size_t most, std::string& out);
  void unread(std::string_view text) { buffer_.insert(taken_, text); }
  std::size_t unread_size() const { return buffer_.size() - taken_; }

  // Makes the glob a handle on what has not been read. False if that is just the rest of the first text.
  virtual bool open_rest(Glob& /*data*/, Encoding /*encoding*/) { return false; }

  Ref<SourceStage> upstream;  // Null in the first stage.

 protected:
  // Appends the next piece, which may be empty. Once it has given false it is not called again.
  virtual bool produce(std::string& /*out*/) { return false; }

 private:
  bool refill();
  bool take(std::size_t size, std::string& out);

  std::string buffer_;
  std::size_t taken_;
  bool has_ended_ = false;
};

}  // namespace skein
