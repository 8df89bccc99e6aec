#pragma once

#include <stdexcept>
#include <string>

namespace ral {

/// The launcher's own exit statuses, as env(1) and the shells use them.
enum class Failure : unsigned char { Setup = 125, Refused = 126, NotFound = 127 };

/// Stops a launch. The message is ready for a terminal: users' text in it is already `printable`.
class Error : public std::runtime_error {
public:
  explicit Error(const std::string& message, Failure failure = Failure::Setup)
      : std::runtime_error(message), failure_(failure) {}
  int exitStatus() const { return static_cast<int>(failure_); }

private:
  Failure failure_;
};

} // namespace ral
