// The compiled half of Sys::Syslog. The C library has one log for the whole process, and can block on it, so this sends
// the datagram that syslog(3) would, through Perl's own socket builtins.
#include <sys/socket.h>
#include <sys/un.h>
#include <syslog.h>
#include <unistd.h>

#include <array>
#include <ctime>

#include "runtime/io/io.hpp"
#include "runtime/modules/constants.hpp"
#include "runtime/modules/registry.hpp"
#include "vm/exec/machine.hpp"

namespace skein {
namespace {

struct Log : Object {
  std::string identity;
  int options = 0, facility = LOG_USER, mask = 0xFF;
};

Log& current_log() { return machine().state<Log>(); }

std::string timestamp() {
  const std::time_t now = std::time(nullptr);
  std::tm parts{};
  std::array<char, 32> text{};
  return {text.data(), std::strftime(text.data(), text.size(), "%b %e %T", ::localtime_r(&now, &parts))};
}

// As with syslog(3), a log that is not there is no error.
void send_to_log(const std::string& datagram) {
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  to_bytes(call_scalar(*to_code("Sys::Syslog::_PATH_LOG")))->view().copy(address.sun_path, sizeof address.sun_path - 1);
  const Value handle = Value::reference(*Glob::make(nullptr, String::make("$log")));
  const int error = thread_state().os_error;
  if (truth(call_builtin("socket", List{handle, AF_UNIX, int{SOCK_DGRAM}, 0}, Want::Scalar).pop()))
    call_builtin("send", List{handle, datagram, 0, std::string_view(reinterpret_cast<char*>(&address), sizeof address)},
                 Want::Void);
  thread_state().os_error = error;
}

void write_entry(int priority, std::string_view message) {
  const Log& log = current_log();
  if (!(log.mask & LOG_MASK(LOG_PRI(priority)))) return;
  if (!(priority & LOG_FACMASK)) priority |= log.facility;
  std::string entry = log.identity + (log.options & LOG_PID ? "[" + std::to_string(::getpid()) + "]: " : ": ");
  entry += message;
  if (log.options & LOG_PERROR) write_standard_error(*String::make(entry.ends_with('\n') ? entry : entry + '\n'));
  send_to_log("<" + std::to_string(priority) + ">" + timestamp() + " " + entry);
}

constexpr SystemConstant constants[] = {
    SYSTEM_CONSTANT(LOG_EMERG),
    SYSTEM_CONSTANT(LOG_ALERT),
    SYSTEM_CONSTANT(LOG_CRIT),
    SYSTEM_CONSTANT(LOG_ERR),
    SYSTEM_CONSTANT(LOG_WARNING),
    SYSTEM_CONSTANT(LOG_NOTICE),
    SYSTEM_CONSTANT(LOG_INFO),
    SYSTEM_CONSTANT(LOG_DEBUG),
    SYSTEM_CONSTANT(LOG_AUTH),
    SYSTEM_CONSTANT(LOG_AUTHPRIV),
    SYSTEM_CONSTANT(LOG_CRON),
    SYSTEM_CONSTANT(LOG_DAEMON),
    SYSTEM_CONSTANT(LOG_FTP),
    SYSTEM_CONSTANT(LOG_KERN),
    SYSTEM_CONSTANT(LOG_LPR),
    SYSTEM_CONSTANT(LOG_MAIL),
    SYSTEM_CONSTANT(LOG_NEWS),
    SYSTEM_CONSTANT(LOG_SYSLOG),
    SYSTEM_CONSTANT(LOG_USER),
    SYSTEM_CONSTANT(LOG_UUCP),
    SYSTEM_CONSTANT(LOG_LOCAL0),
    SYSTEM_CONSTANT(LOG_LOCAL1),
    SYSTEM_CONSTANT(LOG_LOCAL2),
    SYSTEM_CONSTANT(LOG_LOCAL3),
    SYSTEM_CONSTANT(LOG_LOCAL4),
    SYSTEM_CONSTANT(LOG_LOCAL5),
    SYSTEM_CONSTANT(LOG_LOCAL6),
    SYSTEM_CONSTANT(LOG_LOCAL7),
    SYSTEM_CONSTANT(LOG_CONS),
    SYSTEM_CONSTANT(LOG_NDELAY),
    SYSTEM_CONSTANT(LOG_NOWAIT),
    SYSTEM_CONSTANT(LOG_ODELAY),
    SYSTEM_CONSTANT(LOG_PERROR),
    SYSTEM_CONSTANT(LOG_PID),
    SYSTEM_CONSTANT(LOG_FACMASK),
    SYSTEM_CONSTANT(LOG_PRIMASK),
    SYSTEM_CONSTANT(LOG_NFACILITIES),
    // The facilities of other systems stand for their nearest equivalents.
    {"LOG_AUDIT", LOG_AUTH},
    {"LOG_CONSOLE", LOG_USER},
    {"LOG_INSTALL", LOG_USER},
    {"LOG_LAUNCHD", LOG_DAEMON},
    {"LOG_LFMT", LOG_USER},
    {"LOG_NETINFO", LOG_DAEMON},
    {"LOG_NTP", LOG_DAEMON},
    {"LOG_RAS", LOG_AUTH},
    {"LOG_REMOTEAUTH", LOG_AUTH},
    {"LOG_SECURITY", LOG_AUTH},
};

}  // namespace

void boot_sys_syslog() {
  Package module("Sys::Syslog");
  for (const auto& [name, value] : constants) module.constant(name, value);
  module.constant("_PATH_LOG", _PATH_LOG);
  // The Perl half asks this first, and then looks for a sub.
  module.define("constant", [](const Value& name) { return to_utf8(name) + " is not a valid Sys::Syslog macro"; });
  module.define("LOG_MASK", [](unsigned priority) { return std::uint64_t{1} << priority % 64; });
  module.define("LOG_UPTO", [](unsigned priority) { return (std::uint64_t{2} << priority % 64) - 1; });
  module.define("LOG_PRI", [](int priority) { return LOG_PRI(priority); });
  module.define("LOG_FAC", [](int priority) { return LOG_FAC(priority); });
  module.define("LOG_MAKEPRI", [](int facility, int priority) { return facility | priority; });
  module.define("openlog_xs", [](TextView identity, int options, int facility) {
    Log& log = current_log();
    log.identity = identity.bytes;
    log.options = options;
    if (facility > 0) log.facility = facility & LOG_FACMASK;
  });
  module.define("syslog_xs", [](int priority, TextView message) { write_entry(priority, message.bytes); });
  module.define("setlogmask_xs",
                [](int mask) { return mask ? std::exchange(current_log().mask, mask) : current_log().mask; });
  module.define("closelog_xs", [](Call&) { current_log().options = 0; });
}

}  // namespace skein
