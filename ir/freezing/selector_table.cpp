#include "ir/freezing/selector_table.h"

namespace ral {
namespace {

constexpr SelectorRow rows[] = {
    {"system", "", "/usr/bin|/bin|/usr/libexec|/usr/lib/git-core|/usr/lib/gcc"},
    // Where the links and wrappers in /usr/bin lead.
    {"system", "", "/usr/lib|/usr/lib64|/usr/share|/usr/sbin|/lib|/lib64|/sbin", Target::Linux},
    {"system", "", "/Library/Developer/CommandLineTools", Target::MacOS},
    {"system", "", "/Applications/Xcode.app/Contents/Developer", Target::MacOS},
    {"system", "", "/private/var/db/xcode_select_link", Target::MacOS},
    {"system", "", "/private/var/select/developer_dir", Target::MacOS},
    {"system", "SystemRoot/System32", "C:/Windows/System32", Target::Windows},
    {"system", "SystemRoot/System32/WindowsPowerShell/v1.0",
     "C:/Windows/System32/WindowsPowerShell/v1.0", Target::Windows},
    {"system", "ProgramFiles/Git/usr/bin", "C:/Program Files/Git/usr/bin", Target::Windows},
    {"system", "ProgramFiles(x86)/Git/usr/bin", "C:/Program Files (x86)/Git/usr/bin",
     Target::Windows},
    {"homebrew", "HOMEBREW_PREFIX", "/opt/homebrew|/home/linuxbrew/.linuxbrew"},
    {"macports", "", "/opt/local"},
    {"nix", "", "/nix/store"},
    {"pkgsrc", "", "/usr/pkg|/opt/pkg"},
    {"rustup", "RUSTUP_HOME", "home/.rustup"},
    {"cargo", "CARGO_INSTALL_ROOT/bin|CARGO_HOME/bin", "home/.cargo/bin"},
    {"go", "GOROOT", "/usr/local/go|/usr/lib/go|/usr/lib/golang"},
    {"go", "GOBIN|GOPATH[0]/bin", "home/go/bin"},
    {"nvm", "NVM_DIR", "home/.nvm|xdg-config/nvm"},
    {"fnm", "FNM_DIR", "xdg-data/fnm|home/.fnm|home/Library/Application Support/fnm"},
    {"volta", "VOLTA_HOME", "home/.volta"},
    {"npm", "npm_config_prefix/lib/node_modules",
     "/usr/lib/node_modules|/usr/local/lib/node_modules|home/.local/lib/node_modules"},
    {"pnpm", "PNPM_HOME", "xdg-data/pnpm|home/Library/pnpm"},
    {"bun", "BUN_INSTALL", "home/.bun"},
    {"deno", "DENO_INSTALL", "home/.deno"},
    {"pyenv", "PYENV_ROOT", "home/.pyenv"},
    {"pipx", "PIPX_HOME", "xdg-data/pipx|home/.local/pipx|home/Library/Application Support/pipx"},
    {"uv", "UV_TOOL_DIR", "xdg-data/uv/tools"},
    {"uv", "UV_PYTHON_INSTALL_DIR", "xdg-data/uv/python"},
    {"poetry", "POETRY_HOME", "xdg-data/pypoetry|home/Library/Application Support/pypoetry"},
    {"poetry", "POETRY_VIRTUALENVS_PATH", "xdg-cache/pypoetry/virtualenvs"},
    {"pdm", "PDM_HOME", "xdg-data/pdm|home/Library/Application Support/pdm"},
    {"hatch", "HATCH_DATA_DIR/env",
     "xdg-data/hatch/env|home/Library/Application Support/hatch/env"},
    {"pipenv", "WORKON_HOME", "xdg-data/virtualenvs"},
    {"virtualenvwrapper", "WORKON_HOME", "home/.virtualenvs"},
    {"conda", "", "home/miniforge3|home/miniconda3|home/anaconda3|home/mambaforge"},
    {"conda", "", "/opt/conda|/opt/anaconda3|home/.conda/envs"},
    {"conda", "MAMBA_ROOT_PREFIX", "xdg-data/mamba|home/micromamba"},
    {"rbenv", "RBENV_ROOT", "home/.rbenv"},
    {"opam", "OPAMROOT", "home/.opam"},
    {"elan", "ELAN_HOME", "home/.elan"},
    {"ghcup", "GHCUP_INSTALL_BASE_PREFIX/.ghcup", "home/.ghcup"},
    {"cabal", "CABAL_DIR/bin", "home/.cabal/bin"},
    {"stack", "STACK_ROOT/programs", "home/.stack/programs"},
    {"juliaup", "JULIAUP_BIN_DIR", "home/.juliaup/bin"},
    {"juliaup", "JULIAUP_DEPOT_PATH/juliaup", "home/.julia/juliaup"},
    {"jdk", "", "/usr/lib/jvm|/Library/Java/JavaVirtualMachines|home/.jdks"},
    {"jdk", "JAVA_HOME", ""},
    {"sdkman", "SDKMAN_DIR", "home/.sdkman"},
    {"asdf", "ASDF_DATA_DIR", "home/.asdf"},
    {"mise", "MISE_DATA_DIR", "xdg-data/mise"},
    {"dotnet", "DOTNET_ROOT",
     "home/.dotnet?dotnet|/usr/share/dotnet|/usr/lib/dotnet|/usr/local/share/dotnet"},
    {"dotnet", "", "home/.dotnet/tools"},
    {"coursier", "COURSIER_BIN_DIR",
     "xdg-data/coursier/bin|home/Library/Application Support/Coursier/bin"},
    {"texlive", "", "/usr/local/texlive"},
    {"scoop", "SCOOP/shims", "home/scoop/shims"},
    {"scoop", "SCOOP/apps", "home/scoop/apps"},
    {"chocolatey", "ChocolateyInstall/bin", "C:/ProgramData/chocolatey/bin"},
    {"chocolatey", "ChocolateyInstall/lib", "C:/ProgramData/chocolatey/lib"},
    {"winget", "LOCALAPPDATA/Microsoft/WinGet/Packages",
     "home/AppData/Local/Microsoft/WinGet/Packages", Target::Windows},
};

} // namespace

std::span<const SelectorRow> selectorTable() {
  return rows;
}

} // namespace ral
