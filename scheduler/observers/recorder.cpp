// Writes a schedule as it happens.
#include "scheduler/core/thread.hpp"
#include "scheduler/observers/observers.hpp"

namespace skein {
namespace {

class Recorder final : public FileObserver {
 public:
  Recorder(const std::string& path, const Schedule::Settings& settings) : FileObserver(path) {
    if (is_open()) std::fputs(settings.text().c_str(), file_);
  }

 private:
  void ran(const Slice& slice) override {
    Schedule::Step step = Schedule::Step::of(slice);
    step.ops -= std::exchange(ops_written_, 0);
    write(step);
  }

  void expiring(std::uint64_t label, const Thread* running, std::uint64_t ops) override {
    if (running) write({Schedule::Action::Runs, running->id, ops - std::exchange(ops_written_, ops)});
    write({Schedule::Action::Expires, label});
  }

  bool finish() override {
    std::fputs("end\n", file_);
    return FileObserver::finish();
  }

  void write(const Schedule::Step& step) { std::fputs(step.text().c_str(), file_); }

  std::uint64_t ops_written_ = 0;  // Of the slice that is running.
};

}  // namespace

std::unique_ptr<Observer> make_recorder(const std::string& path, const Schedule::Settings& settings) {
  auto recorder = std::make_unique<Recorder>(path, settings);
  return recorder->is_open() ? std::move(recorder) : nullptr;
}

}  // namespace skein
