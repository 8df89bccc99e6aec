ral_component(ral_ir ir PUBLIC ral_portable ral_llvm fmt::fmt-header-only PRIVATE ral_utf8proc
              PRECOMPILE <llvm/ADT/STLExtras.h>)
