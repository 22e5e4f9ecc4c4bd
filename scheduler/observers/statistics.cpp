// For each thread: its processor time, ops and switches, and how long it waited for its turn once it was ready.
#include <cmath>
#include <cstdio>
#include <map>

#include "scheduler/core/thread.hpp"
#include "scheduler/observers/observers.hpp"

namespace skein {
namespace {

class Statistics final : public Observer {
  static constexpr double buckets_per_doubling = 16;

  struct Row {
    // In microseconds, to within about 4%.
    double wait_percentile(double fraction) const {
      double seen = 0;
      for (const auto& [bucket, count] : waits)
        if ((seen += static_cast<double>(count)) >= fraction * static_cast<double>(switches))
          return std::exp2(bucket / buckets_per_doubling) / 1000;
      return 0;
    }

    std::string name;
    double seconds = 0, ready_since = 0;
    unsigned long ops = 0, switches = 0, preemptions = 0;
    std::map<int, std::uint64_t> waits;  // How many, by the logarithm of their nanoseconds.
  };

  void readied(Thread& thread, const Thread* /*waker*/, double time) override { rows_[thread.id].ready_since = time; }

  void ran(const Slice& slice) override {
    Row& row = rows_[slice.thread.id];
    row.name = thread_name(slice.thread);
    row.seconds += slice.end - slice.start;
    row.ops += slice.ops;
    ++row.switches;
    row.preemptions += slice.why == Slice::End::Preempted;
    const double nanoseconds = std::max((slice.start - row.ready_since) * 1e9, 1.0);
    ++row.waits[static_cast<int>(std::lround(std::log2(nanoseconds) * buckets_per_doubling))];
  }

  bool finish() override {
    std::fprintf(stderr, "%6s %10s %12s %9s %9s %12s %12s %12s  %s\n", "thread", "cpu ms", "ops", "switches",
                 "preempted", "wait p50 us", "wait p99 us", "wait max us", "name");
    for (auto& [id, row] : rows_) {
      std::erase_if(row.name, [](unsigned char byte) { return byte < ' '; });
      std::fprintf(stderr, "%6lu %10.3f %12lu %9lu %9lu %12.1f %12.1f %12.1f  %s\n", static_cast<unsigned long>(id),
                   row.seconds * 1000, row.ops, row.switches, row.preemptions, row.wait_percentile(0.5),
                   row.wait_percentile(0.99), row.wait_percentile(1), row.name.c_str());
    }
    return true;
  }

  std::map<std::uint64_t, Row> rows_;
};

}  // namespace

std::unique_ptr<Observer> make_statistics() { return std::make_unique<Statistics>(); }

}  // namespace skein
