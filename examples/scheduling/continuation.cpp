// A continuation of the host's own: Host::sum_of($sub, $count) adds up what a sub gives for 1 to $count. It holds no
// C++ stack while the sub sleeps, so any number of threads can be inside it.
//
//   g++ continuation.cpp $(pkg-config --cflags --libs skein)
#include <skein/scheduling.hpp>

class Sum final : public skein::Continuation {
 public:
  Sum(skein::Value sub, int count) : sub_(std::move(sub)), count_(count) {}

 private:
  Next eval(const skein::List& results) override {
    for (const skein::Value& result : results) total_ += result.as<double>();
    return asked_ < count_ ? Next::call(sub_, {++asked_}) : Next::finish({total_});
  }

  const skein::Value sub_;
  const int count_;
  int asked_ = 0;
  double total_ = 0;
};

int main() {
  skein::Runtime perl;
  perl.define_continuation("Host::sum_of", [](const skein::List& arguments) {
    return std::make_unique<Sum>(arguments.at(0), arguments.at(1).as<int>());
  });
  perl.eval(R"(use v5.36; use Skein;
               my $slow_square = sub ($n) { select undef, undef, undef, 0.01; $n * $n };
               say $_->join for map { spawn { Host::sum_of($slow_square, $_[0]) } $_ } 3, 10)");
}
