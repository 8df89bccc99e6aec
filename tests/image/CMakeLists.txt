if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

ral_python_tests(image)
get_target_property(components ralrun RAL_COMPONENTS)
list(TRANSFORM components REPLACE "(.+)" "$<TARGET_FILE:\\1>")
list(JOIN components ":" archives)
set_property(TEST image/test_launcher_image APPEND PROPERTY ENVIRONMENT
             "RAL_LAUNCHER_ARCHIVES=${archives}" "RAL_BUILD_TYPE=${CMAKE_BUILD_TYPE}")
