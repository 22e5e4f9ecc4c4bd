// Many customers' scripts in one HTTP server, on one OS thread.
//
//   tenants examples/tenants/scripts [PORT]
//
// GET /NAME?QUERY calls `handle(QUERY)` in NAME.pl, and GET /metrics gives each script's figures for Prometheus. A
// script that changes is loaded afresh. Calls in flight finish on the old one, which also stays if the new does not
// compile.
#include <skein/asio.hpp>

#include <boost/asio/detached.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
namespace fs = std::filesystem;
using namespace std::chrono_literals;
using asio::ip::tcp;
using Response = http::response<http::string_body>;
using Runtime = std::shared_ptr<skein::Runtime>;

constexpr std::chrono::milliseconds time_to_load = 2s, time_to_answer = 100ms;  // Of the processor.

struct Tenant {
  fs::file_time_type version;
  Runtime runtime;  // Null until a version has compiled.
  std::uint64_t failures = 0;
};

std::string label(const std::string& name) {
  std::string text = "{tenant=\"";
  for (const char byte : name)
    text += byte == '\n' ? "\\n" : byte == '"' || byte == '\\' ? std::string{'\\', byte} : std::string{byte};
  return text + "\"} ";
}

void log(const std::string& name, const skein::Error& error) {
  std::cerr << name << ": " << error.what();
  for (const skein::Error::Frame& frame : error.backtrace())
    std::cerr << "  " << frame.sub << " at " << frame.file << " line " << frame.line << "\n";
}

class Tenants {
 public:
  Tenants(asio::io_context& io, fs::path folder) : io_(io), folder_(std::move(folder)) {}

  asio::awaitable<void> watch() {
    for (asio::steady_timer timer(io_);; co_await timer.async_wait(asio::use_awaitable)) {
      look_for_changes();
      timer.expires_after(200ms);
    }
  }

  asio::awaitable<Response> respond(std::string target) {
    if (target == "/metrics") co_return Response(http::status::ok, 11, metrics());
    const std::size_t mark = std::min(target.find('?'), target.size());
    const std::string name = target.substr(1, mark - 1);
    const Runtime runtime = tenants_.contains(name) ? tenants_[name].runtime : nullptr;
    if (!runtime) co_return Response(http::status::not_found, 11, "There is no such script\n");
    skein::Request call{.form = skein::Request::Form::Sub, .target = "handle", .max_time = time_to_answer};
    call.arguments.emplace_back(target.substr(std::min(mark + 1, target.size())));
    try {
      const skein::List results = co_await runtime->async_run(std::move(call), asio::use_awaitable);
      if (results.at(0).is_reference())
        throw skein::Error("`handle` must give a string\n");  // An object could run Perl.
      co_return Response(http::status::ok, 11, results.at(0).as<std::string>());
    } catch (const skein::Error& error) {
      log(name, error);
      note_failure(name, runtime, error.kind());
    }
    co_return Response(http::status::internal_server_error, 11, "The script has failed\n");
  }

