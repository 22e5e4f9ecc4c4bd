// The bytes of a stored program: a Header, then Contents. Every later release must go on reading both as they are
// here, so to change either is to add a format version. The journal inside them carries no such promise.
//
// In Contents and the journal, a number is in LEB128, a signed one as its two's complement; a string or a list has its
// size before it; and a struct is its fields in order.
#include <algorithm>
#include <boost/crc.hpp>
#include <boost/endian/buffers.hpp>
#include <boost/pfr/core.hpp>
#include <cstring>
#include <limits>

#include "vm/compiler/store/entries.hpp"
#include "vm/compiler/store/store.hpp"

namespace skein {
namespace skc {
namespace {

// No Perl source starts like this, and a transfer that changes line ends or drops the top bit spoils it.
constexpr std::string_view magic = "\x89SKC\r\n\x1A\n";
constexpr std::uint32_t format_version = 1;

struct Header {  // After the magic number.
  boost::endian::little_uint32_buf_t version;
  boost::endian::little_uint64_buf_t size;      // Of all that follows the header.
  boost::endian::little_uint32_buf_t checksum;  // CRC-32 of the same.
};

struct Contents {
  std::uint64_t fingerprint;
  std::string name;
  std::vector<std::string> switches;
  std::string source;
  std::string why_source_alone;
  std::string journal;  // Empty if there is none.
};

template <class T>
concept Numeric = std::is_integral_v<T> || std::is_enum_v<T>;

template <Numeric T>
using Unsigned = std::make_unsigned_t<std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, T>>;

class Encoder {
 public:
  template <class T>
  void put(const T& item) {
    if constexpr (Numeric<T>) put_number(static_cast<Unsigned<T>>(item));
    else boost::pfr::for_each_field(item, [this](const auto& field) { this->put(field); });
  }
  template <class T>
  void put(const std::vector<T>& items) {
    put_number(items.size());
    for (const T& item : items) put(item);
  }
  void put(const std::string& text) {
    put_number(text.size());
    bytes += text;
  }
  void put(const Entry& entry) {
    put_number(entry.index());
    std::visit([this](const auto& each) { this->put(each); }, entry);
  }
  void put(const Ref<String>& /*label*/) {}

  std::string bytes;

 private:
  void put_number(std::uint64_t number) {
    for (; number >= 0x80; number >>= 7) bytes += static_cast<char>(number | 0x80);
    bytes += static_cast<char>(number);
  }
};

class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : rest_(bytes) {}

  Contents contents() {
    Contents read{};
    get(read);
    if (!rest_.empty()) reject_as_damaged("there is more after its contents");
    return read;
  }
  Entries entries() {
    while (!rest_.empty()) add_entry(number(std::variant_size_v<Entry> - 1));
    return std::move(entries_);
  }

 private:
  template <std::size_t Index = 0>
  void add_entry(std::size_t kind) {
    if constexpr (Index + 1 < std::variant_size_v<Entry>)
      if (kind != Index) return add_entry<Index + 1>(kind);
    std::variant_alternative_t<Index, Entry> entry{};
    get(entry);
    entries_.list.emplace_back(std::move(entry));
  }

  template <class T>
  void get(T& item) {
    if constexpr (std::is_same_v<T, bool>) item = number(1) != 0;
    else if constexpr (Numeric<T>) item = static_cast<T>(number(std::numeric_limits<Unsigned<T>>::max()));
    else boost::pfr::for_each_field(item, [this](auto& field) { this->get(field); });
  }
  template <class T>
  void get(std::vector<T>& items) {
    for (std::size_t left = size(); left > 0; --left) get(items.emplace_back());
  }
  template <Presence presence, class... Kinds>
  void get(BasicLink<presence, Kinds...>& link) {
    get(link.number);
    if (!(presence == Presence::Optional && link.number == 0) && !(entries_.find<Kinds>(link.number) || ...))
      reject_as_damaged("an entry refers to one that is missing or of the wrong kind");
  }
  void get(std::string& text) {
    const std::size_t count = size();
    text = rest_.substr(0, count);
    rest_.remove_prefix(count);
  }
  void get(Ref<String>& /*label*/) {}

