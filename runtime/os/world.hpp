// The system calls through which a program learns of the outside world. Each is the call of the same name, unless a run
// is being recorded or replayed (scheduler/core/input_journal.hpp). A replay gives the recorded results. It touches no
// network and signals no stranger, but it does write to files and pipes, and starts children, again.
#pragma once

#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/times.h>
#include <sys/uio.h>
#include <sys/wait.h>

#include <ctime>

namespace skein::world {

int open(const char* path, int flags, mode_t mode = 0);
int stat(const char* path, struct stat* status);
int lstat(const char* path, struct stat* status);
int fstat(int descriptor, struct stat* status);
int isatty(int descriptor);
off_t lseek(int descriptor, off_t offset, int whence);
int poll(pollfd* requests, nfds_t count, int milliseconds);

ssize_t read(int descriptor, void* into, std::size_t size);
ssize_t preadv2(int descriptor, const iovec* piece, int one, off_t offset, int flags);
ssize_t vmsplice(int descriptor, const iovec* piece, std::size_t one, unsigned flags);  // From a pipe.
ssize_t write(int descriptor, const void* bytes, std::size_t size);
ssize_t pwritev2(int descriptor, const iovec* piece, int one, off_t offset, int flags);

int bind(int socket, const sockaddr* address, socklen_t size);
int listen(int socket, int backlog);
int accept4(int listener, sockaddr* peer, socklen_t* size, int flags);
int connect(int socket, const sockaddr* address, socklen_t size);
int shutdown(int socket, int how);
int getsockname(int socket, sockaddr* address, socklen_t* size);
int getpeername(int socket, sockaddr* address, socklen_t* size);
int getsockopt(int socket, int level, int name, void* value, socklen_t* size);
ssize_t recv(int socket, void* into, std::size_t size, int flags);
ssize_t recvfrom(int socket, void* into, std::size_t size, int flags, sockaddr* peer, socklen_t* peer_size);
ssize_t send(int socket, const void* bytes, std::size_t size, int flags);
ssize_t sendto(int socket, const void* bytes, std::size_t size, int flags, const sockaddr* peer, socklen_t peer_size);

int clock_gettime(clockid_t clock, timespec* time);
std::time_t time();
clock_t times(tms* used);

// A replayed program knows its children by their recorded ids.
pid_t getpid();
pid_t known_id_of(pid_t new_child);
pid_t real_id_of(pid_t child);
pid_t waitpid(pid_t selector, int* status, int flags);
int waitid(idtype_t kind, id_t id, siginfo_t* change, int flags);  // With WNOWAIT.
int kill(pid_t pid, int signal);

// For what cannot be replayed. From here on the world is real, in the recording and in its replay.
void stop_recording_inputs();

}  // namespace skein::world
