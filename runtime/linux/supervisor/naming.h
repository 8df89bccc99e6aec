#pragma once

#include "runtime/linux/supervisor/request.h"

namespace ral {

// Each makes, moves or removes a name for the command, unless it is excluded.

/// A folder, a node or a symbolic link.
Answer answerMake(const Request& request);
Answer answerLink(const Request& request);
Answer answerRename(const Request& request);
Answer answerUnlink(const Request& request);
Answer answerBind(const Request& request);

/// The path in the address of a `Bind` or `Connect`; nothing for any other kind of address.
std::optional<std::string> socketPathOf(const Caller& caller, const Call& call);

} // namespace ral
