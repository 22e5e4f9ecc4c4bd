// Finding where a record ends, and waiting for the input that it needs.
#include "runtime/io/reader.hpp"

#include <algorithm>

#include "runtime/io/descriptor.hpp"
#include "runtime/io/state.hpp"
#include "vm/base/utf8.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace {

// A call that is retried searches the buffer from the start, which would be quadratic for a long record.
constexpr std::size_t most_searched_again = 65536;
constexpr std::size_t everything = String::max_size;

}  // namespace

// False when no more will come. After a wait it gives true without reading, as another thread may have done so.
bool Reader::refill(std::size_t wanted, const Need& need) {
  if (last_ != Fill::More) return false;
  if (layer_->input.size() > String::max_size) fail("Out of memory during string extend");
  if (Descriptor* descriptor = layer_->descriptor(); descriptor && descriptor->may_wait()) give_way_if_due();
  if (layer_->input.size() > most_searched_again) safepoint(undivided_work);
  last_ = layer_->fill(wanted);
  if (last_ == Fill::End && layer_->descriptor()) thread_state().os_error = 0;
  if (last_ != Fill::WouldBlock) return last_ == Fill::More;

  Call* const parkable = layer_->input.size() < most_searched_again ? call_ : nullptr;
  const std::uint64_t code = std::hash<std::string_view>()(need.terminator) + 2 * need.characters;
  const std::uint64_t key = need.characters || !need.terminator.empty()
                                ? code * 0x9E3779B97F4A7C15 + reinterpret_cast<std::uintptr_t>(layer_.get())
                                : Descriptor::unstated_need;
  const Wake wake = layer_->descriptor()->wait(Direction::Read, parkable, key);
  if (wake == Wake::None) return false;
  last_ = wake == Wake::Ready || wake == Wake::Interrupted ? Fill::More : Fill::Failed;
  return last_ == Fill::More;
}

bool Reader::has_input() {
  while (layer_->input.empty())
    if (!refill(1, {.characters = 1})) return false;
  return true;
}

void Reader::buffer_everything() {
  while (refill(everything, {.characters = everything})) {}
}

std::size_t Reader::buffer_characters(std::size_t count) {
  const ByteQueue& input = layer_->input;
  if (!layer_->is_utf8) {
    while (input.size() < count && refill(count - input.size(), {.characters = count})) {}
    return std::min(count, input.size());
  }
  for (std::size_t size = 0, found = 0;;) {
    const std::string_view text = input.view();
    for (; found < count && size < text.size(); ++found) {
      const std::size_t next = size + std::max<std::size_t>(1, utf8::sequence_size(text[size]));
      if (next > text.size()) break;
      size = next;
    }
    if (found == count) return size;
    const std::uint64_t stamp = input.front_stamp();
    if (!refill(count - found, {.characters = count})) return input.size();
    if (stamp != input.front_stamp()) size = found = 0;
  }
}

// The size of the input up to and including the terminator, or of all of it if that never comes.
std::size_t Reader::buffer_through(std::string_view terminator) {
  const ByteQueue& input = layer_->input;
  for (std::size_t searched = 0;;) {
    const std::string_view text = input.view();
    const std::size_t at =
        terminator.size() == 1 ? text.find(terminator[0], searched) : text.find(terminator, searched);
    if (at != std::string_view::npos) [[likely]]
      return at + terminator.size();
    searched = text.size() - std::min(text.size(), terminator.size() - 1);
    const std::uint64_t stamp = input.front_stamp();
    if (!refill(1, {.terminator = terminator})) return input.size();
    if (stamp != input.front_stamp()) searched = 0;
  }
}

Ref<String> Reader::take(std::size_t size) {
  if (size == 0 || is_parked()) return nullptr;
  ByteQueue& input = layer_->input;
  Ref<String> text = String::make({input.view().data(), size}, layer_->is_utf8 ? Encoding::Utf8 : Encoding::Bytes);
  input.consume(size);
  if (input.empty()) input.clear();
  return text;
}

Ref<String> Reader::paragraph() {
  ByteQueue& input = layer_->input;
  for (;;) {
    while (has_input() && input.view()[0] == '\n') input.consume(1);
    const std::size_t size = buffer_through("\n\n");
    const std::uint64_t stamp = input.front_stamp();
    while (input.view().find_first_not_of('\n', size) == std::string_view::npos && refill(1, {})) {}
    if (stamp != input.front_stamp()) continue;
    Ref<String> text = take(size);
    if (text) input.consume(std::min(input.view().find_first_not_of('\n'), input.size()));
    return text;
  }
}

Ref<String> Reader::terminated_by(String& separator) {
  if (separator.size() == 0) return paragraph();
  Ref<String> terminator(separator);
  if (separator.is_utf8() != layer_->is_utf8 && !separator.is_ascii()) {
    terminator = layer_->is_utf8 ? upgraded(separator) : downgraded(separator);
    if (!terminator) fail("Wide character in $/");
  }
  return take(buffer_through(terminator->view()));
}

Ref<String> Reader::record(const Value& separator) {
  if (separator.is_string()) [[likely]]
    return terminated_by(separator.as_string());
  if (separator.is(Tag::ScalarRef)) {
    const std::int64_t size = to_int(separator.as<Scalar>().get());
    if (size > 0) return take(buffer_characters(static_cast<std::size_t>(size)));
  } else if (separator.is_defined()) {
    return terminated_by(*to_string(separator));
  }
  buffer_everything();
  return take(layer_->input.size());
}

}  // namespace skein
