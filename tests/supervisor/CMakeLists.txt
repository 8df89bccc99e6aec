if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  return()
endif()

foreach(program file_operations racer)
  ral_static_helper(ral_${program} programs/${program}.cpp)
  target_link_options(ral_${program} PRIVATE -pthread)
endforeach()

ral_python_tests(supervisor)
