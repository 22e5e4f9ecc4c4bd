// The libFuzzer targets, of which SKEIN_FUZZ_TARGET picks one. `scripts/sanitize fuzz` runs them.
//
// An input may be refused, die, or break a limit. Only a crash, a hang or a sanitizer's report is a finding.
#include <algorithm>
#include <boost/crc.hpp>
#include <boost/endian/conversion.hpp>
#include <cstdlib>
#include <fstream>
#include <sstream>

#include "runtime/inspect/commands.hpp"
#include "scheduler/replay/replay.hpp"
#include "tests/fuzz/sandbox.hpp"
#include "vm/compiler/store/entries.hpp"
#include "vm/compiler/store/store.hpp"
#include "vm/object/call.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace {

using Target = std::function<void(std::string_view input)>;

constexpr std::uint64_t ops_for_a_program = 20'000;
constexpr std::uint64_t ops_for_a_series = 5'000'000;

std::string script_named(const std::string& name) {
  const std::ifstream file(FUZZ_FOLDER "/" + name + ".pl");
  if (!file) throw std::runtime_error("There is no fuzz target \"" + name + "\"");
  return (std::ostringstream() << file.rdbuf()).str();
}

void run_source(std::string_view input) { Sandbox(std::string(input), ops_for_a_program).finish(); }

// Gives a .skc file the size and the checksum that its contents call for.
std::string resealed(std::string file) {
  constexpr std::size_t size_offset = 12, checksum_offset = 20, header_size = 24;
  if (file.size() < header_size) return file;
  auto* bytes = reinterpret_cast<unsigned char*>(file.data());
  boost::crc_32_type sum;
  sum.process_bytes(bytes + header_size, file.size() - header_size);
  boost::endian::store_little_u64(bytes + size_offset, file.size() - header_size);
  boost::endian::store_little_u32(bytes + checksum_offset, sum.checksum());
  return file;
}

// A journal that came inside a file could not grow or shrink, since its size is stored before it.
StoredProgram file_or_bare_journal(std::string_view input) {
  if (starts_like_stored_program(input)) return read_stored_program(resealed(std::string(input)));
  StoredProgram program{"fuzz", {}, "", std::make_shared<skc::Entries>(skc::decode(input)), {}};
  skc::verify(*program.journal, program.source.size());
  return program;
}

// No op is run, and so a program with a BEGIN block is only checked: forged ops are trusted as machine code is.
void load_stored(std::string_view input) {
  StoredProgram program;
  try {
    program = file_or_bare_journal(input);
  } catch (const BadStoredFile&) {
    return;
  }
  const auto is_block = [](const skc::Entry& entry) { return std::holds_alternative<skc::SpecialBlock>(entry); };
  if (!program.journal || std::ranges::any_of(program.journal->list, is_block)) return;
  Sandbox("", ops_for_a_program, [&] { replay(program); }).finish();
}

void replay_schedule(std::string_view input) {
  static const std::string program = script_named("schedule");
  std::istringstream file{std::string(input)};
  Schedule schedule;
  try {
    schedule = Schedule::read(file);
  } catch (const std::runtime_error&) {
    return;
  }
  Sandbox sandbox(program, ops_for_a_program);
  sandbox.scheduler.use_virtual_time();
  sandbox.scheduler.set_replay(std::make_unique<Replay>(sandbox.scheduler, std::move(schedule), "fuzz", 0));
  sandbox.scheduler.run();
}

void ask_inspector(std::string_view request) {
  Sandbox sandbox("use Skein; my $c = channel; spawn { $c->recv } for 1 .. 3; $c->send(1); channel->recv",
                  ops_for_a_program);
  {
    const std::unique_ptr<inspect::Command> command = inspect::start_command(sandbox.scheduler, request);
    for (int turn = 0; turn < 3 && !command->reply(); ++turn) sandbox.take_turn();
  }
  sandbox.finish();
}

// Passes each input to the sub that a script gives. To save time, a runtime serves until it has broken a limit.
class Series {
 public:
  explicit Series(std::string script) : script_(std::move(script)) {}
  ~Series() {
    input_.reset();
    if (sandbox_) sandbox_->finish();
  }

  void pass(std::string_view input) {
    input_ = input;
    if (!sandbox_) sandbox_.emplace("", ops_for_a_series, [this] { serve(); });
    sandbox_->take_turn();
    if (!input_) return;
    input_.reset();
    sandbox_->finish();
    sandbox_.reset();
  }

 private:
  void serve() {
    Ref<Code> sub;
    if (!completes([&] { sub = to_code(evaluate(*String::make(script_))); })) std::abort();
    while (input_) {
      attempt([&] { call_scalar(*sub, {*input_}); });
      input_.reset();
      sandbox_->scheduler.end_turn();
      sandbox_->scheduler.suspend();
    }
  }

  const std::string script_;
  std::optional<std::string_view> input_;  // Until the sub has returned or died.
  std::optional<Sandbox> sandbox_;
};

Target target_named(const std::string& name) {
  if (name == "source") return run_source;
  if (name == "stored") return load_stored;
  if (name == "schedule") return replay_schedule;
  if (name == "inspector") return ask_inspector;
  return [series = std::make_shared<Series>(script_named(name))](std::string_view input) { series->pass(input); };
}

}  // namespace
}  // namespace skein

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name for it.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  static const char* const name = std::getenv("SKEIN_FUZZ_TARGET");
  static const skein::Target target = skein::target_named(name ? name : "");
  target({reinterpret_cast<const char*>(bytes), size});
  return 0;
}
