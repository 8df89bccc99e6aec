#include "runtime/linux/supervisor/call.h"

#include "runtime/posix/live_file_system.h"

#include <algorithm>
#include <fcntl.h>

namespace ral {

static_assert(open_flags::create == O_CREAT && open_flags::truncate == O_TRUNC &&
              open_flags::pathOnly == O_PATH && at_flags::noFollow == AT_SYMLINK_NOFOLLOW &&
              at_flags::removeFolder == AT_REMOVEDIR && at_flags::emptyPath == AT_EMPTY_PATH);

std::optional<Call> decodeCall(long number, std::span<const unsigned long long, 6> arguments) {
  const std::span<const CallForm> forms = fileCalls();
  const auto form = std::ranges::find(
      forms, number, [](const CallForm& candidate) { return candidate.numberOn(liveArch()); });
  if (form == forms.end())
    return std::nullopt;
  const auto value = [&](int position) { return position < 0 ? 0 : arguments[position]; };
  const auto name = [&](int folder, int address) {
    return NameArgument{folder < 0 ? AT_FDCWD : static_cast<int>(arguments[folder]),
                        value(address)};
  };
  return Call{.kind = form->kind,
              .name = name(form->folder, form->path),
              .byDescriptor = form->path < 0,
              .source = name(form->sourceFolder, form->source),
              .flags = static_cast<std::uint32_t>(value(form->flags)) | form->impliedFlags,
              .impliedFlags = form->impliedFlags,
              .mode = value(form->mode),
              .extra = value(form->extra),
              .timeUnit = form->timeUnit};
}

} // namespace ral
