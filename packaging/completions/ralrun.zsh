#compdef ralrun

local mark=$words[(i)--]
if (( mark < CURRENT )); then
  shift $mark words
  (( CURRENT -= mark ))
  _normal
  return
fi

_arguments \
  '--engine[how to confine the command]:engine:(auto native bwrap landlock)' \
  '--cwd[bind the cwd place of a relocatable artifact]:folder:_directories' \
  '--state[where the own home is kept]:folder:_directories' \
  '--chdir[where the command starts]:folder:_directories' \
  '*--keep-fd[pass a descriptor to the command]:descriptor:_file_descriptors' \
  '-c[run a shell command line]:command line:' \
  '--masks-only[leave reads of excluded files to the masks]' \
  '--name[run in the sandbox of that name]:name:' \
  '--list[show the named sandboxes]' \
  '--stop[end the sandbox of that name]:name:' \
  '--draft[hold back what the command writes]' \
  '--detach[leave the command running]' \
  '--report[list what the policy refused]:file:_files' \
  '(- :)'{--doctor,--self-test,--help,--version} \
  ':artifact:_files -g "*.ralx(-.)"' \
  ':separator:(--)'
