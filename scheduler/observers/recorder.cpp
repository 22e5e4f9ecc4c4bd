// Writes a schedule as it happens.
#include <sys/stat.h>

#include "scheduler/core/thread.hpp"
#include "scheduler/observers/observers.hpp"

namespace skein {
namespace {

class Recorder final : public FileObserver, public InputJournal {
 public:
  Recorder(const std::string& path, const Schedule::Settings& settings) : FileObserver(path, "end\n") {
    if (!is_open()) return;
    if (struct stat status; ::fstat(descriptor_, &status) == 0 && S_ISREG(status.st_mode))
      ::fchmod(descriptor_, S_IRUSR | S_IWUSR);  // It will hold all that the program reads.
    add(settings.text());
  }

 private:
  void ran(const Slice& slice) override {
    Schedule::Step step = Schedule::Step::of(slice);
    step.ops -= std::exchange(ops_written_, 0);
    write(step);
  }

  void arriving(const Arrival& arrival, const Thread* running, std::uint64_t ops) override {
    if (running) write({Schedule::Action::Runs, running->id, ops - std::exchange(ops_written_, ops)});
    write(Schedule::Step::of(arrival));
  }

  bool is_replay() const override { return false; }
  void record(const Input& input) override { add(Schedule::text_of(input)); }

  void write(const Schedule::Step& step) { add(step.text()); }

  std::uint64_t ops_written_ = 0;  // Of the slice that is running.
};

}  // namespace

std::unique_ptr<Observer> make_recorder(const std::string& path, const Schedule::Settings& settings) {
  auto recorder = std::make_unique<Recorder>(path, settings);
  if (recorder->is_open()) active_journal = recorder.get();
  return recorder->is_open() ? std::move(recorder) : nullptr;
}

}  // namespace skein
