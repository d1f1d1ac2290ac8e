# haft_embed(TARGET SYMBOL FILE)
#
# Builds a file into a target, to be declared as `extern "C" const char SYMBOL[]`. A zero
# follows its last byte. The assembler copies the file, so its size costs no time to compile.
function(haft_embed target symbol file)
  set(source "${CMAKE_CURRENT_BINARY_DIR}/${symbol}.cpp")
  # A compiler cache may not look at the file, so the source includes a comment with its hash.
  set(stamp "${CMAKE_CURRENT_BINARY_DIR}/${symbol}.hash")
  add_custom_command(OUTPUT "${stamp}" DEPENDS "${file}" VERBATIM
    COMMAND "${CMAKE_COMMAND}" -E echo_append "// " > "${stamp}"
    COMMAND "${CMAKE_COMMAND}" -E md5sum "${file}" >> "${stamp}")
  file(CONFIGURE OUTPUT "${source}" @ONLY CONTENT [[
#if __has_include("@symbol@.hash")
#include "@symbol@.hash"
#endif
asm(R"(
    .pushsection .rodata
    .global @symbol@
    .hidden @symbol@
    .balign 16
@symbol@:
    .incbin "@file@"
    .byte 0
    .popsection
)");
]])
  target_sources(${target} PRIVATE "${source}")
  set_source_files_properties("${source}" PROPERTIES
    OBJECT_DEPENDS "${stamp}" COMPILE_OPTIONS -fno-lto SKIP_PRECOMPILE_HEADERS ON)
endfunction()
