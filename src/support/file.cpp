#include "support/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <system_error>

#include "support/own_folder.h"

namespace heddle {
namespace {

class Descriptor {
 public:
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (is_open()) ::close(number_);
  }

  bool is_open() const { return number_ >= 0; }
  int number() const { return number_; }

 private:
  int number_;
};

Error system_error(const std::string& path, const char* action) {
  const std::string cause = std::generic_category().message(errno);
  return Error(Location{path}, "cannot {} the file: {}", action, cause);
}

bool write_all(int descriptor, ByteSpan bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes = bytes.subspan(count);
  }
  return true;
}

/// Makes room for more of a pipe or a device. A long one gets all the address space it may need at
/// once, since copying would cost more than reading.
void grow(Bytes& bytes, uint64_t most) {
  constexpr size_t kLongBytes = 16 << 20;
  if (bytes.size() >= kLongBytes) bytes.reserve(most);
  bytes.resize(std::min<uint64_t>(bytes.size() + std::min(bytes.size() + 4096, kLongBytes), most));
}

/// If the shell has sent standard output to a file, replacing that would lose what it holds.
bool is_standard_output(const std::string& path) { return path == "-" || path == "/dev/stdout"; }

Status replace_file(const std::string& path, ByteSpan bytes, const struct stat* earlier) {
  // Renaming over a symbolic link would replace the link and leave its target stale.
  const std::string target = real_path(path);
  const std::string temporary = fmt::format("{}.{}.tmp", target, ::gettid());
  const Descriptor file(::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (!file.is_open()) return system_error(path, "write");
  if (earlier) {
    ::fchmod(file.number(), earlier->st_mode & 0777);
    // Unless its space is allocated, ext4 flushes a file that replaces another, at 0.4 ms.
    ::fallocate(file.number(), 0, 0, static_cast<off_t>(bytes.size()));
  }
  if (write_all(file.number(), bytes) && ::rename(temporary.c_str(), target.c_str()) == 0) {
    return {};
  }
  Error error = system_error(path, "write");
  ::unlink(temporary.c_str());
  return error;
}

}  // namespace

Result<Bytes> read_file(const std::string& path, uint64_t limit) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  struct stat status;
  if (!file.is_open() || ::fstat(file.number(), &status) != 0) return system_error(path, "read");

  const auto too_large = [&] {
    return Error(Location{path}, "the file is larger than the limit of {} bytes", limit);
  };
  if (static_cast<uint64_t>(status.st_size) > limit) return too_large();

  // One spare byte lets a regular file reach its end without growing the vector.
  Bytes bytes(status.st_size + 1);
  size_t used = 0;
  while (true) {
    if (used == bytes.size()) grow(bytes, limit + 1);
    const ssize_t count = ::read(file.number(), bytes.data() + used, bytes.size() - used);
    if (count == 0) break;
    if (count < 0 && errno != EINTR) return system_error(path, "read");
    if (count > 0) used += count;
    if (used > limit) return too_large();
  }
  bytes.resize(used);
  return bytes;
}

Result<std::string> read_text_file(const std::string& path) {
  const Bytes bytes = HEDDLE_TRY(read_file(path, kMaxTextBytes));
  return std::string(text_of(bytes));
}

Status write_file(const std::string& path, ByteSpan bytes) {
  if (is_standard_output(path)) {
    std::fflush(stdout);
    return write_all(STDOUT_FILENO, bytes) ? Status() : system_error("standard output", "write");
  }
  struct stat earlier;
  if (::stat(path.c_str(), &earlier) != 0) return replace_file(path, bytes, nullptr);
  if (S_ISREG(earlier.st_mode)) return replace_file(path, bytes, &earlier);

  // A device or a pipe is written in place: it has no earlier content to keep.
  const Descriptor file(::open(path.c_str(), O_WRONLY | O_CLOEXEC));
  if (!file.is_open() || !write_all(file.number(), bytes)) return system_error(path, "write");
  return {};
}

Status check_writable(const std::string& path) {
  if (path.empty() || is_standard_output(path)) return {};
  struct stat earlier;
  if (::stat(path.c_str(), &earlier) == 0 && !S_ISREG(earlier.st_mode)) {
    if (!S_ISDIR(earlier.st_mode)) return {};
    errno = EISDIR;
    return system_error(path, "write");
  }
  const std::string target = real_path(path);
  const std::string folder = target.substr(0, target.rfind('/') + 1) + ".";
  return ::access(folder.c_str(), W_OK | X_OK) == 0 ? Status() : system_error(path, "write");
}

}  // namespace heddle
