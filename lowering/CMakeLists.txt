ral_component(ral_lowering lowering/common PUBLIC ral_ir)
foreach(target IN ITEMS linux macos windows)
  ral_component(ral_lowering_${target} lowering/${target} PUBLIC ral_lowering)
endforeach()
