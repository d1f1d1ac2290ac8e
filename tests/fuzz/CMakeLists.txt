# Every build compiles the targets, so that they keep up with the readers. scripts/fuzz links them.
file(GLOB sources CONFIGURE_DEPENDS "*.cpp")
add_library(haft_fuzz_targets OBJECT ${sources})
target_link_libraries(haft_fuzz_targets PUBLIC haft_formats)

if(HAFT_SANITIZER STREQUAL "address")
  add_executable(haft_fuzz EXCLUDE_FROM_ALL $<TARGET_OBJECTS:haft_fuzz_targets>)
  target_link_libraries(haft_fuzz PRIVATE haft_formats)
  target_link_options(haft_fuzz PRIVATE -fsanitize=fuzzer)
endif()
