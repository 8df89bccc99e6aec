# shellcheck shell=bash

_ralrun() {
  local current=${COMP_WORDS[COMP_CWORD]} words='' index
  for ((index = 1; index < COMP_CWORD; index++)); do
    if [[ ${COMP_WORDS[index]} == -- ]]; then
      declare -F _command_offset >/dev/null && _command_offset $((index + 1))
      return
    fi
  done

  if [[ ${COMP_WORDS[COMP_CWORD - 1]} == --engine ]]; then
    words='auto native bwrap landlock'
  elif [[ $current == -* ]]; then
    words=$("$1" --help | grep -o -e '--[a-z][a-z-]*')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _ralrun ralrun
