#pragma once

#include "lowering/windows/plan/container.h"
#include "lowering/windows/plan/machine.h"

namespace ral::windows {

/// Registers the container, makes each seal and stamp that is not already in place, then looks at
/// all that is excluded. Throws an `Error` if an allowance is redirected, if an exclusion would not
/// hold, or if `program` lies in a part of the floor that cannot be opened.
Identity prepare(const Container& container, const BoundPolicy& bound, const Path& program,
                 Machine& machine, Sha256 sha256);

/// Installers take Windows' own grant off some folders of the floor. These are the stamps that
/// open those on the way to `places`, sorted.
std::vector<Stamp> closedFloorTo(const std::vector<Path>& places, const std::vector<Path>& floor,
                                 Machine& machine);

/// The real folders of `PATH`.
std::vector<Path> searchedFolders(Resolver& resolver);

/// Whether the ACE of `stamp`, or Windows' own grant to every container, is on its object.
bool isInPlace(const Stamp& stamp, Machine& machine, Sha256 sha256);

/// Makes and records those of `stamps` that are not in place.
void stampAll(const std::vector<Stamp>& stamps, Machine& machine, Sha256 sha256);

/// Removes a container that no launch will use again, and forgets all that lay in its `home`.
void retire(const std::string& container, const Path& home, Machine& machine);

/// Undoes all that the ledger lists. What cannot be undone stays listed, and its cause is returned.
std::vector<std::string> removeStamps(Machine& machine, Sha256 sha256);

} // namespace ral::windows
