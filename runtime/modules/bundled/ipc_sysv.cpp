// The compiled half of IPC::SysV, and of the status objects of IPC::Msg, IPC::Semaphore and IPC::SharedMem.
#include <sys/msg.h>
#include <sys/sem.h>
#include <sys/shm.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "runtime/modules/constants.hpp"
#include "runtime/modules/registry.hpp"
#include "runtime/os/system_call.hpp"
#include "vm/object/containers.hpp"

namespace skein {
namespace {

constexpr SystemConstant constants[] = {
    SYSTEM_CONSTANT(GETALL),        SYSTEM_CONSTANT(GETNCNT),    SYSTEM_CONSTANT(GETPID),
    SYSTEM_CONSTANT(GETVAL),        SYSTEM_CONSTANT(GETZCNT),    SYSTEM_CONSTANT(IPC_CREAT),
    SYSTEM_CONSTANT(IPC_EXCL),      SYSTEM_CONSTANT(IPC_INFO),   SYSTEM_CONSTANT(IPC_NOWAIT),
    SYSTEM_CONSTANT(IPC_PRIVATE),   SYSTEM_CONSTANT(IPC_RMID),   SYSTEM_CONSTANT(IPC_SET),
    SYSTEM_CONSTANT(IPC_STAT),      SYSTEM_CONSTANT(MSG_EXCEPT), SYSTEM_CONSTANT(MSG_INFO),
    SYSTEM_CONSTANT(MSG_NOERROR),   SYSTEM_CONSTANT(MSG_STAT),   SYSTEM_CONSTANT(SEM_INFO),
    SYSTEM_CONSTANT(SEM_STAT),      SYSTEM_CONSTANT(SEM_UNDO),   SYSTEM_CONSTANT(SETALL),
    SYSTEM_CONSTANT(SETVAL),        SYSTEM_CONSTANT(SHM_DEST),   SYSTEM_CONSTANT(SHM_HUGETLB),
    SYSTEM_CONSTANT(SHM_INFO),      SYSTEM_CONSTANT(SHM_LOCK),   SYSTEM_CONSTANT(SHM_LOCKED),
    SYSTEM_CONSTANT(SHM_NORESERVE), SYSTEM_CONSTANT(SHM_R),      SYSTEM_CONSTANT(SHM_RDONLY),
    SYSTEM_CONSTANT(SHM_REMAP),     SYSTEM_CONSTANT(SHM_RND),    SYSTEM_CONSTANT(SHM_STAT),
    SYSTEM_CONSTANT(SHM_UNLOCK),    SYSTEM_CONSTANT(SHM_W),      SYSTEM_CONSTANT(S_IRUSR),
    SYSTEM_CONSTANT(S_IWUSR),       SYSTEM_CONSTANT(S_IXUSR),    SYSTEM_CONSTANT(S_IRWXU),
    SYSTEM_CONSTANT(S_IRGRP),       SYSTEM_CONSTANT(S_IWGRP),    SYSTEM_CONSTANT(S_IXGRP),
    SYSTEM_CONSTANT(S_IRWXG),       SYSTEM_CONSTANT(S_IROTH),    SYSTEM_CONSTANT(S_IWOTH),
    SYSTEM_CONSTANT(S_IXOTH),       SYSTEM_CONSTANT(S_IRWXO),    SYSTEM_CONSTANT(ENOSPC),
    SYSTEM_CONSTANT(ENOSYS),        SYSTEM_CONSTANT(ENOMEM),     SYSTEM_CONSTANT(EACCES),
};

constexpr std::string_view missing =
    "IPC_ALLOC IPC_GETACL IPC_LOCKED IPC_M IPC_NOERROR IPC_R IPC_SETACL IPC_SETLABEL IPC_W IPC_WANTED MSG_FWAIT "
    "MSG_LOCKED MSG_MWAIT MSG_QWAIT MSG_R MSG_RWAIT MSG_W MSG_WAIT MSG_WWAIT SEM_A SEM_ALLOC SEM_DEST SEM_ERR "
    "SEM_ORDER SEM_R SHM_A SHM_CLEAR SHM_COPY SHM_DCACHE SHM_ECACHE SHM_FMAP SHM_ICACHE SHM_INIT SHM_MAP SHM_NOSWAP "
    "SHM_REMOVED SHM_SHARE_MMU SHM_SHATTR SHM_SIZE";

// The fields of each structure, in the order of its class's array.
auto fields_of(ipc_perm& access) { return std::tie(access.uid, access.gid, access.cuid, access.cgid, access.mode); }
auto fields_of(msqid_ds& queue) {
  return std::tuple_cat(fields_of(queue.msg_perm),
                        std::tie(queue.msg_qnum, queue.msg_qbytes, queue.msg_lspid, queue.msg_lrpid, queue.msg_stime,
                                 queue.msg_rtime, queue.msg_ctime));
}
auto fields_of(semid_ds& set) {
  return std::tuple_cat(fields_of(set.sem_perm), std::tie(set.sem_ctime, set.sem_otime, set.sem_nsems));
}
auto fields_of(shmid_ds& memory) {
  return std::tuple_cat(fields_of(memory.shm_perm),
                        std::tie(memory.shm_segsz, memory.shm_lpid, memory.shm_cpid, memory.shm_nattch,
                                 memory.shm_atime, memory.shm_dtime, memory.shm_ctime));
}

template <class Status>
void define_status_class(std::string_view name) {
  Package package(name);
  package.define("pack", [](Array& object) -> Value {
    Status status{};
    std::int64_t index = 0;
    const auto next = [&] {
      const Value value = fetch(object, index++);
      return value.is_defined() ? to_int(value) : 0;
    };
    std::apply([&](auto&... field) { ((field = next()), ...); }, fields_of(status));
    return std::string_view(reinterpret_cast<const char*>(&status), sizeof status);
  });
  package.define("unpack", [](Array& object, const Value& packed) {
    Status status;
    const Ref<String> bytes = to_bytes(packed);
    if (bytes->size() != sizeof status)
      fail("Bad arg length for a status, length is " + std::to_string(bytes->size()) + ", should be " +
           std::to_string(sizeof status));
    std::memcpy(&status, bytes->data(), sizeof status);
    std::int64_t index = 0;
    std::apply([&](auto&... field) { (store(object, index++, field), ...); }, fields_of(status));
    return Value::reference(object);
  });
}

// An address from Perl is used only if it is one that shmat gave, and only within that segment.
struct Attachments : Object {
  struct Segment {
    std::span<char> bytes;
    bool is_writable;
  };
  ~Attachments() override {
    for (const auto& [address, segment] : by_address) ::shmdt(segment.bytes.data());
  }

