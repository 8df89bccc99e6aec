#pragma once

#include <string>
#include <string_view>
#include <utility>

namespace ral {

/// Owns one file descriptor.
class Descriptor {
public:
  Descriptor() = default;
  explicit Descriptor(long fd) : fd_(static_cast<int>(fd)) {}
  Descriptor(Descriptor&& other) noexcept : fd_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~Descriptor() { close(); }

  int get() const { return fd_; }
  explicit operator bool() const { return fd_ >= 0; }
  int release() { return std::exchange(fd_, -1); }
  void close(); ///< Leaves `errno` alone.

private:
  int fd_ = -1;
};

/// Throws an `Error`: "cannot `action` `subject`: " and the text of `errno`.
[[noreturn]] void failSystem(std::string_view action, std::string_view subject = {});

/// Passes a system call's result through, unless it is a failure.
template <class Result>
Result check(Result result, std::string_view action, std::string_view subject = {}) {
  if (result < 0)
    failSystem(action, subject);
  return result;
}

/// Throws an `Error` at `limit` bytes. A pipe or a device, which may never end, gets 256 MiB at
/// most.
std::string readAll(int fd, std::string_view subject, std::size_t limit = std::size_t{1} << 30U);
std::string readPath(const std::string& path, std::size_t limit = std::size_t{1} << 30U);
bool writeAll(int fd, std::string_view bytes);
/// Throws an `Error` if standard output is full, or is a pipe that nobody reads.
void printResult(std::string_view bytes);

} // namespace ral
