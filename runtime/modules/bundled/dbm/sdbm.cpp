// The compiled half of SDBM_File, which reads and writes the same files as perl's.
//
// The .pag file is made of pages. One starts with a count of items and the offset of each, as shorts; the items, a key
// and then its value, fill it from the end. The .dir file is a binary tree with a bit for each page that has been
// split: a key's hash, from its lowest bit up, is the way down the tree, and the bits so used are the page's number.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <vector>

#include "runtime/modules/bundled/dbm/database.hpp"
#include "runtime/modules/registry.hpp"
#include "runtime/os/system_call.hpp"
#include "runtime/os/whole_file.hpp"

namespace skein {
namespace dbm {
namespace {

constexpr std::size_t page_size = 1024, directory_block_size = 4096, largest_pair = 1008;
constexpr int most_splits = 10, replace_existing = 1;

using Offset = std::int16_t;
using Pair = std::pair<std::string, std::string>;
using Page = std::vector<Pair>;

std::string_view view_of(Datum datum) { return {datum.data, static_cast<std::size_t>(datum.size)}; }

std::uint64_t hash_of(std::string_view key) {
  std::uint64_t hash = 0;
  for (const char byte : key) hash = hash * 65599 + static_cast<std::uint64_t>(byte);  // With its sign, as in perl's.
  return hash;
}

std::size_t space_for(const Pair& pair) { return pair.first.size() + pair.second.size() + 2 * sizeof(Offset); }

bool has_room(const Page& page, const Pair& added) {
  std::size_t used = sizeof(Offset) + space_for(added);
  for (const Pair& pair : page) used += space_for(pair);
  return used <= page_size;
}

std::string encoded(const Page& page) {
  std::string bytes(page_size, '\0');
  std::vector<Offset> header{static_cast<Offset>(2 * page.size())};
  std::size_t start = page_size;
  for (const Pair& pair : page) {
    for (const std::string* item : {&pair.first, &pair.second}) {
      bytes.replace(start -= item->size(), item->size(), *item);
      header.push_back(static_cast<Offset>(start));
    }
  }
  std::memcpy(bytes.data(), header.data(), header.size() * sizeof(Offset));
  return bytes;
}

// Nothing if it is damaged.
std::optional<Page> decoded(std::string_view bytes) {
  std::array<Offset, page_size / sizeof(Offset)> header{};
  std::memcpy(header.data(), bytes.data(), page_size);
  const int count = header[0], header_size = (count + 1) * static_cast<int>(sizeof(Offset));
  if (count < 0 || count % 2 != 0 || std::cmp_greater_equal(count, header.size())) return std::nullopt;
  Page page;
  for (int index = 1, end = page_size; index < count; end = header[index + 1], index += 2) {
    const int key = header[index], value = header[index + 1];
    if (key > end || value > key || value < header_size) return std::nullopt;
    page.emplace_back(bytes.substr(key, end - key), bytes.substr(value, key - value));
  }
  return page;
}

class Sdbm final : public Database {
 public:
  Sdbm(const std::string& directory_path, const std::string& page_path, int flags, int mode)
      : is_read_only_((flags & O_ACCMODE) == O_RDONLY) {
    flags = (flags & ~(O_ACCMODE | O_APPEND)) | (is_read_only_ ? O_RDONLY : O_RDWR) | O_CLOEXEC;
    if ((pages_ = ::open(page_path.c_str(), flags, mode)) < 0) return;
    if ((directory_ = ::open(directory_path.c_str(), flags, mode)) < 0) return;
    std::optional<std::string> bits = read_to_end(directory_);
    if (!bits) return;
    split_bits_ = std::move(*bits);
    file = this;
  }
  ~Sdbm() override { close(); }

  Ref<String> fetch(Datum key) override {
    if (!load(place_of(view_of(key)).number)) return nullptr;
    const auto found = find(view_of(key));
    return found == page_.end() ? nullptr : String::make(found->second);
  }

  int store(Datum key, Datum value, int flags) override {
    if (is_read_only_) fail("No write permission to sdbm file");
    const int status = put({std::string(view_of(key)), std::string(view_of(value))}, flags);
    if (status != 0)
      fail("sdbm store returned " + std::to_string(status) + ", errno " + std::to_string(thread_state().os_error) +
           ", key \"" + String::make(view_of(key))->to_utf8() + '"');
    return status;
  }

  int remove(Datum key) override {
    if (is_read_only_) failed_with(EPERM);
    if (is_read_only_ || !load(place_of(view_of(key)).number)) return -1;
    const auto found = find(view_of(key));
    if (found == page_.end()) return -1;
    if (page_number_ == next_page_ && std::cmp_less(found - page_.begin(), next_pair_)) --next_pair_;
    page_.erase(found);
    return save(*page_number_, page_) ? 0 : -1;
  }

  Ref<String> first_key() override {
    next_page_ = next_pair_ = 0;
    return next_key({});
  }

  Ref<String> next_key(Datum /*last*/) override {
    for (; load(next_page_); ++next_page_, next_pair_ = 0) {
      if (next_pair_ < page_.size()) return String::make(page_[next_pair_++].first);
      if (std::cmp_greater_equal((next_page_ + 1) * page_size, ::lseek(pages_, 0, SEEK_END))) break;
    }
    return nullptr;
  }

  void close() override {
    file = nullptr;
    for (int* descriptor : {&pages_, &directory_})
      if (*descriptor >= 0) ::close(std::exchange(*descriptor, -1));
  }

  bool has_failed = false;

