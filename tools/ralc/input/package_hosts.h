#pragma once

#include "ir/base/file_system.h"
#include "ir/policy/network/endpoint.h"

#include <map>
#include <set>

namespace ral {

/// Each host, with the files and variables that name it. Those are raw text.
using PackageHosts = std::map<Endpoint, std::set<std::string>>;

/// Where the lock files of `project` and of its subfolders, and the user's package settings, say
/// that packages come from. Nothing of a URL is kept but its host and port.
PackageHosts findPackageHosts(const FileSystem& files, const Path& project);

} // namespace ral
