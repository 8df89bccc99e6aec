#include "ir/policy/editor_copies.h"

namespace ral {

std::vector<std::string> editorCopiesOf(const std::string& name) {
  const std::string dotted = name.starts_with('.') ? name : "." + name;
  return {
      name + "~",               // Vim, Emacs, nano, gedit
      name + ".~*~",            // Emacs's numbered backups
      "#" + name + "#",         // Emacs's unsaved changes
      dotted + ".sw*",          // Vim
      "." + name + ".sw*",      // nano, which always adds a dot
      "." + name + ".un~",      // Vim's undo history
      "." + name + ".kate-swp", // Kate
      name + ".save*",          // nano, when it is killed
      name + ".bak",
      name + ".orig",
      name + ".tmp*",
      name + "___jb_*___", // JetBrains
  };
}

} // namespace ral