 private:
  struct Place {
    std::uint64_t number = 0;    // Of the page.
    std::uint64_t tree_bit = 0;  // The one that would say that it has been split.
    std::uint64_t next_bit = 1;  // The bit of the hash that would then tell its halves apart.
  };

  Place place_of(std::string_view key) const {
    const std::uint64_t hash = hash_of(key);
    Place place;
    for (; place.tree_bit / 8 < split_bits_.size() && split_bits_[place.tree_bit / 8] >> place.tree_bit % 8 & 1;
         place.next_bit *= 2)
      place.tree_bit = 2 * place.tree_bit + (hash & place.next_bit ? 2 : 1);
    place.number = hash & (place.next_bit - 1);
    return place;
  }

  Page::iterator find(std::string_view key) { return std::ranges::find(page_, key, &Pair::first); }

  bool note_failure(int error) {
    has_failed = true;
    page_number_.reset();
    return failed_with(error);
  }

  bool load(std::uint64_t number) {
    if (page_number_ == number) return true;
    std::string bytes(page_size, '\0');
    if (::pread(pages_, bytes.data(), page_size, static_cast<off_t>(number * page_size)) < 0)
      return note_failure(errno);
    std::optional<Page> page = decoded(bytes);
    if (!page) return note_failure(EINVAL);
    page_ = std::move(*page);
    page_number_ = number;
    return true;
  }

  bool write_block(int descriptor, std::string_view block, std::uint64_t number) {
    const ssize_t written = ::pwrite(descriptor, block.data(), block.size(), static_cast<off_t>(number * block.size()));
    return std::cmp_equal(written, block.size()) || note_failure(written < 0 ? errno : ENOSPC);
  }
  bool save(std::uint64_t number, const Page& page) { return write_block(pages_, encoded(page), number); }

  // The old page is cut down last, so that a failure part of the way loses nothing.
  bool split(const Place& place) {
    Page low, high;
    for (const Pair& pair : page_) (hash_of(pair.first) & place.next_bit ? high : low).push_back(pair);
    page_number_.reset();
    if (!save(place.number | place.next_bit, high)) return false;
    const std::size_t byte = place.tree_bit / 8, block = byte / directory_block_size;
    split_bits_.resize(std::max(split_bits_.size(), (block + 1) * directory_block_size));
    split_bits_[byte] = static_cast<char>(split_bits_[byte] | 1 << place.tree_bit % 8);
    return write_block(directory_,
                       std::string_view(split_bits_).substr(block * directory_block_size, directory_block_size),
                       block) &&
           save(place.number, low);
  }

  // Gives 1 if the key is there and must not be replaced.
  int put(Pair pair, int flags) {
    if (pair.first.size() + pair.second.size() > largest_pair) {
      failed_with(EINVAL);
      return -1;
    }
    for (int splits = 0; splits <= most_splits; ++splits) {
      const Place place = place_of(pair.first);
      if (!load(place.number)) return -1;
      const auto old = find(pair.first);
      if (old != page_.end() && flags != replace_existing) return 1;
      // A pair keeps its place, so that a loop over the keys can change their values.
      const std::ptrdiff_t position = old - page_.begin();
      Page changed = page_;
      if (old != page_.end()) changed.erase(changed.begin() + position);
      if (has_room(changed, pair)) {
        changed.insert(changed.begin() + position, std::move(pair));
        page_ = std::move(changed);
        return save(place.number, page_) ? 0 : -1;
      }
      if (!split(place)) return -1;
    }
    failed_with(ENOSPC);
    return -1;
  }

  const bool is_read_only_;
  int pages_ = -1, directory_ = -1;
  std::string split_bits_;
  Page page_;
  std::optional<std::uint64_t> page_number_;     // Of `page_`, if that is what the file has.
  std::uint64_t next_page_ = 0, next_pair_ = 0;  // Where `each` stands.
};

Ref<Sdbm> sdbm_in(const Value& object) {
  const Ref<Sdbm> sdbm = dynamic_cast<Sdbm*>(database_in(object).get());
  if (!sdbm) fail("db is not of type SDBM_File");
  return sdbm;
}

// With a name for the pages, the first is that of the directory, in full.
Value tie(const Value& class_name, const Value& name, int flags, int mode, const Value& page_name) {
  const Ref<String> path = to_path(name, "tie"), pages = page_name.is_defined() ? to_path(page_name, "tie") : path;
  if (!path || !pages) return {};
  const std::string first = path->data();
  return tie_object(class_name, page_name.is_defined() ? make<Sdbm>(first, pages->data(), flags, mode)
                                                       : make<Sdbm>(first + ".dir", first + ".pag", flags, mode));
}

}  // namespace
}  // namespace dbm

void boot_sdbm_file() {
  using namespace dbm;
  Package module("SDBM_File");
  module.constant("PAGFEXT", ".pag");
  module.constant("DIRFEXT", ".dir");
  module.constant("PAIRMAX", largest_pair);
  define_common_methods(module);
  module.define("TIEHASH",
                [](const Value& class_name, const Value& name, int flags, int mode, std::optional<Value> pages) {
                  return dbm::tie(class_name, name, flags, mode, pages.value_or(Value()));
                });
  module.define("EXISTS", [](const Value& object, const Value& key) {
    const Ref<String> name = stored_key(object, key);
    return sdbm_in(object)->fetch(datum_of(*name)) ? 1 : 0;
  });
  module.define("error", [](const Value& object) { return sdbm_in(object)->has_failed ? 1 : 0; });
  module.define("sdbm_clearerr", [](const Value& object) { sdbm_in(object)->has_failed = false; });
}

}  // namespace skein
