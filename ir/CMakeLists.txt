ral_component(ral_base ir/base)
ral_component(ral_network ir/policy/network PUBLIC ral_base)
ral_component(ral_fields ir/policy/fields PUBLIC ral_network)
ral_component(ral_policy ir/policy EXCEPT fields network PUBLIC ral_fields)
ral_component(ral_completion ir/completion PUBLIC ral_policy)

if(RALC_COMPILER)
  ral_component(ral_ir ir EXCEPT base policy completion
                PUBLIC ral_completion ral_llvm fmt::fmt-header-only
                PRIVATE ral_utf8proc PRECOMPILE <llvm/ADT/STLExtras.h>)
endif()
