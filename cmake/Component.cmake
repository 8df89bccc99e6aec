function(ral_warnings target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                         $<$<BOOL:${RALC_WERROR}>:-Werror>)
  # When optimising, GCC 12 sees overlapping copies in ordinary uses of std::string.
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    target_compile_options(${target} PRIVATE -Wno-restrict)
  endif()
endfunction()

# ral_component(<target> <folder> [PUBLIC <dependency>...] [PRIVATE <dependency>...]
#               [PRECOMPILE <header>...] [EXCEPT <subfolder>...])
#
# A library of every source under <folder>, but for the subfolders that are components themselves.
# Its include path holds a link to that folder alone, so including a header of a component that is
# not a declared dependency fails to compile.
function(ral_component target folder)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "PUBLIC;PRIVATE;PRECOMPILE;EXCEPT")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS
       ${PROJECT_SOURCE_DIR}/${folder}/*.cpp ${PROJECT_SOURCE_DIR}/${folder}/*.h)
  foreach(subfolder IN LISTS arg_EXCEPT)
    list(FILTER sources EXCLUDE REGEX "/${folder}/${subfolder}/")
  endforeach()
  add_library(${target} STATIC ${sources})
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX POSITION_INDEPENDENT_CODE ON
                        CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  ral_expose_headers(${target} ${folder})
  target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  target_compile_options(${target} PRIVATE -ffunction-sections -fdata-sections)
  ral_precompile(${target} ${arg_PRECOMPILE})
  ral_warnings(${target})
endfunction()

# ral_components_of(<target> <variable>): a component, and all that it depends on.
function(ral_components_of target variable)
  set(all ${target})
  get_target_property(dependencies ${target} LINK_LIBRARIES)
  list(FILTER dependencies INCLUDE REGEX "^ral_")
  foreach(dependency IN LISTS dependencies)
    ral_components_of(${dependency} beneath)
    list(APPEND all ${beneath})
  endforeach()
  list(REMOVE_DUPLICATES all)
  set(${variable} ${all} PARENT_SCOPE)
endfunction()

function(ral_expose_headers target folder)
  set(root ${PROJECT_BINARY_DIR}/include/${target})
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY ${root}/${parent})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${folder} ${root}/${folder} SYMBOLIC)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${root}>)
endfunction()

# Reading the standard library again for each file is half the cost of a build.
function(ral_precompile target)
  if(RALC_PRECOMPILE)
    target_precompile_headers(${target} PRIVATE <algorithm> <array> <functional> <map> <memory>
      <optional> <set> <span> <stdexcept> <string> <unordered_map> <vector> ${ARGN})
  endif()
endfunction()
