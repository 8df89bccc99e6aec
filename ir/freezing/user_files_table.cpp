#include "ir/freezing/selector_table.h"

namespace ral {
namespace {

constexpr SelectorRow rows[] = {
    {"git-settings", "GIT_CONFIG_GLOBAL", "home/.gitconfig|xdg-config/git/config"},
    {"git-settings", "GIT_CONFIG_SYSTEM", "/etc/gitconfig"},

    {"package-settings", "npm_config_userconfig|NPM_CONFIG_USERCONFIG", "home/.npmrc"},
    {"package-settings", "", "xdg-config/pnpm/rc|xdg-config/pnpm/config.yaml"},
    {"package-settings", "", "home/.yarnrc|home/.yarnrc.yml|home/.bunfig.toml"},
    {"package-settings", "", "xdg-config/pip/pip.conf|home/.pip/pip.conf|/etc/pip.conf"},
    {"package-settings", "PIP_CONFIG_FILE", ""},
    {"package-settings", "UV_CONFIG_FILE", "xdg-config/uv/uv.toml"},
    {"package-settings", "", "xdg-config/pypoetry/config.toml|xdg-config/pdm/config.toml"},
    {"package-settings", "CONDARC", "home/.condarc|home/.mambarc"},
    {"package-settings", "CARGO_HOME/config.toml", "home/.cargo/config.toml"},
    {"package-settings", "CARGO_HOME/config", "home/.cargo/config"},
    {"package-settings", "GOENV", "xdg-config/go/env"},
    {"package-settings", "", "home/.m2/settings.xml|home/.m2/toolchains.xml"},
    {"package-settings", "GRADLE_USER_HOME/gradle.properties", "home/.gradle/gradle.properties"},
    {"package-settings", "", "home/.sbt/repositories|home/.nuget/NuGet/NuGet.Config"},
    {"package-settings", "", "home/.gemrc|home/.bundle/config"},
    {"package-settings", "CCACHE_CONFIGPATH", "xdg-config/ccache/ccache.conf"},
    {"package-settings", "",
     "home/Library/Application Support/pip/pip.conf|home/Library/Application Support/go/env",
     Target::MacOS},

    // None of these is a place for a token.
    {"tool-settings", "", "xdg-config/git/ignore|xdg-config/git/attributes|home/.gitignore_global"},
    {"tool-settings", "", "home/.ssh/known_hosts|home/.editorconfig|home/.inputrc|home/.terminfo"},
    {"tool-settings", "", "home/.tool-versions|home/.python-version|home/.nvmrc"},
    {"tool-settings", "", "xdg-config/fontconfig|xdg-data/fonts|home/.fonts"},
    {"tool-settings", "",
     "xdg-config/ruff|xdg-config/rustfmt|xdg-config/clangd|home/.clang-format"},
    {"tool-settings", "RIPGREP_CONFIG_PATH", ""},
    {"tool-settings", "PIP_CONSTRAINT", ""},

    {"certificates", "SSL_CERT_FILE", ""},
    {"certificates", "SSL_CERT_DIR", ""},
    {"certificates", "CURL_CA_BUNDLE", ""},
    {"certificates", "REQUESTS_CA_BUNDLE", ""},
    {"certificates", "NODE_EXTRA_CA_CERTS", ""},
    {"certificates", "npm_config_cafile|NPM_CONFIG_CAFILE", ""},
    {"certificates", "GIT_SSL_CAINFO", ""},
    {"certificates", "GIT_SSL_CAPATH", ""},
    {"certificates", "PIP_CERT", ""},
    {"certificates", "CARGO_HTTP_CAINFO", ""},
    {"certificates", "AWS_CA_BUNDLE", ""},
    {"certificates", "DENO_CERT", ""},
    {"certificates", "NIX_SSL_CERT_FILE", ""},

    // Each costs a mount at every launch. Credentials lie beside many, in the tool's own folder.
    {"package-caches", "npm_config_cache/_cacache|NPM_CONFIG_CACHE/_cacache", "home/.npm/_cacache"},
    {"package-caches", "PNPM_HOME", "xdg-data/pnpm|home/Library/pnpm"},
    {"package-caches", "", "xdg-cache/pnpm|home/.pnpm-store|home/.yarn/berry"},
    {"package-caches", "YARN_CACHE_FOLDER", "xdg-cache/yarn"},
    {"package-caches", "COREPACK_HOME", "xdg-cache/node/corepack"},
    {"package-caches", "", "xdg-cache/node-gyp"},
    {"package-caches", "BUN_INSTALL", "home/.bun"},
    {"package-caches", "DENO_DIR", "xdg-cache/deno"},
    {"package-caches", "PIP_CACHE_DIR", "xdg-cache/pip"},
    {"package-caches", "UV_CACHE_DIR", "xdg-cache/uv"},
    {"package-caches", "UV_TOOL_DIR", "xdg-data/uv/tools"},
    {"package-caches", "POETRY_CACHE_DIR", "xdg-cache/pypoetry"},
    {"package-caches", "", "xdg-cache/pdm|xdg-data/virtualenvs|xdg-data/hatch/env"},
    {"package-caches", "PRE_COMMIT_HOME", "xdg-cache/pre-commit"},
    {"package-caches", "CARGO_HOME/registry", "home/.cargo/registry"},
    {"package-caches", "CARGO_HOME/git", "home/.cargo/git"},
    {"package-caches", "GOMODCACHE|GOPATH[0]/pkg/mod", "home/go/pkg/mod"},
    {"package-caches", "", "home/.m2/repository|home/.m2/wrapper"},
    {"package-caches", "GRADLE_USER_HOME/caches/modules-2", "home/.gradle/caches/modules-2"},
    {"package-caches", "GRADLE_USER_HOME/wrapper", "home/.gradle/wrapper"},
    {"package-caches", "GRADLE_USER_HOME/jdks", "home/.gradle/jdks"},
    {"package-caches", "", "xdg-cache/coursier|home/.ivy2/cache"},
    {"package-caches", "NUGET_PACKAGES", "home/.nuget/packages"},
    {"package-caches", "", "home/.gem/ruby|xdg-data/gem/ruby|home/.bundle/cache"},
    {"package-caches", "", "xdg-cache/composer|home/.hex/packages|home/.cabal/packages"},
    {"package-caches", "",
     "home/Library/Caches/pip|home/Library/Caches/Yarn|home/Library/Caches/pypoetry",
     Target::MacOS},

    {"test-browsers", "PLAYWRIGHT_BROWSERS_PATH",
     "xdg-cache/ms-playwright|home/Library/Caches/ms-playwright"},
    {"test-browsers", "PUPPETEER_CACHE_DIR", "xdg-cache/puppeteer"},
    {"test-browsers", "CYPRESS_CACHE_FOLDER", "xdg-cache/Cypress|home/Library/Caches/Cypress"},
    {"test-browsers", "", "xdg-cache/selenium"},
};

} // namespace

std::span<const SelectorRow> userFilesTable() {
  return rows;
}

} // namespace ral
