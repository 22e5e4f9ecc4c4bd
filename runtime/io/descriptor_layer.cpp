// The layers :unix and :perlio. Both talk to the descriptor themselves, and differ only in buffering; so the :unix
// under a :perlio costs nothing until it is uncovered.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>

#include "runtime/io/builtin_layers.hpp"
#include "runtime/io/repeatable_layer.hpp"
#include "runtime/io/state.hpp"
#include "runtime/os/world.hpp"

namespace skein {
namespace {

// What perl uses. It shows in how output to a pipe interleaves with that of other processes.
constexpr std::size_t stream_buffer_size = 8192;
constexpr std::size_t file_buffer_size = 65536;

enum class Buffering : std::uint8_t { None, Full };

class DescriptorLayer final : public Layer, public RepeatableLayer {
 public:
  DescriptorLayer(Ref<Descriptor> descriptor, Buffering buffering)
      : descriptor_(std::move(descriptor)), buffering_(buffering) {}

  std::string_view name() const override { return buffering_ == Buffering::None ? "unix" : "perlio"; }
  Descriptor* descriptor() override { return descriptor_.get(); }
  bool is_binary() override { return true; }
  bool closes_at_once() override { return output.empty() || !descriptor_->may_wait(); }

  Fill fill(std::size_t wanted) override {
    if (!descriptor_->may_wait() && !drain()) return Fill::Failed;
    if (descriptor_->type() == Descriptor::Type::Terminal) show_prompt();
    const std::size_t size = read_size(wanted);
    const std::int64_t count = descriptor_->read(input.room(size), size);
    if (count == Descriptor::would_block) {
      input.release();  // An idle connection holds no buffer.
      return Fill::WouldBlock;
    }
    descriptor_->wake_readers();
    if (count == Descriptor::failed) {
      if (thread_state().os_error != EAGAIN) error = thread_state().os_error;
      return Fill::Failed;
    }
    input.commit(static_cast<std::size_t>(count));
    if (static_cast<std::size_t>(count) == size) read_ahead_ = std::min(2 * read_ahead_, file_buffer_size);
    return count ? Fill::More : Fill::End;
  }

  void expect_print(std::optional<std::size_t> accepted) override {
    print_start_ = accepted ? std::optional(output.front_stamp() + *accepted) : std::nullopt;
  }

  // What other threads add meanwhile is for them to wait for.
  bool drain() override {
    if (const std::optional<std::uint64_t> start = std::exchange(print_start_, std::nullopt)) {
      if (*start != unaccepted_end_) unaccepted_start_ = *start;
      unaccepted_end_ = output_end();
    }
    return drain_to(output_end());
  }

  bool flush() override {
    unread();
    return drain();
  }

  // Whatever cannot seek has separate streams in and out, so there the input just stays.
  void unread() override {
    if (input.empty() || descriptor_->may_wait()) return;
    if (world::lseek(descriptor_->number(), -static_cast<off_t>(input.size()), SEEK_CUR) >= 0) input.clear();
  }

  bool seek(std::int64_t offset, int whence) override {
    if (!drain()) return false;
    if (whence == SEEK_CUR && __builtin_sub_overflow(offset, input.size(), &offset)) return failed_with(EINVAL);
    if (!succeeded(world::lseek(descriptor_->number(), offset, whence))) return false;
    input.clear();
    read_ahead_ = stream_buffer_size;
    return true;
  }

  std::int64_t tell() override {
    const int number = descriptor_->number();
    if (!output.empty() && (::fcntl(number, F_GETFL) & O_APPEND)) drain();
    const std::int64_t position = world::lseek(number, 0, SEEK_CUR);
    if (!succeeded(position)) return -1;
    return position + static_cast<std::int64_t>(output.size()) - static_cast<std::int64_t>(input.size());
  }

  // What a print has accepted is delivered, or this fails. The rest of a print that is blocked is not waited for, and
  // that print fails. Nor is the rest of one that was unwound, if the handle is only being dropped.
  bool finish() override {
    Descriptor& peer = *descriptor_;
    if (output.empty() || !peer.is_stalled(Direction::Write)) return flush();
    if (!drain_to(unaccepted_end_ == output_end() ? unaccepted_start_ : output_end())) return false;
    if (peer.waiting_writers > 0) return true;
    if (peer.number() <= STDERR_FILENO) return flush();
    const bool is_dropped = peer.patience.has_value();
    peer.patience = is_dropped ? 0 : patience_with_stalled_peer;
    const bool is_delivered = flush();
    peer.patience.reset();
    return is_delivered || is_dropped;
  }

  bool close() override {
    const bool closed = Layer::close();
    return (below || descriptor_->close()) && closed;
  }

  Ref<Layer> duplicate(Ref<Layer> new_below) override {
    return make<DescriptorLayer>(new_below->descriptor(), buffering_);
  }

