# Settings that every target of ours shares.
add_library(haft_options INTERFACE)
target_include_directories(haft_options INTERFACE "${PROJECT_SOURCE_DIR}")
target_link_libraries(haft_options INTERFACE glm::glm fmt::fmt)
# Without contraction, every processor rounds alike and so writes the same bytes.
target_compile_options(haft_options INTERFACE
  -Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off -fno-math-errno
  $<$<BOOL:${HAFT_WARNINGS_AS_ERRORS}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  # GCC 12 sees an impossible overlap in "text" + std::string (its bug 105329).
  target_compile_options(haft_options INTERFACE -Wno-restrict)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_UNITY_BUILD)
  # GCC takes a joined source for a header, where an anonymous namespace would be a mistake.
  target_compile_options(haft_options INTERFACE -Wno-subobject-linkage)
endif()

# Makes the static library haft_<name> from every source in the calling folder but main.cpp.
function(haft_add_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.cpp")
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(haft_${name} STATIC ${sources})
  target_link_libraries(haft_${name} PUBLIC haft_options)
endfunction()
