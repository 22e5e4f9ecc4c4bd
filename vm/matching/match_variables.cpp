// The match variables hold nothing: each looks at the match that is in scope when it is read.
#include "vm/matching/match_variables.hpp"

#include <algorithm>
#include <charconv>

#include "vm/matching/kept_subjects.hpp"
#include "vm/matching/match.hpp"
#include "vm/object/errors.hpp"

namespace skein::regex {

namespace {

const Match* last_match() { return Match::in(current_match()); }

class MatchScalar : public Magic {
 public:
  using Reader = Value (*)(const Match&, std::size_t group);
  MatchScalar(Reader reader, std::size_t group) : reader_(reader), group_(group) {}

  Value get() override {
    const Match* match = last_match();
    return match ? reader_(*match, group_) : Value();
  }
  void set(const Value& /*value*/) override { fail_read_only(); }
  bool is_restorable() const override { return false; }

 private:
  Reader reader_;
  std::size_t group_;
};

Value read_group(const Match& match, std::size_t group) { return match.group(group); }
Value read_before(const Match& match, std::size_t /*group*/) { return match.before(); }
Value read_after(const Match& match, std::size_t /*group*/) { return match.after(); }
// ${^MATCH} and its neighbours are only for a pattern with /p.
template <MatchScalar::Reader read>
Value read_if_kept(const Match& match, std::size_t group) {
  return match.pattern->keeps_copy ? read(match, group) : Value();
}
Value read_highest(const Match& match, std::size_t /*group*/) {
  const std::size_t group = match.highest_group();
  return group ? match.group(group) : Value();
}
Value read_last_closed(const Match& match, std::size_t /*group*/) {
  const std::size_t group = match.last_closed_group();
  return group ? match.group(group) : Value();
}

Value read_pattern(const Match& match, std::size_t /*group*/) {
  return Value::reference(*Scalar::make(Value::owning(Tag::Regex, match.pattern)));
}

class MatchArray : public ArrayMagic {
 public:
  enum class Of : std::uint8_t { Starts, Ends, Captures };
  explicit MatchArray(Of contents) : contents_(contents) {}

  std::int64_t size() override {
    const Match* match = last_match();
    if (!match) return 0;
    if (contents_ == Of::Ends) return match->pattern->program->group_count + 1;
    return static_cast<std::int64_t>(match->highest_group()) + (contents_ == Of::Starts ? 1 : 0);
  }
  Value fetch(std::int64_t index) override {
    const Match* match = last_match();
    if (!match || index > match->pattern->program->group_count) return {};
    if (contents_ == Of::Captures) return match->group(index + 1);
    return contents_ == Of::Starts ? match->start_of(index) : match->end_of(index);
  }

 private:
  Of contents_;
};

void attach_scalar(Glob& glob, MatchScalar::Reader reader, std::size_t group = 0) {
  if (reader == read_before || reader == read_after) keep_whole_subjects();
  glob.scalar().attach(make<MatchScalar>(reader, group));
}

void attach_array(Glob& glob, MatchArray::Of contents) { set_magic(glob.array(), make<MatchArray>(contents)); }
void attach_hash(Glob& glob, NamedCaptures::Which which) { set_magic(glob.hash(), make<NamedCaptures>(which)); }

// The name as it is written: "^MATCH" for ${^MATCH}.
std::string written_name(std::string_view name) {
  if (name[0] >= ' ' || name[0] < 0) return std::string(name);
  return std::string{'^', static_cast<char>(name[0] + '@')}.append(name.substr(1));
}

}  // namespace

void attach_match_variables(Glob& glob) {
  const std::string_view stored = glob.name->view();
  if (stored.empty() || stored[0] == '^') return;
  if (stored[0] >= '1' && stored[0] <= '9') {
    std::uint32_t group = Groups::unknown;
    const char* end = stored.data() + stored.size();
    if (std::from_chars(stored.data(), end, group).ptr == end) attach_scalar(glob, read_group, group);
    return;
  }
  const std::string name = written_name(stored);
  if (name == "&") {
    attach_scalar(glob, read_group);
  } else if (name == "`") {
    attach_scalar(glob, read_before);
  } else if (name == "'") {
    attach_scalar(glob, read_after);
  } else if (name == "^MATCH") {
    attach_scalar(glob, read_if_kept<read_group>);
  } else if (name == "^PREMATCH") {
    attach_scalar(glob, read_if_kept<read_before>);
  } else if (name == "^POSTMATCH") {
    attach_scalar(glob, read_if_kept<read_after>);
  } else if (name == "^N" || name == "^LAST_SUBMATCH_RESULT") {
    attach_scalar(glob, read_last_closed);
  } else if (name == "^LAST_SUCCESSFUL_PATTERN") {
    attach_scalar(glob, read_pattern);
  } else if (name == "+") {
    attach_scalar(glob, read_highest);
    attach_array(glob, MatchArray::Of::Ends);
    attach_hash(glob, NamedCaptures::Which::First);
  } else if (name == "-") {
    attach_array(glob, MatchArray::Of::Starts);
    attach_hash(glob, NamedCaptures::Which::All);
  } else if (name == "^CAPTURE") {
    attach_array(glob, MatchArray::Of::Captures);
    attach_hash(glob, NamedCaptures::Which::First);
  } else if (name == "^CAPTURE_ALL") {
    attach_hash(glob, NamedCaptures::Which::All);
  }
}

Value NamedCaptures::fetch(const Value& key) {
  const std::string name = to_utf8(key);
  const Match* match = last_match();
  if (!match) return {};
  for (const GroupName& named : match->pattern->program->names) {
    if (named.name != name) continue;
    if (which_ == Which::All) {
      const Ref<Array> captures = Array::make();
      for (const std::uint32_t group : named.groups) captures->push(match->group(group));
      return Value::reference(*captures);
    }
    for (const std::uint32_t group : named.groups)
      if (match->has(group)) return match->group(group);
  }
  return {};
}

List NamedCaptures::names() const {
  List result;
  const Match* match = last_match();
  if (!match) return result;
  const auto took_part = [&](std::uint32_t group) { return match->has(group); };
  for (const GroupName& named : match->pattern->program->names)
    if (which_ == Which::All || std::any_of(named.groups.begin(), named.groups.end(), took_part))
      result.push(String::from_utf8(named.name));
  return result;
}

Value NamedCaptures::first_key() {
  const List all = names();
  return all.empty() ? Value() : all[0];
}

Value NamedCaptures::next_key(const Value& last) {
  const Text previous(last);
  const List all = names();
  for (std::size_t index = 1; index < all.size(); ++index)
    if (equal(all[index - 1].as_string().text(), previous)) return all[index];
  return {};
}

Value NamedCaptures::scalar() {
  const Match* match = last_match();
  return match && !match->pattern->program->names.empty() ? Value(names().size()) : Value();
}

}  // namespace skein::regex
