#compdef ralc
# Commands, options and their choices come from `ralc --help`, so they match the installed version.

local program=$words[1] line action
local -a bases=(dangerous reasonable edit-only read-only minimal confined)
local -a entries match mbegin mend

if (( CURRENT == 2 )); then
  for line in ${(f)"$(_call_program commands $program --help)"}; do
    [[ $line == (#b)'  '([a-z]##)' '##([^ ]*) ]] && entries+=("$match[1]:$match[2]")
  done
  _describe command entries
  return
fi

local mark=$words[(i)--]
if (( mark < CURRENT )); then
  shift $mark words
  (( CURRENT -= mark ))
  _normal
  return
fi

shift words
(( CURRENT-- ))
for line in ${(f)"$(_call_program options $program ${(q)words[1]} --help)"}; do
  [[ $line == (#b)'  '(-?,|)(--[a-z-]##)(' '[^ ]##|)' '#(*) ]] || continue
  case $match[2]$match[3] in
    *' NAME|FILE') action=':policy:{compadd -a bases; _files}' ;;
    '--format F') action=':format:(policy json bwrap landlock native seccomp sbpl aces)' ;;
    *' DIR') action=':folder:_directories' ;;
    *' '[a-z]*) action=":value:(${match[3]//|/ })" ;;
    *' '*) action=':file:_files' ;;
    *) action= ;;
  esac
  entries+=("*${match[2]}[${match[4]//[][:]/}]$action")
done
_arguments $entries '*:file:_files'
