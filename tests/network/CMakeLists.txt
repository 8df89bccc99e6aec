if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  ral_python_tests(network)

  add_executable(attended_launch attended_launch.cpp
                 ${PROJECT_SOURCE_DIR}/runtime/macos/attendant.cpp
                 ${PROJECT_SOURCE_DIR}/runtime/macos/proxy_process.cpp)
  set_target_properties(attended_launch PROPERTIES
                        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_include_directories(attended_launch PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(attended_launch PRIVATE ral_posix ral_plan_macos)
  ral_warnings(attended_launch)
endif()
