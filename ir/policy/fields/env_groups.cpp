#include "ir/policy/fields/env_groups.h"

#include "ir/base/name_pattern.h"
#include "ir/base/text.h"

#include <algorithm>

namespace ral {
namespace {

// clang-format off
constexpr std::string_view core[] = {
    // The user and the shell
    "PATH", "HOME", "USER", "LOGNAME", "SHELL", "PWD", "TMPDIR", "HOSTNAME", "CI",
    "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME", "XDG_STATE_HOME", "XDG_BIN_HOME",
    "XDG_CONFIG_DIRS", "XDG_DATA_DIRS",
    // Locale and time zone
    "LANG", "LANGUAGE", "LC_*", "LOCPATH", "LOCALE_ARCHIVE", "TZ", "TZDIR",
    "__CF_USER_TEXT_ENCODING",
    // Terminal and colour
    "TERM", "TERM_PROGRAM", "TERM_PROGRAM_VERSION", "TERMINFO", "TERMINFO_DIRS", "COLUMNS", "LINES",
    "COLORTERM", "COLORFGBG", "NO_COLOR", "FORCE_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "LS_COLORS",
    "LSCOLORS",
    // Windows, whose `=C:` is a drive's working folder
    "=*", "SYSTEMROOT", "SYSTEMDRIVE", "WINDIR", "COMSPEC", "PATHEXT", "OS", "USERNAME",
    "USERDOMAIN", "USERPROFILE", "HOMEDRIVE", "HOMEPATH", "APPDATA", "LOCALAPPDATA", "TEMP", "TMP",
    "COMPUTERNAME", "PROGRAMDATA", "PROGRAMFILES*", "PROGRAMW6432", "COMMONPROGRAM*",
    "ALLUSERSPROFILE", "PUBLIC", "PROCESSOR_*", "NUMBER_OF_PROCESSORS",
};

constexpr std::string_view toolchains[] = {
    // Proxies and certificates
    "HTTP_PROXY", "HTTPS_PROXY", "FTP_PROXY", "ALL_PROXY", "NO_PROXY", "SSL_CERT_FILE",
    "SSL_CERT_DIR", "CURL_CA_BUNDLE", "REQUESTS_CA_BUNDLE", "GIT_SSL_CAINFO", "GIT_SSL_CAPATH",
    "OPENSSL_*",
    // Who made a build, and from what
    "GIT_AUTHOR_*", "GIT_COMMITTER_*", "EMAIL", "SOURCE_DATE_EPOCH", "GITHUB_SHA", "GITHUB_REF",
    "GITHUB_REF_NAME", "GITHUB_ACTIONS", "CI_COMMIT_SHA", "CI_COMMIT_REF_NAME",
    // C, C++ and Fortran
    "CC", "CXX", "CPP", "FC", "F77", "AR", "AS", "LD", "NM", "RANLIB", "STRIP", "OBJCOPY",
    "OBJDUMP", "CC_*", "CXX_*", "AR_*", "*FLAGS", "CFLAGS_*", "CXXFLAGS_*", "LIBS", "LDLIBS",
    "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "LD_LIBRARY_PATH",
    "LD_RUN_PATH", "DYLD_LIBRARY_PATH", "DYLD_FALLBACK_LIBRARY_PATH", "DYLD_FRAMEWORK_PATH",
    "COMPILER_PATH", "GCC_*", "CLANG_*", "LLVM_*", "LIBCLANG_PATH", "CROSS_COMPILE", "ARCH",
    "ASAN_*", "UBSAN_*", "TSAN_*", "LSAN_*", "MSAN_*", "OMP_*", "CUDA_*", "CUDACXX", "ROCM_PATH",
    // Build tools
    "MAKE", "MAKELEVEL", "MAKEFILES", "DESTDIR", "PREFIX", "CMAKE_*", "CTEST_*", "NINJA_*",
    "MESON_*", "PKG_CONFIG*", "ACLOCAL_PATH", "CONFIG_SITE", "CCACHE_*", "SCCACHE_*", "BAZEL*",
    "VCPKG_*", "CONAN_*", "DEB_BUILD_*", "DEB_HOST_*",
    // Apple's and Microsoft's
    "SDKROOT", "DEVELOPER_DIR", "*_DEPLOYMENT_TARGET", "INCLUDE", "LIB", "LIBPATH", "VSINSTALLDIR",
    "VCINSTALLDIR", "VCTOOLS*", "VSCMD_*", "WINDOWSSDK*", "DOTNET_*", "NUGET_*", "MSBUILD*",
    // Rust and Go
    "CARGO", "CARGO_*", "RUSTC*", "RUSTDOC", "RUSTUP_*", "RUST_*", "GOROOT", "GOPATH", "GOBIN",
    "GOOS", "GOARCH", "GOARM", "GOAMD64", "GOCACHE", "GOMODCACHE", "GOTMPDIR", "GOENV", "GOWORK",
    "GOPROXY", "GONOPROXY", "GOPRIVATE", "GOSUMDB", "GONOSUMDB", "GOINSECURE", "GOTOOLCHAIN",
    "GOEXPERIMENT", "GODEBUG", "GOMAXPROCS", "GO111MODULE", "CGO_*",
    // JavaScript
    "NODE_*", "NPM_CONFIG_*", "YARN_*", "PNPM_*", "COREPACK_*", "NVM_*", "FNM_*", "VOLTA_*",
    "BUN_*", "DENO_*", "PLAYWRIGHT_*", "PUPPETEER_*",
    // Python
    "PYTHON*", "PYTEST_*", "PIP_*", "PIPX_*", "PIPENV_*", "UV_*", "POETRY_*", "PDM_*", "HATCH_*",
    "PYENV_*", "VIRTUAL_ENV", "CONDA_*", "MAMBA_*",
    // The JVM
    "JAVA_*", "JDK_*", "_JAVA_OPTIONS", "CLASSPATH", "MAVEN_*", "M2_HOME", "GRADLE_*", "ANT_*",
    "SBT_*", "KOTLIN_HOME", "SDKMAN_*", "COURSIER_*", "ANDROID_*",
    // Other languages
    "RUBYLIB", "RUBYOPT", "GEM_HOME", "GEM_PATH", "BUNDLE_PATH", "BUNDLE_GEMFILE", "BUNDLE_WITHOUT",
    "RBENV_*", "PERL5*", "PERL_*", "COMPOSER_*", "LUA_*", "R_HOME", "R_LIBS*", "JULIA_*", "OPAM*",
    "OCAML*", "CAML_LD_LIBRARY_PATH", "GHCUP_*", "CABAL_*", "STACK_ROOT", "ELAN_*", "MIX_*",
    "ERL_*", "ZIG_*", "PUB_CACHE", "TEXINPUTS", "TEXMF*",
    // Package and version managers
    "HOMEBREW_*", "NIX_*", "ASDF_*", "MISE_*",
};
// clang-format on

constexpr std::string_view ordinary[] = {"*"};

} // namespace

std::span<const std::string_view> membersOf(EnvGroup group) {
  if (group == EnvGroup::Core)
    return core;
  if (group == EnvGroup::Toolchains)
    return toolchains;
  return ordinary;
}

bool isMember(std::string_view name, EnvGroup group) {
  const std::string upper = asciiUpper(name);
  return std::ranges::any_of(membersOf(group), [&](std::string_view wildcard) {
    return (wildcard.front() == '*' || upper.starts_with(wildcard.front())) &&
           fitsWildcard(upper, wildcard);
  });
}

} // namespace ral
