#pragma once

#include <string>

namespace ral {

/// `ralrun --list`: a line for each of this user's named sandboxes.
std::string listSandboxes();

/// `ralrun --stop`: ends the sandbox of that name whose project holds `directory`, and returns
/// once all in it has ended. Throws an `Error` if there is none.
void stopSandbox(const std::string& name, const std::string& directory);

} // namespace ral
