// Keeps the journal while a program is compiled.
//
// The parser reports its definitions and blocks. What it does in passing (making globs and packages, loading
// `attributes`) is found instead by comparing the machine, before each BEGIN block, with how the last one left it.
#include <optional>
#include <set>

#include "vm/compiler/literals.hpp"
#include "vm/compiler/store/catalogue.hpp"
#include "vm/compiler/store/store.hpp"
#include "vm/exec/machine.hpp"
#include "vm/object/convert.hpp"
#include "vm/object/errors.hpp"

namespace skein {
namespace skc {
namespace {

std::uint8_t parts_of(const Glob& glob) {
  return (glob.body->array ? Symbol::HasArray : 0) | (glob.body->hash ? Symbol::HasHash : 0) |
         (glob.body->io ? Symbol::HasIo : 0);
}

std::vector<std::string> loaded_modules() {
  std::vector<std::string> modules;
  for (const Hash::Entry& entry : machine().glob("INC").hash().entries()) {
    if (!entry.exists() || !entry.key->view().ends_with(".pm")) continue;
    std::string& name = modules.emplace_back(entry.key->view().substr(0, entry.key->size() - 3));
    for (std::size_t slash = 0; (slash = name.find('/')) != name.npos;) name.replace(slash, 1, "::");
  }
  return modules;
}

class Recorder final : public Journal {
 public:
  void began(std::string_view switches) override {
    site_ = thread_variables().compiling;
    if (!switches.empty()) catalogue_->add(ApplySwitches{std::string(switches)});
    survey();
  }
  void compiled(Code& sub) override {
    note([&](Catalogue& all) { all.claim(sub); });
  }
  void compiled(Transliteration& table, Ranges search, Ranges replacement, Transliteration::Mode mode) override {
    note([&](Catalogue& all) {
      all.add(table, CharacterMap{{search.begin(), search.end()}, {replacement.begin(), replacement.end()}, mode});
    });
  }
  void bound(Code& anonymous) override {
    note([&](Catalogue& all) { all.add(BindSub{{sub_to_bind(anonymous)}}); });
  }
  void defined(Glob& glob, Code& code) override {
    note([&](Catalogue& all) {
      all.claim(code);
      all.add(DefineSub{{all.symbol(glob)}, {sub_to_bind(code)}});
      if (code.routine && code.routine->form == Routine::Form::Constant) constants_[&glob] = {code.routine, nullptr};
    });
  }
  void defined_format(Glob& glob, Code& code, FormatPlace place) override {
    note([&](Catalogue& all) { all.add(DefineFormat{{all.symbol(glob)}, {sub_to_bind(code)}, place}); });
  }
  void set_version(Stash& package, const Value& version) override {
    note([&](Catalogue& all) { all.add(SetVersion{{all.package(&package)}, {all.text(to_string(version).get())}}); });
  }
  void opened_data(Glob& glob, std::size_t offset, Encoding encoding) override {
    note([&](Catalogue& all) { all.add(OpenData{{all.symbol(glob)}, offset, encoding == Encoding::Utf8}); });
  }
  void met_block(std::string_view name, Code& code) override {
    note([&](Catalogue& all) {
      if (name == "BEGIN") catch_up();
      all.add(SpecialBlock{std::string(name), {sub_to_bind(code)}, all.setting(*site_)});
    });
  }
  // An object in %^H acts when its block has been parsed, which never happens on loading. `setting` refuses one.
  void ran_begin_block() override {
    note([&](Catalogue& all) {
      all.setting(*site_);
      survey();
    });
  }
  void finished(Code& program) override {
    note([&](Catalogue& all) {
      catch_up();
      all.add(MainCode{{sub_to_bind(program)}, all.setting(*site_)});
    });
  }
  // Those of BEGIN blocks and modules will come again by themselves.
  void warned(const Value& warning) override {
    if (&current_site() != site_) return;
    note([&](Catalogue& all) { all.add(EmitWarning{{all.text(to_string(warning).get())}, all.setting(*site_)}); });
  }
  void refuse(std::string_view reason) override {
    if (catalogue_) refusal_ = "it has " + std::string(reason);
    catalogue_.reset();
  }

  Glob* late_constant(Glob& sub) override {
    Glob* holder = nullptr;
    note([&](Catalogue& all) {
      const Link<Symbol> symbol{all.symbol(sub)};
      Constant& constant = constants_[&sub];
      if (constant.routine != sub.code()->routine) {
        constant = {sub.code()->routine, holder_of_constant(sub)};
        all.add(*constant.holder, LateConstant{symbol, all.setting(*site_)});
      }
      holder = constant.holder.get();
    });
    return holder;
  }

  // It reads its own work back, so that no file is written that would then be rejected.
  void deliver(StoredProgram& program) const {
    program.why_source_alone = refusal_;
    if (!catalogue_) return;
    try {
      Entries entries = decode(encode(catalogue_->entries()));
      verify(entries, program.source.size());
      program.journal = std::make_shared<Entries>(std::move(entries));
    } catch (const BadStoredFile& bad) {
      program.why_source_alone = "the loader would say that it " + bad.complaint;
    }
  }

 private:
  struct Constant {
    Ref<Routine> routine;
    Ref<Glob> holder;  // Null if the program's text gives its value.
  };

  void note(const std::function<void(Catalogue&)>& write) {
    try {
      if (catalogue_) write(*catalogue_);
    } catch (const Unstorable& unstorable) {
      refuse(unstorable.reason);
    }
  }

  // To capture a lexical sub is to make an instance of it.
  EntryNumber sub_to_bind(Code& code) {
    const EntryNumber number = catalogue_->sub(code);
    catalogue_->update_lexical_subs();
    return number;
  }

  void survey() {
    globs_.clear();
    for_each_glob([&](Glob& glob) { globs_[&glob] = parts_of(glob); });
    const std::vector<std::string> modules = loaded_modules();
    modules_ = {modules.begin(), modules.end()};
    has_dynamic_variables_ = machine().has_dynamic_variables;
  }

  void catch_up() {
    for (const std::string& module : loaded_modules())
      if (!modules_.contains(module)) catalogue_->add(RequireModule{module});
    for_each_glob([&](Glob& glob) {
      const auto before = globs_.find(&glob);
      if (before == globs_.end() || before->second != parts_of(glob)) catalogue_->symbol(glob, parts_of(glob));
    });
    if (machine().has_dynamic_variables && !has_dynamic_variables_) catalogue_->add(AllowDynamicVariables{});
  }

  std::optional<Catalogue> catalogue_{std::in_place};  // Nothing, once it has refused.
  std::string refusal_;
  const Site* site_ = nullptr;  // The parser's.
  std::unordered_map<const Glob*, Constant> constants_;

  // As the last BEGIN block left them.
  std::unordered_map<const Glob*, std::uint8_t> globs_;
  std::set<std::string> modules_;
  bool has_dynamic_variables_ = false;
};

struct Recording {
  Recording() { set_program_journal(recorder); }
  ~Recording() { set_program_journal(nullptr); }
  Recording(const Recording&) = delete;
  Recording& operator=(const Recording&) = delete;

  const Ref<Recorder> recorder = make<Recorder>();
};

}  // namespace
}  // namespace skc

Ref<Code> compile_and_record(SourceUnit unit, StoredProgram& program) {
  const skc::Recording recording;
  program.why_source_alone = "it exits while it is being compiled";
  Ref<Code> code = machine().compiler.compile(std::move(unit));
  recording.recorder->deliver(program);
  return code;
}

}  // namespace skein
