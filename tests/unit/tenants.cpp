// Budgets, weights, figures and ends, for a host with many runtimes.
#include <ctime>
#include <future>
#include <list>
#include <skein/scheduling.hpp>

#include "tests/unit/hosts.hpp"

namespace {

using namespace hosts;
using Form = skein::Request::Form;

skein::Request limited(const char* source, std::chrono::nanoseconds time, std::uint64_t ops = 0) {
  return {.form = Form::Source, .target = source, .file = "tenant.pl", .max_time = time, .max_ops = ops};
}

auto noting(std::optional<Kind>& kind, bool& is_over) {
  return [&](const std::exception_ptr& thrown, const skein::List& /*results*/) {
    is_over = true;
    if (thrown) kind = error_from([&] { std::rethrow_exception(thrown); }).kind();
  };
}

double processor_milliseconds() {
  timespec time{};
  ::clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

struct Hostile {
  const char* source;
  Kind kind;
};
constexpr Hostile hostile_scripts[] = {
    {"1 while 1", Kind::Budget},
    {"use Skein; spawn { 1 while 1 } for 1 .. 20; sleep 100", Kind::Budget},
    {"eval { 1 while 1 } while 1", Kind::Budget},
    {"('a' x 40) =~ /^(?:(a*)\\1*)*(?!)/ while 1", Kind::Budget},
    {"my @n = map { rand } 1 .. 100_000; @n = reverse sort { $a <=> $b } @n while 1", Kind::Budget},
    {"my @n = 1 .. 1000; my @m = sort { 1 while 1 } @n", Kind::Budget},
    {"my @all; push @all, 'x' x 100_000 while 1", Kind::Limit},
    {"my $text = 'x'; $text .= $text while 1", Kind::Limit},
    {"sub DESTROY { 1 while 1 } my $object = bless []; 1 while 1", Kind::Budget},
    {"sub DESTROY { my @more = (bless([]), bless []); 1 while 1 } bless []; 1 while 1", Kind::Budget},
};

// Gives the most processor time that passed between two ticks of a timer of the host's.
double run_crowd(std::size_t count) {
  asio::io_context io;
  std::list<skein::Runtime> tenants;
  std::vector<std::optional<Kind>> kinds(count);
  std::vector<std::string> answers(count);
  std::size_t pending = count;
  for (std::size_t index = 0; index < count; ++index) {
    const skein::Options options{.max_memory = 16 << 20, .grace = 50ms};
    const bool is_hostile = index < std::size(hostile_scripts);
    const char* source = is_hostile ? hostile_scripts[index].source : "my $sum; $sum += $_ for 1 .. 1000; $sum";
    tenants.emplace_back(io.get_executor(), options)
        .async_run(limited(source, 200ms), [&, index](const std::exception_ptr& thrown, const skein::List& results) {
          --pending;
          if (thrown) kinds[index] = error_from([&] { std::rethrow_exception(thrown); }).kind();
          else answers[index] = results.at(0).as<std::string>();
        });
  }
  double longest = 0, last = processor_milliseconds();
  asio::steady_timer timer(io, 1ms);
  const std::function<void(boost::system::error_code)> tick = [&](boost::system::error_code /*error*/) {
    longest = std::max(longest, processor_milliseconds() - last);
    last = processor_milliseconds();
    timer.expires_after(1ms);
    if (pending > 0) timer.async_wait(tick);
  };
  timer.async_wait(tick);
  io.run();
  for (std::size_t index = 0; index < count; ++index) {
    INFO(index);
    if (index < std::size(hostile_scripts)) CHECK(kinds[index] == hostile_scripts[index].kind);
    else CHECK(answers[index] == "500500");
  }
  return longest;
}

std::vector<double> shares_of(std::initializer_list<double> weights) {
  asio::io_context io;
  std::list<skein::Runtime> tenants;
  for (const double weight : weights)
    tenants.emplace_back(io.get_executor(), skein::Options{.weight = weight}).async_eval("1 while 1", [](auto...) {});
  io.run_for(700ms);
  std::vector<double> shares;
  for (const skein::Runtime& tenant : tenants)
    shares.push_back(std::chrono::duration<double>(tenant.stats().cpu_time) / tenants.front().stats().cpu_time);
  return shares;
}

TEST_CASE("a call past its budget is unwound, and the runtime goes on") {
  skein::Runtime perl{{.grace = 20ms}};
  perl.eval("use feature 'defer'; no warnings; sub spin { defer { ++$cleaned }\n 1 while 1 }", "spin.pl");
  const skein::Error late = error_from([&] { perl.run(limited("spin()", 10ms)); });
  CHECK(late.kind() == Kind::Budget);
  CHECK(late.backtrace().at(0).sub == "main::spin");
  CHECK(late.file() == "spin.pl");
  CHECK(text_of(perl, "$cleaned") == "1");
  CHECK(error_from([&] { perl.run(limited("$count = $_ for 1 .. 100", {}, 50)); }).kind() == Kind::Budget);
  CHECK(perl.eval("$count").as<int>() < 50);
  CHECK(perl.run(limited("$count = $_ for 1 .. 100; 1", {}, 1000)).at(0).as<int>() == 1);
  CHECK(perl.run(limited("select undef, undef, undef, 0.2; 'sleep is free'", 100ms)).size() == 1);
}

TEST_CASE("hostile tenants get their errors, and the others their answers") { run_crowd(30); }

TEST_CASE("busy runtimes share an executor by their weights") {
  const std::vector<double> shares = shares_of({1, 2, 4});
  CHECK(shares[1] == doctest::Approx(2).epsilon(0.1));
  CHECK(shares[2] == doctest::Approx(4).epsilon(0.1));
}

TEST_CASE("compiled code and patterns count as memory") {
  for (const char* source : {"push @all, eval 'sub { ' . ('$x = $y + 1;' x 200) . '}' for 1 .. 1000",
                             "push @all, qr/${\\ ('a.' x 2000)}$_/ for 1 .. 1000"}) {
    skein::Runtime perl{{.max_memory = 12 << 20}};
    perl.redirect(skein::Stream::Errors, [](std::string_view /*message*/) {});
    CHECK(error_from([&] { perl.eval(source); }).kind() == Kind::Limit);
  }
}

TEST_CASE("other OS threads start calls, read figures and kill without waiting") {
  asio::io_context io;
  skein::Runtime perl{io.get_executor()};
  std::promise<void> has_begun;
  std::atomic<bool> has_run_more = false;
  perl.define("Host::begun", [&] { has_begun.set_value(); });
  perl.define("Host::more", [&] { has_run_more = true; });
  std::future<skein::Error> busy = std::async(std::launch::async, [&] {
    return error_from([&] {
      perl.eval("END { Host::more() } sub DESTROY { Host::more() } $it = bless []; Host::begun(); 1 while 1");
    });
  });
  has_begun.get_future().wait();
  Outcome second;
  perl.async_eval("1", second.handler());
  CHECK(perl.stats().memory > 0);
  perl.kill();
  CHECK(says(busy.get(), "killed"));
  io.run();
  CHECK(second.error.value().kind() == Kind::Cancelled);
  CHECK_FALSE(has_run_more);
}

TEST_CASE("a runtime closes in turns, even if its cleaning up never ends") {
  asio::io_context io;
  std::string log;
  std::optional<Kind> kind;
  bool is_over = false, is_closed = false;
  {
    skein::Runtime perl{io.get_executor(), {.grace = 30ms}};
    perl.define("Host::log", [&](const std::string& text) { log += text; });
    perl.eval("END { Host::log('end') } sub DESTROY { my $next = bless []; 1 while 1 } $it = bless []; 1");
    perl.async_run(limited("sleep 100", {}), noting(kind, is_over));
    io.poll();
    perl.async_close([&] { is_closed = true; });
  }
  asio::post(io, [&] { log += "host "; });
  CHECK_FALSE(is_closed);
  io.run();
  CHECK(is_closed);
  CHECK(kind == Kind::Cancelled);
  CHECK(log.find("end") != std::string::npos);
  CHECK(log.find("host") != std::string::npos);
}

TEST_CASE("a confined script sees only the environment that it is given") {
  skein::Runtime open, confined{{.denied = skein::Deny::Network}}, given{{.environment = {{{"ONLY", "this"}}}}};
  CHECK(text_of(open, "$ENV{PATH}") == std::getenv("PATH"));
  CHECK(text_of(confined, "scalar keys %ENV") == "0");
  CHECK(text_of(given, "join '=', %ENV") == "ONLY=this");
}

TEST_CASE("an error has a backtrace, and a runtime has figures") {
  skein::Runtime perl;
  perl.eval("sub inner { die 'lost' }\nsub outer { inner() }", "calls.pl");
  const std::vector<skein::Error::Frame> frames = error_from([&] { perl.call("outer"); }).backtrace();
  REQUIRE(frames.size() == 2);
  CHECK(frames[0].sub + " " + frames[1].sub + " " + frames[1].file == "main::inner main::outer calls.pl");
  CHECK(frames[1].line == 2);
  perl.eval("use Skein; { my $big = 'x' x 8e6; undef $big } spawn { sleep 100 }; 1");
  const skein::Stats stats = perl.stats();
  CHECK(stats.calls == 3);
  CHECK(stats.threads == 1);
  CHECK(stats.peak_memory > 8'000'000);
  CHECK(stats.cpu_time >= stats.longest_turn);
}

TEST_CASE("a policy that goes wrong ends the program, and not the host") {
  struct Wrong final : skein::Policy {
    void add(const skein::ThreadInfo& /*ready*/) override {}
    void remove(std::uint64_t /*id*/) override {}
    std::uint64_t pick() override { return 12345; }
  };
  skein::Runtime perl;
  perl.set_policy(std::make_unique<Wrong>());
  CHECK(error_from([&] { perl.eval("use Skein; spawn {}->join"); }).kind() == Kind::Cancelled);
  CHECK(perl.exit_status() == 255);
}

TEST_SUITE("figures" * doctest::skip()) {
  TEST_CASE("a thousand tenants") {
    MESSAGE("the longest gap between ticks of a 1 ms timer, in ms of processor time: ", run_crowd(1000));
    const std::vector<double> shares = shares_of({1, 2, 4});
    MESSAGE("shares for the weights 1, 2 and 4: 1, ", shares[1], ", ", shares[2]);
  }

  TEST_CASE("loading modules in one runtime after another") {
    for (int count = 0; count < 2; ++count) {
      skein::Runtime perl;
      perl.eval("use Moo; use JSON::PP");
      const skein::Stats stats = perl.stats();
      MESSAGE((stats.cpu_time / 1ms), " ms and ", (stats.memory / 1024), " kB");
    }
  }
}

}  // namespace
