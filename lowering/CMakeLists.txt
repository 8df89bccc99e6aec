ral_component(ral_binding lowering/binding PUBLIC ral_completion)
foreach(target IN ITEMS linux macos windows)
  ral_component(ral_plan_${target} lowering/${target}/plan PUBLIC ral_binding)
endforeach()

if(NOT RALC_COMPILER)
  return()
endif()

ral_component(ral_lowering lowering/common PUBLIC ral_ir ral_binding)
ral_component(ral_audit lowering/audit PUBLIC ral_ir ral_binding)
foreach(target IN ITEMS linux macos windows)
  ral_component(ral_emit_${target} lowering/${target}/emit PUBLIC ral_plan_${target} ral_ir)
  ral_component(ral_check_${target} lowering/${target}/check PUBLIC ral_emit_${target} ral_lowering)
  ral_component(ral_lowering_${target} lowering/${target} EXCEPT plan emit check
                PUBLIC ral_check_${target})
endforeach()
