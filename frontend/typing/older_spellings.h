#pragma once

#include "frontend/evaluation/value.h"

namespace ral {

// What ral once accepted. Each of these reports it with today's spelling and returns true, or
// returns false for a value that is no older spelling.

/// `'cwd:'`, `'~/x'`, `'xdg:config/git'` and `'/usr'` in a list of places.
bool refuseOlderPlace(const Value& value, Reporter& reporter);

/// Those, `'system:'` and `git` in a list of exec targets.
bool refuseOlderTarget(const Value& value, Reporter& reporter);

/// `git: 'allow'` and `git: [status, log]` as a field of `exec`.
bool refuseOlderExecField(std::string_view key, const Record::Field& field, Reporter& reporter);

/// `net: true` and `net: false`, where today's way to withhold is `tag`.
bool refuseOlderSwitch(const Value& value, std::string_view field, std::string_view tag,
                       Reporter& reporter);

/// `[chdir: true]` as a list of verbs.
bool refuseOlderVerbs(const Value& value, Reporter& reporter);

void reportArgumentFilter(Extent where, Reporter& reporter);

} // namespace ral
