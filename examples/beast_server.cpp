// An HTTP server on Boost.Beast whose requests are handled in Perl, all on one OS thread.
//
//   beast_server examples/beast_handlers.pl [PORT]
//
// Each request is a green thread, so a handler can sleep, use sockets or loop for ever while the others go on.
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
#include <iostream>

namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using namespace std::chrono_literals;
using asio::ip::tcp;
using Request = http::request<http::string_body>;
using Response = http::response<http::string_body>;

// Perl's `handle` takes the request as a hash, and gives [status, body].
asio::awaitable<Response> respond(skein::Runtime& perl, const Request& request) {
  std::map<std::string, std::string> fields;
  fields["method"] = request.method_string();
  fields["target"] = request.target();
  fields["body"] = request.body();

  Response response(http::status::internal_server_error, request.version());
  try {
    const skein::Value reply = co_await perl.async_call("handle", {fields}, asio::use_awaitable);
    response.body() = reply.array()[1].as<std::string>();
    response.result(reply.array()[0].as<unsigned>());
  } catch (const skein::Error& error) {
    response.body() = "The handler failed at line " + std::to_string(error.line()) + "\n";
    std::cerr << error.what();
  }
  response.set(http::field::content_type, "text/plain");
  response.keep_alive(request.keep_alive());
  response.prepare_payload();
  co_return response;
}

// It ends by an exception when the client goes away.
asio::awaitable<void> converse(skein::Runtime& perl, tcp::socket socket) {
  boost::beast::flat_buffer buffer;
  for (bool goes_on = true; goes_on;) {
    Request request;
    co_await http::async_read(socket, buffer, request, asio::use_awaitable);
    Response response = co_await respond(perl, request);
    goes_on = response.keep_alive();
    co_await http::async_write(socket, response, asio::use_awaitable);
  }
}

asio::awaitable<void> accept_all(skein::Runtime& perl, tcp::acceptor& acceptor) {
  for (boost::system::error_code error;;) {
    tcp::socket socket = co_await acceptor.async_accept(asio::redirect_error(asio::use_awaitable, error));
    if (!error) asio::co_spawn(acceptor.get_executor(), converse(perl, std::move(socket)), asio::detached);
  }
}

void serve(const std::string& script, unsigned short port) {
  asio::io_context io(1);
  skein::Runtime perl{io.get_executor(), {.preempt = 1ms, .max_memory = 64 << 20}};

  // What the host offers Perl: a plain function, and a coroutine for which only the calling handler waits.
  perl.define("Host::next_ticket", [tickets = 0]() mutable { return ++tickets; });
  perl.define("Host::look_up", [&io](std::string key) -> asio::awaitable<std::string> {
    asio::steady_timer database(io, 10ms);
    co_await database.async_wait(asio::use_awaitable);
    co_return "value of " + key;
  });
  perl.load(script);

  tcp::acceptor acceptor(io, tcp::endpoint(asio::ip::address_v4::loopback(), port));
  asio::co_spawn(io, accept_all(perl, acceptor), asio::detached);
  asio::signal_set stop(io, SIGINT, SIGTERM);
  stop.async_wait([&](boost::system::error_code /*error*/, int /*signal*/) { io.stop(); });
  std::cout << "Listening on http://" << acceptor.local_endpoint() << "/" << std::endl;
  io.run();
}

}  // namespace

int main(int count, char** arguments) try {
  if (count < 2) throw std::invalid_argument("Usage: beast_server HANDLERS.pl [PORT]");
  serve(arguments[1], count > 2 ? skein::Value(arguments[2]).as<unsigned short>() : 8080);
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}
