set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ProfileParser.g4)
file(SHA256 ${CMAKE_CURRENT_SOURCE_DIR}/ProfileParser.g4 grammar_hash)
file(READ generated/grammar.sha256 generated_from)
if(NOT generated_from MATCHES "^${grammar_hash}")
  message(FATAL_ERROR "grammar/generated is older than the grammar: run `tools/dev grammar`")
endif()

find_path(ANTLR_INCLUDE_DIR antlr4-runtime.h PATH_SUFFIXES antlr4-runtime REQUIRED)
find_library(ANTLR_LIBRARY antlr4-runtime REQUIRED)

# The runtime's packages misreport their version, but this header arrived with 4.10.
if(EXISTS ${ANTLR_INCLUDE_DIR}/atn/SerializedATNView.h)
  set(generated generated/4.10)
else()
  set(generated generated/4.9)
endif()

add_library(ral_grammar STATIC ${generated}/ProfileParser.cpp)
target_include_directories(ral_grammar SYSTEM PUBLIC ${generated} ${ANTLR_INCLUDE_DIR})
target_link_libraries(ral_grammar PUBLIC ${ANTLR_LIBRARY})
target_compile_options(ral_grammar PRIVATE -w -ffunction-sections -fdata-sections)
