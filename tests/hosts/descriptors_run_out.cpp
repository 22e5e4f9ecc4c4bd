// When descriptors run out before the io_context has made its reactor, a call fails or run() throws. The host is not
// aborted.
#include <skein/asio.hpp>

#include <sys/resource.h>
#include <unistd.h>
#include <boost/asio/io_context.hpp>
#include <iostream>

int main() {
  const rlimit few{64, 64};
  setrlimit(RLIMIT_NOFILE, &few);
  for (int spare = 0; spare < 8; ++spare) {
    boost::asio::io_context io;
    skein::Runtime perl{io.get_executor()};
    perl.eval("use Skein; pipe $in, $out or die $!");
    std::vector<int> taken;
    for (int copy; (copy = dup(2)) >= 0;) taken.push_back(copy);
    for (int count = 0; count < spare; ++count, taken.pop_back()) close(taken.back());
    perl.async_eval("spawn { select undef, undef, undef, 0.01; close $out }; readline $in",
                    [](std::exception_ptr, skein::Value) {});
    try {
      io.run_for(std::chrono::milliseconds(300));
    } catch (const std::exception&) {}
    for (const int copy : taken) close(copy);
  }
  std::cout << "the host is alive\n";
}
