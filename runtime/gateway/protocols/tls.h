#pragma once

#include "runtime/gateway/protocols/opening.h"

namespace ral::gateway::tls {

bool isRecordType(char byte);
bool mayBegin(std::string_view bytes);

/// The server names of a ClientHello, which may span any number of records.
Opening readOpening(std::string_view bytes);

} // namespace ral::gateway::tls
