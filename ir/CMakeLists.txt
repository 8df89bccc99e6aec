ral_component(ral_base ir/base)
ral_component(ral_policy ir/policy PUBLIC ral_base)

if(RALC_COMPILER)
  ral_component(ral_ir ir EXCEPT base policy PUBLIC ral_binding ral_llvm fmt::fmt-header-only
                PRIVATE ral_utf8proc PRECOMPILE <llvm/ADT/STLExtras.h>)
endif()
