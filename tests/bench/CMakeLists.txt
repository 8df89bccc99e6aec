# Not a test: `tools/dev bench` runs it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(ral_bench ${sources})
set_target_properties(ral_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
target_link_libraries(ral_bench PRIVATE ral_test_support ralrun_library)
target_compile_options(ral_bench PRIVATE -O2)
ral_warnings(ral_bench)

ral_static_helper(ral_peak_memory programs/peak_memory.cpp)
ral_static_helper(ral_create_files programs/create_files.cpp)
ral_static_helper(ral_bare_sandbox programs/bare_sandbox.cpp)
add_dependencies(ral_bench ralc ralrun ral_bare_sandbox ral_peak_memory ral_create_files)
target_compile_definitions(ral_bench PRIVATE
  RAL_RALC="$<TARGET_FILE:ralc>" RAL_RALRUN="$<TARGET_FILE:ralrun>"
  RAL_GATEWAY="$<TARGET_FILE:ralrun-gateway>"
  RAL_KEEPER="$<TARGET_FILE:ralrun-keeper>"
  RAL_NETWORK_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/programs/network.py"
  RAL_BARE_SANDBOX="$<TARGET_FILE:ral_bare_sandbox>"
  RAL_PEAK_MEMORY="$<TARGET_FILE:ral_peak_memory>"
  RAL_CREATE_FILES="$<TARGET_FILE:ral_create_files>")