 private:
  std::uint64_t output_end() const { return output.front_stamp() + output.size(); }

  bool drain_to(std::uint64_t end) {
    while (output.front_stamp() < end && !output.empty()) {
      const std::int64_t count = descriptor_->write(output.view());
      if (count >= 0) output.consume(static_cast<std::size_t>(count));
      else if (count == Descriptor::failed || (!wait_for_room() && output.front_stamp() < end)) return give_up();
      if (count > 0 && descriptor_->waiting_writers > 0) descriptor_->wake_waiters();
    }
    if (output.empty()) {
      output.clear();
      descriptor_->has_abandoned_output = false;
    }
    return true;
  }

  bool pass_on() override {
    if (buffering_ == Buffering::None || descriptor_->number() == STDERR_FILENO) return drain();
    const Descriptor::Type type = descriptor_->type();
    if (type == Descriptor::Type::Terminal) {
      drain_size = 0;
      const bool has_line = output.view().find('\n') != std::string_view::npos;
      return (!has_line && output.size() < stream_buffer_size) || drain();
    }
    if (output.size() < stream_buffer_size) {
      drain_size = stream_buffer_size;
      return true;
    }
    drain_size = type == Descriptor::Type::File && descriptor_->number() > 2 ? file_buffer_size : stream_buffer_size;
    return drain();
  }

  // A request may be for far more than there is, so the buffer at most doubles.
  std::size_t read_size(std::size_t wanted) const {
    const std::size_t size = std::min(wanted, std::max(input.size(), file_buffer_size));
    return buffering_ == Buffering::None ? size : std::max(size, read_ahead_);
  }

  static void show_prompt() {
    FileHandle* out = HandleArgument(*io_state().standard_output).open_file();
    Descriptor* screen = out ? out->top->descriptor() : nullptr;
    if (screen && screen->type() == Descriptor::Type::Terminal) out->flush();
  }

  bool wait_for_room() {
    // If the thread is unwound here, the rest of its print stays in the buffer, and goes out ahead of the next one.
    struct Writer {
      Descriptor& descriptor;
      bool is_unwound = true;
      ~Writer() {
        --descriptor.waiting_writers;
        descriptor.has_abandoned_output |= is_unwound;
      }
    };
    const Ref<Layer> kept(this);
    ++descriptor_->waiting_writers;
    Writer writer{*descriptor_};
    const Wake wake = descriptor_->wait(Direction::Write);
    writer.is_unwound = false;
    return wake == Wake::Ready || wake == Wake::Interrupted;
  }

  bool give_up() {
    error = thread_state().os_error;
    if (error != EAGAIN && descriptor_->waiting_writers == 0) output.clear();
    return false;
  }

  Ref<Descriptor> descriptor_;
  std::size_t read_ahead_ = stream_buffer_size;
  // By the stamps of `output`: the latest run of prints that return only once their bytes have left it.
  std::uint64_t unaccepted_start_ = 0, unaccepted_end_ = 0;
  std::optional<std::uint64_t> print_start_;  // From `expect_print` to `drain`.
  Buffering buffering_;
};

// :perlio on top of a layer that is not a descriptor.
class PlainLayer final : public FilterLayer, public RepeatableLayer {
 public:
  PlainLayer() { drain_size = stream_buffer_size; }

  std::string_view name() const override { return "perlio"; }
  bool is_binary() override { return true; }
  Ref<Layer> duplicate(Ref<Layer> /*new_below*/) override { return make<PlainLayer>(); }

 private:
  std::size_t decode(std::string_view raw, Extent /*extent*/, std::string& out) override {
    out += raw;
    return raw.size();
  }
  void encode(std::string_view text, std::string& out) override { out += text; }
};

Ref<Layer> cover(Layer& below, Buffering buffering) {
  below.flush();
  Ref<Layer> layer = make<DescriptorLayer>(below.descriptor(), buffering);
  layer->input.append(below.input.view());
  below.input.clear();
  return layer;
}

}  // namespace

Ref<Layer> make_descriptor_layers(Ref<Descriptor> descriptor) {
  Ref<Layer> top = make<DescriptorLayer>(descriptor, Buffering::Full);
  top->below = make<DescriptorLayer>(std::move(descriptor), Buffering::None);
  return top;
}

Ref<Layer> make_unix_layer(const LayerRequest& request) {
  if (request.below->descriptor()) return cover(*request.below, Buffering::None);
  failed_with(EBADF);
  return nullptr;
}

Ref<Layer> make_perlio_layer(const LayerRequest& request) {
  if (dynamic_cast<DescriptorLayer*>(request.below.get())) return cover(*request.below, Buffering::Full);
  return make<PlainLayer>();
}

}  // namespace skein
