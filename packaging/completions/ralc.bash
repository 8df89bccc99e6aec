# shellcheck shell=bash
# Commands, options and their choices come from `ralc --help`, so they match the installed version.

_ralc() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
  local command=${COMP_WORDS[1]} help words='' index
  for ((index = 2; index < COMP_CWORD; index++)); do
    if [[ ${COMP_WORDS[index]} == -- ]]; then
      declare -F _command_offset >/dev/null && _command_offset $((index + 1))
      return
    fi
  done

  if ((COMP_CWORD == 1)); then
    words=$("$1" --help | sed -n 's/^  \([a-z]*\) .*/\1/p')
  elif [[ $previous == --base || $previous == --restrict ]]; then
    words='dangerous reasonable edit-only read-only minimal confined'
    compopt -o filenames 2>/dev/null
    mapfile -t COMPREPLY < <(compgen -f -W "$words" -- "$current")
    return
  elif [[ $command == emit && $previous == --format ]]; then
    words='policy json bwrap landlock native seccomp sbpl aces'
  else
    help=$("$1" "$command" --help 2>/dev/null)
    if [[ $current == -* ]]; then
      words=$(sed -n 's/^  \(-.,\)\{0,1\}\(--[a-z-]*\).*/\2/p' <<<"$help")
    elif [[ $help =~ $'\n  '"$previous "([a-z][a-z0-9_|]*) ]]; then
      words=${BASH_REMATCH[1]//|/ }
    elif [[ $command == explain && $previous != -* && -n $current ]]; then
      words='read write run net gpu verb env limit'
    fi
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _ralc ralc
