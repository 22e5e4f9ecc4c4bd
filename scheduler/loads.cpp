#include "scheduler/loads.hpp"

#include <algorithm>

namespace skein {
namespace {

constexpr Awaited a_file{"a file that another thread is loading"};

}  // namespace

struct Loads::Load final : Object {
  Load(Loads& all, String& name) : table(all), file(name) {}
  void dispose() override {
    std::erase(table.loads_, this);
    wake_all(waiters, Wake::Ready);
    delete this;
  }

  Loads& table;
  const Ref<String> file;
  const Ref<Thread> loader = Thread::current();
  WaitQueue waiters;
};

Ref<Object> Loads::begin(String& file) {
  const Ref<Load> load = make<Load>(*this, file);
  loads_.push_back(load.get());
  return load;
}

bool Loads::would_wait_for_itself(const Load& wanted, const Thread& thread) const {
  for (const Thread* loader = wanted.loader.get(); loader != &thread;) {
    const auto awaited = std::ranges::find_if(loads_, [&](const Load* load) {
      return std::ranges::any_of(load->waiters, [&](const Waiter& waiter) { return &waiter.thread == loader; });
    });
    if (awaited == loads_.end()) return !loader->is_live();
    loader = (*awaited)->loader.get();
  }
  return true;
}

void Loads::await(const String& file) {
  for (;;) {
    const auto load = std::ranges::find_if(loads_, [&](const Load* any) { return any->file->view() == file.view(); });
    if (load == loads_.end()) return;
    Thread& thread = Thread::current();
    if (would_wait_for_itself(**load, thread)) return;
    thread.wait_in((*load)->waiters);
    if (thread.wait(a_file) == Wake::Closed) return;
  }
}

bool Loads::release_waiters() {
  const auto load = std::ranges::find_if(loads_, [](const Load* any) { return !any->waiters.empty(); });
  if (load == loads_.end()) return false;
  wake_all((*load)->waiters, Wake::Closed);
  return true;
}

}  // namespace skein
