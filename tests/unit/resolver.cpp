// Name look-ups wait for the resolver in the calling thread alone.
#include "runtime/os/resolver.hpp"

#include <atomic>
#include <future>
#include <utility>

#include "runtime/os/background.hpp"
#include "tests/unit/in_runtime.hpp"
#include "vm/exec/binding.hpp"

namespace skein {
namespace {

// Every name is 127.0.0.9, but no answer comes until Perl has called Gate::open.
class GatedResolver final : public Resolver {
 public:
  static void install() {
    set_resolver(std::make_shared<GatedResolver>());
    Package("Gate").define("open", [] { installed().opener_.set_value(); });
    Package("Gate").define("is_full",
                           [] { return std::cmp_equal(installed().questions.load(), most_background_jobs); });
  }
  static GatedResolver& installed() { return static_cast<GatedResolver&>(*resolver()); }

  int addresses(const char* /*host*/, const char* service, const addrinfo* hints, addrinfo** list) override {
    pass_gate();
    return Resolver::addresses("127.0.0.9", service, hints, list);
  }
  int names(const sockaddr* address, socklen_t size, char* host, socklen_t host_room, char* service,
            socklen_t service_room, int flags) override {
    pass_gate();
    return Resolver::names(address, size, host, host_room, service, service_room, flags | NI_NUMERICHOST);
  }
  int host_by_name(const char* /*name*/, hostent* entry, char* buffer, std::size_t room, hostent** found,
                   int* error) override {
    pass_gate();
    return Resolver::host_by_name("127.0.0.9", entry, buffer, room, found, error);
  }

  std::atomic<int> questions = 0;

 private:
  // The limit turns a look-up that blocks every thread into a failure rather than a hang.
  void pass_gate() {
    ++questions;
    std::shared_future<void>(gate_).wait_for(std::chrono::seconds(5));
  }

  std::promise<void> opener_;
  const std::shared_future<void> gate_ = opener_.get_future().share();
};

std::string with_gated_resolver(const std::string& code) {
  GatedResolver::install();
  return to_utf8(perl("use v5.36; use Skein; use Socket ':all';" + code));
}

}  // namespace

TEST_CASE("other threads run while names are looked up") {
  in_runtime([] {
    CHECK(with_gated_resolver(R"(
      my @threads = (
        spawn(sub { inet_ntoa inet_aton 'slow.invalid' }),
        spawn(sub { inet_ntoa scalar gethostbyname 'slow.invalid' }),
        spawn(sub { inet_ntoa((unpack_sockaddr_in((getaddrinfo 'slow.invalid', 80)[1]{addr}))[1]) }),
        spawn(sub { (getnameinfo pack_sockaddr_in 80, inet_aton '127.0.0.9')[1] }),
      );
      yield;
      my @states = map { $_->state } @threads;
      Gate::open();
      join ' ', @states, map { $_->join } @threads;
    )") == "blocked blocked blocked blocked 127.0.0.9 127.0.0.9 127.0.0.9 127.0.0.9");
  });
}

TEST_CASE("a timeout ends the wait for a name") {
  in_runtime([] {
    CHECK(with_gated_resolver(R"(
      eval { with_timeout 0.01, sub { inet_aton 'slow.invalid' } };
      Gate::open();
      ref $@;
    )") == "Skein::Timeout");
  });
}

TEST_CASE("only so many look-ups are under way at once, abandoned ones included") {
  in_runtime([] {
    CHECK(with_gated_resolver(R"(
      my $look_up = sub { inet_ntoa inet_aton 'slow.invalid' };
      my @first = map { spawn \&$look_up } 1 .. 50;
      yield;
      $_->cancel for @first;
      my @second = map { spawn \&$look_up } 1 .. 50;
      with_timeout 4, sub { do { select undef, undef, undef, 0.01 } until Gate::is_full() };
      Gate::open();
      scalar grep { $_->join eq '127.0.0.9' } @second;
    )") == "50");
    CHECK(GatedResolver::installed().questions == most_background_jobs + 50);
  });
}

TEST_CASE("a numeric address needs no resolver") {
  in_runtime([] {
    CHECK(with_gated_resolver("inet_ntoa inet_aton '127.0.0.1'") == "127.0.0.1");
    CHECK(GatedResolver::installed().questions == 0);
  });
}

}  // namespace skein
