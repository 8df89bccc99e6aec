#pragma once

#include "lowering/linux/plan/layout.h"
#include "runtime/linux/system/mount_calls.h"
#include "runtime/posix/descriptor.h"

namespace ral {

std::uint64_t attributesOf(const Mount& mount);
bool isMountRoot(int file);

/// Detached, and empty on failure.
Descriptor newFileSystem(const char* type, unsigned attributes,
                         std::initializer_list<std::pair<const char*, const char*>> options = {});
Descriptor newTmpfs(const char* mode);

// Each of these throws an `Error` that names `subject`.

/// Adds `attributes` to a tree of mounts, and makes them private: what the host mounts later stays
/// out.
void restrictMounts(int tree, std::uint64_t attributes, const Path& subject);
/// A restricted copy of the mounts at and beneath `file`.
Descriptor copyOf(int file, std::uint64_t attributes, const Path& subject);

void mountOn(const Descriptor& tree, int point, const Path& subject);
void mountOnRoot(const Descriptor& tree);
/// Changes one mount alone.
void setReadOnly(int folder, const char* name, bool readOnly, const Path& subject);

} // namespace ral