  // Every item takes at least a byte.
  std::size_t size() {
    const std::uint64_t count = number(std::numeric_limits<std::uint64_t>::max());
    if (count > rest_.size()) reject_as_damaged("a count is larger than the file");
    return count;
  }

  std::uint64_t number(std::uint64_t most) {
    std::uint64_t sum = 0;
    for (unsigned shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const auto byte = static_cast<std::uint8_t>(rest_.front());
      rest_.remove_prefix(1);
      sum |= std::uint64_t{byte & 0x7FU} << shift;
      if (sum > most) break;
      if (byte < 0x80) return sum;
    }
    reject_as_damaged("a number is out of range or cut short");
  }

  std::string_view rest_;
  Entries entries_;
};

std::uint32_t checksum_of(std::string_view bytes) {
  boost::crc_32_type sum;
  sum.process_bytes(bytes.data(), bytes.size());
  return sum.checksum();
}

std::string_view checked_contents(std::string_view bytes) {
  if (!magic.starts_with(bytes.substr(0, magic.size()))) throw BadStoredFile{"is not a stored Skein program"};
  if (bytes.size() < magic.size() + sizeof(Header)) throw BadStoredFile{"is truncated"};
  Header header;
  std::memcpy(&header, bytes.data() + magic.size(), sizeof header);
  bytes.remove_prefix(magic.size() + sizeof header);
  if (header.version.value() > format_version)
    throw BadStoredFile{"needs a newer Skein: it has format version " + std::to_string(header.version.value()) +
                        ", and this one reads up to " + std::to_string(format_version)};
  if (header.version.value() == 0) reject_as_damaged("it has no format version");
  if (bytes.size() < header.size.value()) throw BadStoredFile{"is truncated"};
  if (bytes.size() > header.size.value()) reject_as_damaged("it is longer than its header says");
  if (checksum_of(bytes) != header.checksum.value()) reject_as_damaged("its checksum is wrong");
  return bytes;
}

}  // namespace

void reject_as_damaged(std::string_view fault) { throw BadStoredFile{"is damaged: " + std::string(fault)}; }

Entries decode(std::string_view bytes) { return Decoder(bytes).entries(); }

std::string encode(const Entries& entries) {
  Encoder encoder;
  for (const Entry& entry : entries.list) encoder.put(entry);
  return std::move(encoder.bytes);
}

}  // namespace skc

using namespace skc;

bool starts_like_stored_program(std::string_view bytes) { return bytes.starts_with(magic.substr(0, 4)); }

StoredProgram read_stored_program(std::string_view bytes) {
  Contents contents = Decoder(checked_contents(bytes)).contents();
  StoredProgram program{std::move(contents.name), std::move(contents.switches), std::move(contents.source), nullptr,
                        std::move(contents.why_source_alone)};
  if (contents.journal.empty()) return program;
  if (contents.fingerprint != compiler_fingerprint()) {
    program.why_source_alone = "its ops are those of another Skein";
    return program;
  }
  program.journal = std::make_shared<Entries>(decode(contents.journal));
  verify(*program.journal, program.source.size());
  return program;
}

std::string write_stored_program(const StoredProgram& program) {
  Encoder encoder;
  encoder.put(Contents{compiler_fingerprint(), program.name, program.switches, program.source, program.why_source_alone,
                       program.journal ? encode(*program.journal) : ""});
  Header header;
  header.version = format_version;
  header.size = encoder.bytes.size();
  header.checksum = checksum_of(encoder.bytes);
  return std::string(magic).append(reinterpret_cast<const char*>(&header), sizeof header) + encoder.bytes;
}

}  // namespace skein
