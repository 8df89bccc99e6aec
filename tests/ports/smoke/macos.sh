#!/bin/sh
# macos.sh RALRUN ARTIFACT: checks that this Mac enforces smoke.ral. Build the artifact anywhere:
#   ralc build --base tests/ports/smoke/smoke.ral --target macos --relocatable -o smoke.ralx
set -u
[ $# = 2 ] || { echo "usage: $0 RALRUN ARTIFACT" >&2; exit 2; }
absolute() { echo "$(cd "$(dirname "$1")" && pwd)/$(basename "$1")"; }
ralrun=$(absolute "$1") artifact=$(absolute "$2") failures=0
root=$(mktemp -d /var/tmp/ral-smoke.XXXXXX) || exit 2
trap 'rm -rf "$root"' EXIT

make_tree() {
  cd "$root" && rm -rf tree && mkdir -p tree/shown tree/hidden tree/work/keys && cd tree || exit 2
  for file in shown/file hidden/file work/keys/secret work/keys/frozen; do echo text >"$file"; done
}

# expect allows|refuses SCRIPT: the script must work unconfined, so that only the sandbox stops it.
expect() {
  make_tree
  if ! sh -c "$2" >/dev/null 2>&1; then
    echo "skipped $1 $2 (it fails unconfined)"
    return
  fi
  make_tree
  case $("$ralrun" --cwd . "$artifact" -- \
    sh -c "if { $2; } >/dev/null 2>&1; then echo allows; else echo refuses; fi") in
  "$1") echo "ok $1 $2" ;;
  *) echo "FAILED $1 $2" && failures=$((failures + 1)) ;;
  esac
}

expect allows 'cat shown/file work/keys/frozen'
expect allows 'mkdir work/new && echo text >work/new/file && rm -r work/new'
expect allows 'cd work && pwd -P && date && id -u'
expect refuses 'cat hidden/file'
expect refuses 'touch shown/file'
expect refuses 'cat work/keys/secret'
expect refuses 'cat work/KEYS/Secret'
expect refuses "cat /System/Volumes/Data\$(pwd -P)/work/keys/secret"
expect refuses 'echo more >>work/keys/frozen'
expect refuses 'mv work/keys work/moved'
expect refuses 'ln work/keys/secret work/linked && cat work/linked'
expect refuses 'cp -cR work/keys work/cloned; cat work/cloned/secret'
expect refuses 'whoami'
expect refuses 'echo "#!/bin/sh" >work/own && chmod +x work/own && work/own'
# The system's Perl listens on a loopback port of its own, which offline forbids on macOS.
[ "$(uname)" != Darwin ] ||
  expect refuses 'perl -MIO::Socket -e "IO::Socket::INET->new(Listen=>1,LocalAddr=>q(127.0.0.1)) or die"'
[ "$failures" = 0 ]
