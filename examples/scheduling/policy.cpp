// A policy of the host's own: the thread that became ready last runs first.
//
//   g++ policy.cpp $(pkg-config --cflags --libs skein)
#include <skein/scheduling.hpp>

class NewestFirst final : public skein::Policy {
  void add(const skein::ThreadInfo& ready) override { ready_.push_back(ready.id); }
  void remove(std::uint64_t id) override { std::erase(ready_, id); }
  std::uint64_t pick() override {
    const std::uint64_t newest = ready_.back();
    ready_.pop_back();
    return newest;
  }

  std::vector<std::uint64_t> ready_;
};

int main() {
  skein::Runtime perl;
  perl.set_policy(std::make_unique<NewestFirst>());
  perl.eval(R"(use v5.36; use Skein; $_->join for map { spawn { say "thread $_[0]" } $_ } 1 .. 3)");
}
