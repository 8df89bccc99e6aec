#include "lowering/linux/plan/system_mounts.h"

namespace ral {
namespace {

using Kind = Mount::Kind;

bool allowsGpu(const Policy& policy) {
  return policy.field<GpuField>().permits();
}

bool namesInFull(const BoundPolicy& bound, const Path& path) {
  return std::ranges::any_of(bound.grants(), [&](const Grant& grant) {
    return grant.path == path && (grant.rights & Grant::Write) != 0;
  });
}

std::vector<Mount> standardDeviceMounts() {
  const Path dev = Path() / "dev";
  std::vector<Mount> mounts;
  mounts.reserve(2 * standardDevices.size());
  for (const std::string_view name : standardDevices)
    mounts.push_back(
        {.at = dev / name, .folder = false, .devices = true, .standard = true, .floor = true});
  mounts.push_back({.kind = Kind::Terminals, .at = dev / "pts", .standard = true});
  for (const auto& [name, text] : {std::pair{"ptmx", "pts/ptmx"},
                                   {"fd", "/proc/self/fd"},
                                   {"stdin", "/proc/self/fd/0"},
                                   {"stdout", "/proc/self/fd/1"},
                                   {"stderr", "/proc/self/fd/2"}})
    mounts.push_back({.kind = Kind::Link, .at = dev / name, .text = text, .standard = true});
  return mounts;
}

void addDevices(std::vector<Mount>& mounts, const BoundPolicy& bound) {
  const Path dev = Path() / "dev";
  const Policy& policy = bound.policy();
  // Root needs no capability to read a disk, so writing `/` less a secret must not show them all.
  if (!restrictsDevices(policy) || (allowsGpu(policy) && namesInFull(bound, dev))) {
    mounts.push_back({.at = dev, .writable = true, .devices = true});
    return;
  }

  mounts.push_back({.kind = Kind::DeviceTree, .at = dev});
  std::ranges::move(standardDeviceMounts(), std::back_inserter(mounts));

  if (!policy.restrictsFs || namesInFull(bound, dev / "shm"))
    mounts.push_back({.at = dev / "shm", .writable = true});
  else
    mounts.push_back({.kind = Kind::ScratchTree, .at = dev / "shm"});

  if (!allowsGpu(policy))
    return;
  const FileSystem& files = bound.resolver().files();
  // `/dev/dri` is listed even where there is none, so that the rules show that the GPU is allowed.
  bool hasGpu = false;
  for (const Path& device : gpuDevices(files)) {
    const bool present = files.status(device).kind != FileKind::Absent;
    hasGpu |= present;
    if (present || device.name() == "dri")
      mounts.push_back({.at = device, .devices = true});
  }
  if (!hasGpu)
    return;
  for (const Path& folder : driverDescriptions(bound))
    if (!bound.judge().permits(Operation::Read, folder))
      mounts.push_back({.at = folder});
}

} // namespace

std::vector<Mount> systemMounts(const BoundPolicy& bound) {
  std::vector<Mount> mounts{{.kind = Kind::Proc, .at = Path() / "proc"}};
  addDevices(mounts, bound);

  const Path tmp = Path() / "tmp";
  const unsigned granted = bound.judge().supportedRights(tmp);
  const bool showsHost =
      (granted & Grant::Write) != 0 ||
      ((granted & Grant::Read) != 0 && (bound.privateScratch() & Grant::Write) == 0);
  if (!showsHost)
    mounts.push_back({.kind = Kind::ScratchTree, .at = tmp});
  return mounts;
}

std::vector<Path> gpuDevices(const FileSystem& files) {
  const Path dev = Path() / "dev";
  std::vector<Path> devices{dev / "accel", dev / "dri", dev / "dxg", dev / "kfd"};
  if (files.status(dev / "nvidiactl").kind != FileKind::Absent)
    for (const FolderEntry& entry : files.list(dev).value_or(std::vector<FolderEntry>{}))
      if (entry.name.starts_with("nvidia"))
        devices.push_back(dev / entry.name);
  return devices;
}

std::vector<Path> allowedDevices(const BoundPolicy& bound) {
  return allowsGpu(bound.policy()) ? gpuDevices(bound.resolver().files()) : std::vector<Path>();
}

std::vector<Path> withheldDevices(const BoundPolicy& bound) {
  return allowsGpu(bound.policy()) ? std::vector<Path>() : gpuDevices(bound.resolver().files());
}

bool restrictsDevices(const Policy& policy) {
  return policy.restrictsFs || !allowsGpu(policy);
}

std::vector<Path> driverDescriptions(const BoundPolicy& bound) {
  const FileSystem& files = bound.resolver().files();
  const auto exists = [&](const Path& path) { return files.status(path).kind != FileKind::Absent; };
  std::vector<Path> folders;
  if (std::ranges::any_of(allowedDevices(bound), exists))
    for (const char* name : {"bus/pci", "class/drm", "class/kfd", "dev/char", "devices", "module"})
      if (const Path folder = Path() / "sys" / name; exists(folder))
        folders.push_back(folder);
  return folders;
}

} // namespace ral
