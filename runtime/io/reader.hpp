// Taking records and characters from a layer. Nothing is consumed until all that was asked for is there, so a read
// that parks, times out or is cancelled loses no byte.
#pragma once

#include "runtime/io/layer.hpp"

namespace skein {

class Call;

class Reader {
 public:
  // With a `call`, the reader parks that instead of waiting: it then gives nothing, and `is_parked` says why.
  Reader(Layer& layer, Call* call) : layer_(layer), call_(call) { layer.begin_read(); }

  bool is_parked() const { return last_ == Fill::WouldBlock; }
  bool has_failed() const { return last_ == Fill::Failed; }

  // The next record by this value of $/, or null at the end.
  Ref<String> record(const Value& separator);
  bool has_input();
  void buffer_everything();
  // Buffers `count` characters, or as many as there are; gives their size in bytes.
  std::size_t buffer_characters(std::size_t count);
  Ref<String> take(std::size_t size);

 private:
  // What the buffer has to hold for a read to end: so many characters, or a terminator. Neither, if it is not so
  // simple.
  struct Need {
    std::size_t characters = 0;
    std::string_view terminator{};
  };

  bool refill(std::size_t wanted, const Need& need);
  std::size_t buffer_through(std::string_view terminator);
  Ref<String> paragraph();
  Ref<String> terminated_by(String& separator);

  Ref<Layer> layer_;
  Call* call_;
  Fill last_ = Fill::More;
};

}  // namespace skein
