// The server itself is a Perl program, Skein::Server::Service. The switches that bear on code are for its instances.
#include "runtime/cli/serve.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <charconv>
#include <filesystem>

#include "runtime/cli/observing.hpp"
#include "runtime/cli/output.hpp"
#include "runtime/cli/scheduling.hpp"
#include "runtime/cli/stored_script.hpp"
#include "runtime/os/whole_file.hpp"
#include "runtime/psgi/launcher.hpp"
#include "scheduler/core/scheduler.hpp"

namespace skein {
namespace {

constexpr const char* server_program = "require Skein::Server::Service; Skein::Server::Service::serve(splice @ARGV);";

// The least of the machine's memory, the container's, and what `ulimit` allows.
std::size_t available_memory() {
  auto bytes = static_cast<std::size_t>(::sysconf(_SC_PHYS_PAGES) * ::sysconf(_SC_PAGESIZE));
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA})
    if (rlimit limit{}; ::getrlimit(resource, &limit) == 0) bytes = std::min<std::size_t>(bytes, limit.rlim_cur);
  const std::string groups = read_whole_file("/proc/self/cgroup").value_or("");
  const std::size_t unified = groups.find("0::/");
  const std::string group =
      unified == groups.npos ? "" : groups.substr(unified + 3, groups.find('\n', unified) - unified - 3);
  const std::string text = read_whole_file("/sys/fs/cgroup" + group + "/memory.max").value_or("max");
  std::size_t group_limit = bytes;
  std::from_chars(text.data(), text.data() + text.size(), group_limit);
  return std::min(bytes, group_limit);
}

// Less what is about the command's own script.
Switches for_instance(Switches switches) {
  switches.loop = Switches::Loop::None;
  switches.script_switches = false;
  switches.backup_extension.reset();
  if (!switches.limits.max_memory) switches.limits.max_memory = available_memory() / 2;
  return switches;
}

struct Instance {
  Instance(Scheduler& scheduler, const Switches& switches, std::string source, std::vector<std::string> given)
      : arguments(std::move(given)),
        launch(scheduler, Script{"--serve", std::move(source)}, for_instance(switches), arguments, {}) {}

  const std::vector<std::string> arguments;
  Launch launch;
};

void check_switches(const Switches& switches) {
  const SchedulingSwitches& scheduling = switches.scheduling;
  if (switches.concurrent || switches.inline_program || switches.action != Switches::Action::Run ||
      !switches.dump.empty() || switches.loop != Switches::Loop::None || scheduling.explores())
    throw UsageError{"--serve cannot be used with a switch that chooses another way to run, such as -e or -c"};
  const bool follows_one_schedule =
      !scheduling.record_path.empty() || !scheduling.replay_path.empty() || !scheduling.trace_path.empty();
  if (scheduling.has_perl_policy() && !switches.serving.is_shared)
    throw UsageError{"A Perl policy can schedule only one runtime: serve with --shared"};
  if (switches.serving.workers > 1 && follows_one_schedule)
    throw UsageError{"--record, --replay and --trace can follow only one worker"};
}

}  // namespace

// A Perl policy can schedule only the threads of its own runtime.
void allow_instances(Launch& program, const Switches& switches) {
  if (switches.scheduling.has_perl_policy()) return;
  const Machine::Activation active(program.runtime().machine());
  auto& launcher = machine().state<psgi::Launcher>();
  std::error_code unknown;
  launcher.starting_directory = std::filesystem::current_path(unknown);
  launcher.launch = [&scheduler = program.runtime().scheduler, &switches](auto source, auto arguments) {
    const auto instance = std::make_shared<Instance>(scheduler, switches, std::move(source), std::move(arguments));
    return std::shared_ptr<Runtime>(instance, &instance->launch.runtime());
  };
}

int serve(Switches switches, std::span<const std::string> words) {
  if (words.empty() || !switches.parse_arguments(words.subspan(1)).empty())
    throw UsageError{"--serve takes the name of one PSGI file"};
  check_switches(switches);
  if (is_stored_script(words.front(), {})) throw UsageError{"--serve takes Perl source, and not a stored program"};
  check_output_paths(switches, std::array{Script{words.front(), {}}});
  const ServingSwitches& serving = switches.serving;
  std::vector<std::string> arguments{words.front(), "workers", std::to_string(serving.workers), "shared",
                                     serving.is_shared ? "1" : "0"};
  arguments.insert(arguments.end(), serving.options.begin(), serving.options.end());

  Scheduler scheduler;
  configure_scheduler(scheduler, switches);
  open_to_view(scheduler, switches);
  Switches own;
  own.scheduling = switches.scheduling;
  std::list<Launch> launches;
  launches.emplace_back(scheduler, Script{"--serve", server_program},
                        switches.scheduling.has_perl_policy() ? switches : own, arguments, std::span<char>());
  allow_instances(launches.front(), switches);
  return run_to_end(scheduler, launches);
}

}  // namespace skein
