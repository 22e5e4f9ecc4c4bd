// A timeline that Perfetto opens: a track for each thread, and on it a bar for each slice, which says why it ended,
// what the thread then waited for, and who had woken it.
#include <array>
#include <cstdio>
#include <unordered_map>

#include "scheduler/core/tenant.hpp"
#include "scheduler/core/thread.hpp"
#include "scheduler/observers/observers.hpp"
#include "vm/base/utf8.hpp"

namespace skein {
namespace {

// What is not printable ASCII is escaped, so that no name can break the file.
std::string json_string(std::string_view utf8_text) {
  std::string json = "\"";
  const auto escape = [&](std::uint64_t unit) {
    std::array<char, 8> digits;
    std::snprintf(digits.data(), digits.size(), "\\u%04x", static_cast<unsigned>(unit & 0xFFFF));
    json += digits.data();
  };
  for (std::size_t at = 0; at < utf8_text.size();) {
    const std::uint64_t code = utf8::decode(utf8_text, at);
    if (code >= ' ' && code < 127 && code != '"' && code != '\\') json += static_cast<char>(code);
    else if (code > 0x10FFFF || (code >= 0xD800 && code <= 0xDFFF)) escape(0xFFFD);
    else if (code <= 0xFFFF) escape(code);
    else escape(0xD7C0 + (code >> 10)), escape(0xDC00 + (code & 0x3FF));
  }
  return json + '"';
}

// To the nanosecond, without the locale's say.
std::string microseconds(double seconds) {
  const auto nanoseconds = static_cast<long>(seconds * 1e9);
  return std::to_string(nanoseconds / 1000) + "." + std::to_string(1000 + nanoseconds % 1000).substr(1);
}

class Timeline final : public FileObserver {
 public:
  explicit Timeline(const std::string& path) : FileObserver(path, "\n]}\n") {
    add(R"({"traceEvents":[{"ph":"M","pid":1,"name":"process_name","args":{"name":"skein"}})");
  }

 private:
  struct Track {
    std::string name = "\n";  // The last that was written.
    std::string waker;
  };

  void readied(Thread& thread, const Thread* waker, double time) override {
    if (origin_ == never) origin_ = time;
    tracks_[thread.id].waker = waker == &thread ? "" : waker ? "thread " + std::to_string(waker->id) : "the world";
  }

  void ran(const Slice& slice) override {
    constexpr std::array ends{"yielded", "preempted", "blocked", "finished"};
    Thread& thread = slice.thread;
    Track& track = tracks_[thread.id];
    const std::string place = R"(,"pid":1,"tid":)" + std::to_string(thread.id);
    if (const std::string name = thread_name(thread); std::exchange(track.name, name) != name)
      add(",\n{\"ph\":\"M\"" + place + R"(,"name":"thread_name","args":{"name":)" +
          json_string(name.empty() ? "thread " + std::to_string(thread.id) : name) + "}}");

    const char* end = ends[static_cast<std::size_t>(slice.why)];
    std::string details = R"("ended":)" + json_string(end);
    if (thread.awaited()) details += R"(,"waits_for":)" + json_string(thread.awaited()->description);
    if (!track.waker.empty()) details += R"(,"woken_by":)" + json_string(track.waker);
    if (slice.counts_ops) details += R"(,"ops":)" + std::to_string(slice.ops);
    if (const std::string where = place_of(thread); !where.empty()) details += R"(,"at":)" + json_string(where);
    origin_ = std::min(origin_, slice.start);
    add(",\n{\"ph\":\"X\"" + place + R"(,"name":")" + end + R"(","ts":)" + microseconds(slice.start - origin_) +
        R"(,"dur":)" + microseconds(slice.end - slice.start) + R"(,"args":{)" + details + "}}");
    if (slice.why == Slice::End::Finished) tracks_.erase(thread.id);
  }

  double origin_ = never;
  std::unordered_map<std::uint64_t, Track> tracks_;
};

}  // namespace

std::unique_ptr<FileObserver> make_timeline(const std::string& path) {
  auto timeline = std::make_unique<Timeline>(path);
  return timeline->is_open() ? std::move(timeline) : nullptr;
}

}  // namespace skein