 private:
  // The last holder lets it clean up, without keeping the loop.
  Runtime new_runtime() {
    const skein::Options options{
        .preempt = 1ms, .max_memory = 32 << 20, .max_depth = 10'000, .denied = skein::Deny::All};
    return {new skein::Runtime(io_.get_executor(), options), [&io = io_](skein::Runtime* runtime) {
              if (!io.stopped()) runtime->async_close(asio::detached);
              delete runtime;
            }};
  }

  void look_for_changes() {
    std::error_code error;
    std::erase_if(tenants_, [&](const auto& entry) { return !fs::exists(folder_ / (entry.first + ".pl"), error); });
    for (const fs::directory_entry& file : fs::directory_iterator(folder_, error)) {
      const fs::file_time_type version = file.last_write_time(error);
      if (error || file.path().extension() != ".pl") continue;
      if (std::exchange(tenants_[file.path().stem()].version, version) != version) load(file.path(), version);
    }
  }

  void load(const fs::path& path, fs::file_time_type version) {
    std::ostringstream source;
    source << std::ifstream(path).rdbuf();
    const Runtime fresh = new_runtime();
    const auto install = [this, fresh, version, name = path.stem().string()](const std::exception_ptr& failure,
                                                                             const skein::List& /*results*/) {
      try {
        if (failure) std::rethrow_exception(failure);
        if (tenants_.contains(name) && tenants_[name].version == version) tenants_[name].runtime = fresh;
      } catch (const skein::Error& error) {
        log(name, error);
      }
    };
    fresh->async_run({skein::Request::Form::Source, source.str(), {}, skein::Context::Void, path, time_to_load},
                     install);
  }

  // One that has exited, or passed its memory limit, is loaded again.
  void note_failure(const std::string& name, const Runtime& runtime, skein::Error::Kind kind) {
    if (!tenants_.contains(name)) return;
    Tenant& tenant = tenants_[name];
    ++tenant.failures;
    const bool has_ended = kind == skein::Error::Kind::Exited || kind == skein::Error::Kind::Limit;
    if (has_ended && tenant.runtime == runtime) tenant.version = {};
  }

  std::string metrics() const {
    std::ostringstream text;
    const auto add = [&](const std::string& metric, const char* type, const auto& figure) {
      text << "# TYPE " << metric << " " << type << "\n";
      for (const auto& [name, tenant] : tenants_)
        if (tenant.runtime) text << metric << label(name) << figure(tenant, tenant.runtime->stats()) << "\n";
    };
    using Seconds = std::chrono::duration<double>;
    using skein::Stats;
    add("skein_calls_total", "counter", [](const Tenant&, const Stats& stats) { return stats.calls; });
    add("skein_failures_total", "counter", [](const Tenant& tenant, const Stats&) { return tenant.failures; });
    add("skein_cpu_seconds_total", "counter",
        [](const Tenant&, const Stats& stats) { return Seconds(stats.cpu_time).count(); });
    add("skein_memory_bytes", "gauge", [](const Tenant&, const Stats& stats) { return stats.memory; });
    add("skein_threads", "gauge", [](const Tenant&, const Stats& stats) { return stats.threads; });
    add("skein_longest_turn_seconds", "gauge",
        [](const Tenant&, const Stats& stats) { return Seconds(stats.longest_turn).count(); });
    return text.str();
  }

  asio::io_context& io_;
  const fs::path folder_;
  std::map<std::string, Tenant> tenants_;
};

// It ends by an exception when the client goes away.
asio::awaitable<void> converse(Tenants& tenants, tcp::socket socket) {
  boost::beast::flat_buffer buffer;
  for (bool goes_on = true; goes_on;) {
    http::request<http::string_body> request;
    co_await http::async_read(socket, buffer, request, asio::use_awaitable);
    Response response = co_await tenants.respond(std::string(request.target()));
    response.set(http::field::content_type, "text/plain; version=0.0.4");
    response.keep_alive(goes_on = request.keep_alive());
    response.prepare_payload();
    co_await http::async_write(socket, response, asio::use_awaitable);
  }
}

asio::awaitable<void> accept_all(Tenants& tenants, tcp::acceptor& acceptor) {
  for (boost::system::error_code error;;) {
    tcp::socket socket = co_await acceptor.async_accept(asio::redirect_error(asio::use_awaitable, error));
    if (!error) asio::co_spawn(acceptor.get_executor(), converse(tenants, std::move(socket)), asio::detached);
  }
}

}  // namespace

int main(int count, char** arguments) try {
  if (count < 2 || !fs::is_directory(arguments[1])) throw std::invalid_argument("Usage: tenants FOLDER [PORT]");
  asio::io_context io(1);
  Tenants tenants(io, arguments[1]);
  const auto port = count > 2 ? skein::Value(arguments[2]).as<unsigned short>() : asio::ip::port_type{8080};
  tcp::acceptor acceptor(io, tcp::endpoint(asio::ip::address_v4::loopback(), port));
  asio::co_spawn(io, tenants.watch(), asio::detached);
  asio::co_spawn(io, accept_all(tenants, acceptor), asio::detached);
  asio::signal_set stop(io, SIGINT, SIGTERM);
  stop.async_wait([&](boost::system::error_code /*error*/, int /*signal*/) { io.stop(); });
  std::cout << "Listening on http://" << acceptor.local_endpoint() << "/" << std::endl;
  io.run();
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
