# Each part may include those before it.
set(parts system messages supervisor inside engines outside named)
set(beneath ral_posix ral_options ral_plan_linux)
foreach(part IN LISTS parts)
  ral_component(ral_linux_${part} runtime/linux/${part} PUBLIC ${beneath})
  set(beneath ral_linux_${part})
endforeach()
ral_component(ral_launcher runtime/linux EXCEPT ${parts} PUBLIC ${beneath})
