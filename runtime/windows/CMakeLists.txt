ral_component(ral_launcher runtime/windows PUBLIC ral_options ral_plan_windows
              PRIVATE advapi32 bcrypt normaliz ntdll userenv)
# Windows 10 is the first that starts a process inside its job.
target_compile_definitions(ral_launcher PUBLIC _WIN32_WINNT=0x0A00 NOMINMAX WIN32_LEAN_AND_MEAN)
if(MINGW)
  target_link_options(ral_launcher INTERFACE -municode -static)
endif()
