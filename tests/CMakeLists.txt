find_package(Catch2 REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(RALC_TEST_TIMEOUT 900 CACHE STRING "Seconds after which a test fails")

add_library(ral_catch INTERFACE)
target_include_directories(ral_catch INTERFACE ${PROJECT_SOURCE_DIR})
target_link_libraries(ral_catch INTERFACE Catch2::Catch2WithMain)

# ral_catch_test(<name> <library>...): the sources of the calling folder as one Catch2 program.
function(ral_catch_test name)
  file(GLOB sources CONFIGURE_DEPENDS *.cpp)
  add_executable(${name} ${sources})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_link_libraries(${name} PRIVATE ral_catch ${ARGN})
  target_compile_definitions(${name} PRIVATE RAL_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  # Optimising test bodies costs far more time than it saves.
  target_compile_options(${name} PRIVATE -O0)
  ral_warnings(${name})
  ral_precompile(${name} ${PROJECT_SOURCE_DIR}/tests/support/catch.h)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES LABELS compiler TIMEOUT ${RALC_TEST_TIMEOUT})
endfunction()

# ral_python_tests(<label>): each test_*.py of the calling folder, run against the built programs.
function(ral_python_tests label)
  file(GLOB modules CONFIGURE_DEPENDS test_*.py)
  foreach(module IN LISTS modules)
    cmake_path(GET module STEM name)
    add_test(NAME ${label}/${name} COMMAND Python3::Interpreter -B -m unittest -v ${name}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${label}/${name} PROPERTIES LABELS ${label}
      TIMEOUT ${RALC_TEST_TIMEOUT} ENVIRONMENT
      "RAL_BUILD_DIR=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/support")
  endforeach()
endfunction()

# ral_static_helper(<name> <source>): a small program that starts at once and needs no loader.
function(ral_static_helper name source)
  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_compile_options(${name} PRIVATE -O2 -fno-sanitize=all -fno-stack-protector)
  target_link_options(${name} PRIVATE -static -s -fno-sanitize=all)
  ral_warnings(${name})
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  cmake_path(GET suite PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()