  std::map<std::string, Segment, std::less<>> by_address;
};

auto& attachments() { return machine().state<Attachments>().by_address; }

Value attach(int identifier, const Value& wanted_address, int flags) {
  if (wanted_address.is_defined()) fail("Skein cannot attach shared memory at a given address");
  shmid_ds status{};
  if (!succeeded(::shmctl(identifier, IPC_STAT, &status))) return {};
  void* const start = ::shmat(identifier, nullptr, flags);
  if (!succeeded(reinterpret_cast<std::intptr_t>(start))) return {};
  const std::string address(reinterpret_cast<const char*>(&start), sizeof start);
  attachments()[address] = {{static_cast<char*>(start), status.shm_segsz}, !(flags & SHM_RDONLY)};
  return address;
}

Attachments::Segment segment_at(const String& address) {
  const auto found = attachments().find(address.view());
  if (found == attachments().end()) fail("invalid address value");
  return found->second;
}

std::span<char> part_of(const Attachments::Segment& segment, std::size_t offset, std::size_t size) {
  if (offset > segment.bytes.size() || size > segment.bytes.size() - offset) fail("Offset outside shared memory");
  return segment.bytes.subspan(offset, size);
}

void define_memory_access(Package& module) {
  module.define("shmat",
                [](int identifier, const Value& address, int flags) { return attach(identifier, address, flags); });
  module.define("shmdt", [](const Ref<String>& address) {
    ::shmdt(segment_at(*address).bytes.data());
    attachments().erase(std::string(address->view()));
    return Value("0 but true");
  });
  module.define("memread", [](const Ref<String>& address, Scalar& variable, std::size_t offset, std::size_t size) {
    const std::span<char> part = part_of(segment_at(*address), offset, size);
    variable.set(std::string_view(part.data(), part.size()));
    return Value(1);
  });
  module.define("memwrite", [](const Ref<String>& address, const Value& text, std::size_t offset, std::size_t size) {
    const Ref<String> bytes = to_bytes(text);
    const Attachments::Segment segment = segment_at(*address);
    if (!segment.is_writable) fail_read_only();
    const std::span<char> part = part_of(segment, offset, size);
    std::fill(part.begin() + bytes->view().copy(part.data(), part.size()), part.end(), '\0');
    return Value(1);
  });
}

Value key_for(const String& path, const std::optional<Value>& project) {
  int number = 1;
  if (project && project->is_defined())
    number = project->is_string() ? project->as_string().data()[0] : static_cast<int>(to_int(*project));
  const key_t key = ::ftok(path.data(), number);
  if (key != -1) return key;
  failed_with(errno);
  return {};
}

}  // namespace

void boot_ipc_sysv() {
  Package module("IPC::SysV");
  define_system_constants(module, constants, missing);
  module.stash().glob("_constant").set_code(module.stash().glob("constant").code());
  module.constant("SHMLBA", SHMLBA);
  module.define("ftok",
                [](const Ref<String>& path, const std::optional<Value>& project) { return key_for(*path, project); });
  define_memory_access(module);
  define_status_class<msqid_ds>("IPC::Msg::stat");
  define_status_class<semid_ds>("IPC::Semaphore::stat");
  define_status_class<shmid_ds>("IPC::SharedMem::stat");
}

}  // namespace skein
