// The public API, as a host sees it. The suite "figures" only measures, and runs with --no-skip.
#include <malloc.h>

#include <boost/asio/use_future.hpp>
#include <csignal>
#include <filesystem>

#include "tests/unit/hosts.hpp"

namespace {

using namespace hosts;

struct Counter {
  int add(int amount) { return total += amount; }
  int total = 0;
};

std::size_t bytes_allocated() { return ::mallinfo2().uordblks + ::mallinfo2().hblkhd; }
auto entries_in(const char* folder) { return std::distance(std::filesystem::directory_iterator(folder), {}); }

// One in ten has cycles, open handles, and threads parked in Perl, inside C++ and in their own cleaning up.
void make_and_destroy_runtimes(int count) {
  for (int made = 0; made < count; ++made) {
    asio::io_context io;
    skein::Runtime perl{io.get_executor()};
    if (made % 10 != 0) continue;
    perl.eval(R"(use Skein; my $cycle = bless {}; $cycle->{self} = $cycle; my $code; $code = sub { $code };
                 our $never = channel; pipe our $reader, our $writer; sub DESTROY { $never->recv if $_[0]{stuck} }
                 spawn { sleep 100 }; spawn { <$reader> }; spawn { my @sorted = sort { $never->recv } 1, 2 };
                 spawn { my $guard = bless {stuck => 1}; $never->recv }; "abc" =~ /b+|\w/)");
    perl.define("keep", [kept = perl.eval("[]")] { return kept; });
    perl.async_eval("sleep 100", [](std::exception_ptr /*error*/, skein::Value /*result*/) {});
    io.poll();
  }
}

TEST_CASE("plain values convert by Perl's rules, with no runtime") {
  CHECK(skein::Value("12 monkeys").as<int>() == 12);
  CHECK(skein::Value(0.1 + 0.2).as<std::string>() == "0.3");
  CHECK(skein::Value(~0ULL).as<std::uint64_t>() == ~0ULL);
  CHECK((!skein::Value("0").is_true() && skein::Value("0.0").is_true() && !skein::Value().is_defined()));
  CHECK(skein::Value::text("é").as<std::string>() == "\xE9");
  CHECK(skein::Value("\xE9").to_utf8() == "é");
  CHECK(says(error_from([] { skein::Value(300).as<std::uint8_t>(); }), "out of range"));
  CHECK(says(error_from([] { skein::Value(-1).as<unsigned>(); }), "out of range"));
  CHECK(says(error_from([] { skein::Value(1).array(); }), "Not an ARRAY reference"));
}

TEST_CASE("handles work on Perl's own variables") {
  skein::Runtime perl;
  const skein::Scalar name = perl.scalar("Some::name");
  name.set("a");
  name.append(1);
  name.append_format("-%03d", {7});
  CHECK(text_of(perl, "$Some::name") == "a1-007");

  const skein::Array list = perl.array("list");
  list.push({1, "two", std::vector{3, 4}});
  list.unshift(0);
  list.store(5, 2.5);
  list.element(1).append("!");
  CHECK(text_of(perl, "qq(@list[0..2] @{$list[3]} $#list)") == "0 1! two 3 4 5");
  CHECK((!list.exists(4) && list.pop().as<double>() == 2.5 && list.shift().as<int>() == 0));
  CHECK(list[2].as<std::vector<int>>() == std::vector{3, 4});

  const skein::Scalar total = perl.new_scalar(1);
  perl.eval("sub { ${$_[0]} += $_ for @{$_[1]} }").call({total, perl.new_array({2, 3})});
  CHECK(total.get().as<int>() == 6);

  const skein::Hash hash = perl.new_hash({"x", 1, "y", 2, "z", 3});
  CHECK(hash.remove("y").as<int>() == 2);
  std::string seen;
  for (const auto& [key, value] : hash) seen += key.as<std::string>() + value.as<std::string>();
  CHECK(seen == "x1z3");
  perl.eval("sub Point::sum { $_[0]{x} + $_[0]{z} + $_[1] }");
  CHECK(skein::Value(hash).bless("Point").call_method("sum", {10}).as<int>() == 14);
  CHECK(hash.reference().class_name() == "Point");
  CHECK(perl.call_list(perl.eval("sub { reverse @_ }"), {1, 2, 3}).front().as<int>() == 3);
  CHECK(says(error_from([&] { perl.eval("\\1").scalar().set(2); }), "read-only"));
}

TEST_CASE("a handle owns its value, and is safe after its runtime") {
  skein::Value survivor;
  {
    skein::Runtime perl, other;
    perl.eval("sub DESTROY { $freed++ } bless []");
    CHECK(text_of(perl, "$freed") == "1");
    survivor = perl.eval("[1]");
    CHECK(says(error_from([&] { other.scalar("x").set(survivor); }), "another runtime"));
  }
  CHECK(error_from([&] { survivor.array().size(); }).kind() == Kind::Cancelled);
}

TEST_CASE("errors cross in both directions") {
  skein::Runtime perl;
  const skein::Error thrown = error_from([&] { perl.eval("1;\ndie {code => 7}", "some.pl"); });
  CHECK((thrown.file() == "some.pl" && thrown.line() == 2 && thrown.value().hash()["code"].as<int>() == 7));
  CHECK(error_from([&] { perl.eval("\n\n1 + ) 2"); }).line() == 3);
  CHECK(says(error_from([&] { perl.load("/"); }), "Is a directory"));
  CHECK(says(error_from([&] { perl.call("missing"); }), "Undefined subroutine &main::missing"));
  CHECK(says(error_from([&] { perl.eval("use Skein; channel->recv"); }), "Deadlock"));

  perl.define("fails", [] { throw std::runtime_error("from C++"); });
  perl.define("apply", [](const skein::Value& code) { return code.call(); });
  CHECK(perl.eval("eval { fails() }; $@", "x.pl").as<std::string>() == "from C++ at x.pl line 1.\n");
  CHECK(text_of(perl, "eval { apply(sub { die [5] }) }; $@->[0]") == "5");
  CHECK(text_of(perl, "eval { apply() }; $@").starts_with("Usage: main::apply(1 argument)"));
}

TEST_CASE("host functions and objects take their types from C++") {
  skein::Runtime perl;
  perl.define("tag", [](std::string_view name, std::optional<int> number, const skein::List& rest) {
    return skein::List{name, number, rest.size()};
  });
  CHECK(text_of(perl, "join ',', map $_ // '-', tag('a'), tag('b', 1, 2, 3)") == "a,-,0,b,1,2");

  perl.define_class<Counter>("Counter");
  perl.define("Counter::add", &Counter::add);
  const auto counter = std::make_shared<Counter>();
  perl.scalar("counter").set(counter);
  CHECK(text_of(perl, "$counter->add(2); $counter->add(3) . ref $counter") == "5Counter");
  CHECK(says(error_from([&] { perl.eval("Counter::add(bless([], 'Counter'), 1)"); }), "expected C++ type"));
  perl.eval("undef $counter");
  CHECK(counter.use_count() == 1);
}

TEST_CASE("exit ends the runtime, even if the host swallows it, and never the host") {
  std::string output;
  skein::Runtime perl;
  perl.redirect(skein::Stream::Output, [&](std::string_view bytes) { output += bytes; });
  perl.redirect(skein::Stream::Errors, [&](std::string_view bytes) { output += "!" + std::string(bytes); });
  perl.define("swallow", [](const skein::Value& code) { error_from([&] { code.call(); }); });
  const char* source = R"(END { print "end" } warn "w\n"; swallow(sub { exit 3 }); print "not reached")";
  CHECK(error_from([&] { perl.eval(source); }).kind() == Kind::Exited);
  CHECK((perl.exit_status() == 3 && output == "!w\nend"));
  CHECK(error_from([&] { perl.eval("1"); }).value().as<int>() == 3);
}

TEST_CASE("a limit ends one runtime") {
  const auto quiet = [](std::string_view /*bytes*/) {};
  skein::Runtime greedy({.max_memory = 4 << 20}), slow({.max_ops = 10'000}), confined({.denied = skein::Deny::All});
  greedy.redirect(skein::Stream::Errors, quiet);
  slow.redirect(skein::Stream::Errors, quiet);
  CHECK(says(error_from([&] { greedy.eval("my @all; eval { push @all, 'x' x 999 while 1 }"); }), "max-memory"));
  CHECK(error_from([&] { slow.eval("1 while 1"); }).kind() == Kind::Limit);
  CHECK(says(error_from([&] { confined.eval("use Skein::Worker; Skein::Worker->new(sub {})"); }), "deny=process"));
}

TEST_CASE("a runtime leaves the process to its host") {
  skein::Runtime perl;
  perl.eval("$SIG{USR1} = sub { $got = shift }");
  CHECK((std::signal(SIGUSR1, SIG_DFL) == SIG_DFL));
  perl.send_signal(SIGUSR1);
  CHECK(text_of(perl, "$got") == "USR1");
  CHECK(text_of(perl, "pipe my $in, my $out; close $in; syswrite($out, 1) // $! + 0") == std::to_string(EPIPE));
  CHECK(says(error_from([&] { perl.eval("exec 'false'"); }), "embedded"));
  CHECK(text_of(perl, "local $ENV{TZ} = 'AAA-5'; (localtime 0)[2]") == "5");
  CHECK((!std::getenv("TZ") || std::getenv("TZ") != std::string("AAA-5")));
}

TEST_CASE("a destructor does not wait for cleaning up that never ends") {
  auto perl = std::make_unique<skein::Runtime>(skein::Options{.grace = 5ms});
  perl->eval("use Skein; sub DESTROY { 1 while 1 } END { sleep 100 } spawn { my $guard = bless []; sleep }; yield");
  const Clock::time_point start = Clock::now();
  perl.reset();
  CHECK(Clock::now() - start < 10s);
}

TEST_CASE("a coroutine calls Perl, which awaits a coroutine") {
  boost::asio::io_context io;
  skein::Runtime perl{io.get_executor(), {.preempt = 1ms, .max_memory = 64 << 20}};
  perl.define("Host::add", [](std::int64_t a, std::int64_t b) { return a + b; });
  perl.define("Host::fetch", [&](std::string key) -> asio::awaitable<std::string> {
    co_await asio::post(io, asio::use_awaitable);
    if (key.empty()) throw std::invalid_argument("no key\n");
    co_return key + "ey";
  });
  perl.eval("use v5.36; sub handle ($key) { select undef, undef, undef, 0.01; uc Host::fetch($key) }");
  CHECK(says(error_from([&] { perl.call("handle", {"k"}); }), "use async_call"));

  std::string text;
  const auto ask = [&]() -> asio::awaitable<void> {
    skein::Value reply = co_await perl.async_call("handle", {"k"}, asio::use_awaitable);
    text = reply.as<std::string>();
  };
  asio::co_spawn(io, ask(), [](std::exception_ptr error) { CHECK(!error); });
  Outcome failed, piped;
  perl.async_call("handle", {""}, failed.handler());
  perl.async_eval("`sleep 0.01; echo hi`", piped.handler());
  io.run();  // It returns, since an idle runtime holds no work.
  CHECK((text == "KEY" && says(failed.error.value(), "no key") && piped.text == "hi\n"));
}

TEST_CASE("methods and lists can be asked for asynchronously") {
  asio::io_context io;
  skein::Runtime perl{io.get_executor()};
  perl.eval("sub Loom::weave { qq(@_) }");
  Outcome woven;
  perl.async_call_method("Loom", "weave", {"silk"}, woven.handler());
  auto list = perl.async_run(
      {.form = skein::Request::Form::Source, .target = "1 .. 3", .context = skein::Context::List}, asio::use_future);
  io.run();
  CHECK((woven.text == "Loom silk" && list.get().size() == 3));
}

TEST_CASE("cancelling a call unwinds Perl and cancels what it awaits") {
  asio::io_context io;
  Outcome waiting, busy, unstarted, orphaned;
  {
    skein::Runtime perl{io.get_executor()};
    perl.define("wait_long", [&]() -> asio::awaitable<void> {
      asio::steady_timer timer(io, 100s);
      co_await timer.async_wait(asio::use_awaitable);
    });
    std::array<asio::cancellation_signal, 3> signals;
    const auto start = [&](const char* source, asio::cancellation_signal& signal, Outcome& outcome) {
      perl.async_eval(source, asio::bind_cancellation_slot(signal.slot(), outcome.handler()));
    };
    start("sub DESTROY { $unwound++ } my $guard = bless []; eval { wait_long() }", signals[0], waiting);
    start("1 while 1", signals[1], busy);
    start("$unwound = 'started'", signals[2], unstarted);
    io.run_for(20ms);  // The loop is the host's even without preemption.
    for (asio::cancellation_signal& signal : signals) signal.emit(asio::cancellation_type::terminal);
    io.run();
    CHECK(text_of(perl, "$unwound") == "1");
    perl.async_eval("sleep 100", orphaned.handler());
  }
  io.restart();
  io.run();
  for (const Outcome* each : {&waiting, &busy, &unstarted, &orphaned})
    CHECK(each->error.value().kind() == Kind::Cancelled);
}

TEST_CASE("runtimes are safe on a loop that several OS threads run") {
  asio::io_context io;
  std::vector<skein::Runtime> runtimes;
  std::vector<std::future<skein::Value>> results;
  for (int made = 0; made < 2; ++made) {
    skein::Runtime& perl = runtimes.emplace_back(io.get_executor(), skein::Options{.preempt = 100us});
    perl.define("same", [](int number) -> asio::awaitable<int> { co_return number; });
    perl.eval("sub work { my ($top) = sort { same($b) <=> same($a) } 1 .. $_[0]; my $n; $n++ for 1 .. 9999; $top }");
    for (int top = 1; top <= 30; ++top) results.push_back(perl.async_call("work", {top}, asio::use_future));
  }
  std::vector<std::jthread> pool;
  for (int started = 0; started < 3; ++started) pool.emplace_back([&] { io.run(); });
  for (std::size_t index = 0; index < results.size(); ++index) {
    CHECK(results[index].get().as<std::size_t>() == index % 30 + 1);
    CHECK(text_of(runtimes[0], "1 + 1") == "2");
  }
}

TEST_CASE("a destroyed runtime leaves nothing behind") {
  make_and_destroy_runtimes(100);
  const auto descriptors = entries_in("/proc/self/fd");
  const std::size_t before = bytes_allocated();
  make_and_destroy_runtimes(500);
  CHECK(bytes_allocated() <= before + 16'384);  // The allocator's own caches count as in use.
  CHECK(entries_in("/proc/self/fd") == descriptors);
}

TEST_SUITE("figures" * doctest::skip()) {
  double milliseconds_since(Clock::time_point start) { return (Clock::now() - start) / 1.0ms; }

  TEST_CASE("the cost of a runtime and of a call") {
    constexpr int rounds = 1000;
    const std::clock_t start = std::clock();
    for (int made = 0; made < rounds; ++made) skein::Runtime();
    const std::clock_t middle = std::clock();
    const std::size_t before = bytes_allocated();
    skein::Runtime perl;
    MESSAGE("a runtime: ", (middle - start) / rounds, " us, ", (bytes_allocated() - before) / 1000, " kB");
    const skein::Value code = perl.eval("sub { $_[0] + 1 }");
    for (int called = 0; called < 100 * rounds; ++called) code.call({called});
    MESSAGE("a call: ", (std::clock() - middle) * 10 / rounds, " ns");
  }

  TEST_CASE("what 10,000 runtimes leave behind") {
    make_and_destroy_runtimes(500);
    const auto before = static_cast<std::int64_t>(bytes_allocated());
    make_and_destroy_runtimes(10'000);
    MESSAGE("growth: ", static_cast<std::int64_t>(bytes_allocated()) - before, " bytes");
  }

  TEST_CASE("how late the host's timers are beside an endless loop") {
    asio::io_context io;
    skein::Runtime perl{io.get_executor(), {.preempt = 1ms}};
    Outcome endless;
    perl.async_eval("1 while 1", endless.handler());
    asio::steady_timer timer(io);
    std::vector<double> delays;
    std::clock_t most_work = 0;  // Unlike the delays, it does not count the time that other processes have the core.
    while (delays.size() < 1000) {
      bool has_fired = false;
      const std::clock_t start = std::clock();
      timer.expires_after(700us);
      timer.async_wait([&](boost::system::error_code /*error*/) { has_fired = true; });
      while (!has_fired) io.run_one();
      delays.push_back(milliseconds_since(timer.expiry()));
      most_work = std::max(most_work, std::clock() - start);
    }
    std::ranges::sort(delays);
    MESSAGE("late by ", delays[500], " ms (median), ", delays[990], " (99th percentile), ", delays.back(), " (worst)");
    MESSAGE("most processor time from setting a 700 us timer to its handler: ", most_work, " us");
  }
}

}  // namespace
