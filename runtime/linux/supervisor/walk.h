#pragma once

#include "runtime/linux/supervisor/proc_entry.h"
#include "runtime/linux/supervisor/request.h"

namespace ral {

/// Finds a name as the caller would, and holds its folder open: what is judged is what will be
/// acted on. The kernel follows no link for it, since `/proc/self` would be the supervisor.
/// Whatever returns false or nothing leaves the caller's error in `errno`.
class Walk {
public:
  /// `resolve` has the flags of `openat2`.
  explicit Walk(const Request& request, std::uint64_t resolve = 0)
      : request_(request), resolve_(resolve) {}

  /// Goes as far as the folder of the last name.
  bool begin(NameArgument name);
  bool begin(int base, std::string text);
  bool begin(Descriptor start, std::string text);
  /// Goes on through the last name, which is a link. If that stands for a descriptor of the
  /// caller's which is open for all of `access` (`R_OK`, `W_OK`), the walk ends at its file.
  bool follow(int access = 0);
  /// A handle on the file at the end. An empty name, if `flags` allow one, means the file of
  /// `name.folder`. `flags` are those of `fstatat`.
  Descriptor hold(NameArgument name, std::uint32_t flags);
  Descriptor hold(int base, std::string text, std::uint32_t flags);
  /// Likewise for a call such as `fchmod`, whose descriptor must be more than a handle.
  Descriptor holdOpen(int descriptor);

  const Descriptor& folder() const { return folder_ ? folder_ : start_; }
  /// With any trailing slashes, which the kernel has its own errors for.
  const char* leaf() const { return text_.c_str() + leaf_; }
  std::string name() const { return text_.substr(leaf_, text_.find('/', leaf_) - leaf_); }
  bool wantsFolder() const { return text_.ends_with('/'); }
  /// The last name's real path, once `standing` has found it.
  const Path& path() const { return path_; }
  ProcOwner procOwner() const { return procOwner_; }
  bool crossedProc() const { return crossedProc_; }

  /// Set where the walk has ended at an open file and not at a name.
  const Descriptor& file() const { return file_; }
  /// That file has a name, but none in the sandbox, and the caller has not been given this access.
  bool isOutside() const { return outside_; }

  /// Of the name asked for, each link on the way, and where the folder is now.
  Standing standing();
  /// Of where `held`, found at the last name, is now: the host may just have moved it, or the
  /// volume may have taken the name for another.
  Standing standingOf(const Descriptor& held) const;
  /// Tells a draft that the name is about to change. `standing` does, for all calls but opens.
  void noteTaking() const;

private:
  Standing findStanding();
  bool arrive();
  bool crossFirstLink();
  bool cross(Descriptor folder, const std::string& name, const std::string& rest, int access);
  bool jump(const Descriptor& folder, const Path& link, const std::string& rest, int access);
  void noteCrossing(const Path& link, const std::string& rest);
  /// Of `held`, which is at `path` or is its folder, by the allowances alone.
  Standing reachOf(const Path& path, const Descriptor& held) const;
  bool isScoped() const;

  const Request& request_;
  std::uint64_t resolve_;
  Descriptor start_; ///< Empty for an absolute `text_`.
  std::string text_;
  std::size_t leaf_ = 0; ///< Where its last name begins.
  Descriptor folder_;    ///< Empty if that is `start_`.
  Descriptor file_;
  Path path_;
  Standing crossed_;
  ProcOwner procOwner_ = ProcOwner::Nobody;
  int links_ = 0;
  bool crossedProc_ = false;
  bool granted_ = false;
  bool outside_ = false;
  bool openForWriting_ = false; ///< What `holdOpen` found.
};

} // namespace ral
