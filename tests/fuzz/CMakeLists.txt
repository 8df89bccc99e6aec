option(RALC_FUZZ "Link the fuzz targets with libFuzzer; the `fuzz` preset sets this" OFF)

# Other builds only compile the targets, which keeps them from going stale.
foreach(name IN ITEMS artifact dns http profile tls toml)
  if(RALC_FUZZ)
    add_executable(fuzz_${name} ${name}.cpp)
    set_target_properties(fuzz_${name} PROPERTIES
                          RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT ${name}.cpp)
  endif()
  if(name MATCHES "dns|http|tls")
    target_link_libraries(fuzz_${name} PRIVATE ral_gateway_protocols)
  else()
    target_link_libraries(fuzz_${name} PRIVATE ral_frontend ral_binding)
  endif()
  ral_warnings(fuzz_${name})
endforeach()
