# Settings that every target of ours shares.
add_library(haft_options INTERFACE)
target_include_directories(haft_options INTERFACE "${PROJECT_SOURCE_DIR}")
target_link_libraries(haft_options INTERFACE glm::glm fmt::fmt)
target_compile_definitions(haft_options INTERFACE HAFT_VERSION="${PROJECT_VERSION}")
# Without contraction, every processor rounds alike and so writes the same bytes.
target_compile_options(haft_options INTERFACE
  -Wall -Wextra -Wshadow -Wno-missing-field-initializers -ffp-contract=off -fno-math-errno
  $<$<BOOL:${HAFT_WARNINGS_AS_ERRORS}>:-Werror>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  # GCC 12 sees an impossible overlap in "text" + std::string (its bug 105329).
  target_compile_options(haft_options INTERFACE -Wno-restrict)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC takes a joined source for a header, where an anonymous namespace would be a mistake.
  target_compile_options(haft_options INTERFACE -Wno-subobject-linkage)
  # Collecting its garbage less often saves GCC a tenth of its time on a large unit.
  target_compile_options(haft_options INTERFACE "--param=ggc-min-heapsize=1000000")
endif()

# haft chooses how its own sources are joined, whatever a parent project does with its own.
set(CMAKE_UNITY_BUILD OFF)
if(NOT HAFT_JOIN MATCHES "^(layers|folders|none)$")
  message(FATAL_ERROR "HAFT_JOIN must be layers, folders or none")
endif()
if(NOT HAFT_JOIN STREQUAL "none" AND NOT HAFT_SANITIZER)
  set(haft_precompiles ON)
endif()
set(haft_is_optimised "$<NOT:$<CONFIG:Debug,Sanitize>>")

# haft_add_folders(TARGET NAME FOLDERS FOLDER... [OPTIONS OPTION...])
#
# Adds the folders' sources to a target. Most of a source's time goes on library templates, so they
# are joined into units, called NAME.1.cpp and so on, that instantiate each template once.
function(haft_add_folders target name)
  cmake_parse_arguments(PARSE_ARGV 2 arg "" "" "FOLDERS;OPTIONS")
  list(TRANSFORM arg_FOLDERS REPLACE "(.+)" "${CMAKE_CURRENT_SOURCE_DIR}/\\1/*.cpp")
  list(TRANSFORM arg_FOLDERS REPLACE "/\\./" "/")
  file(GLOB sources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" ${arg_FOLDERS})
  list(FILTER sources EXCLUDE REGEX "/(main|kernels/table)\\.cpp$")
  list(LENGTH sources count)
  # Units of equal size, with at most 40 sources, so that each compiles in about 2 GB.
  math(EXPR units "(${count} - 1) / 40 + 1")
  math(EXPR batch "(${count} + ${units} - 1) / ${units}")
  set(number 0)
  while(sources)
    if(HAFT_JOIN STREQUAL "none")
      list(POP_FRONT sources source)
      set(unit "${PROJECT_SOURCE_DIR}/${source}")
    else()
      list(SUBLIST sources 0 ${batch} joined)
      list(REMOVE_ITEM sources ${joined})
      list(TRANSFORM joined REPLACE "(.+)" "#include \"\\1\"\n")
      string(JOIN "" content ${joined})
      math(EXPR number "${number} + 1")
      set(unit "${PROJECT_BINARY_DIR}/joined/${name}.${number}.cpp")
      file(CONFIGURE OUTPUT "${unit}" CONTENT "${content}")
    endif()
    target_sources(${target} PRIVATE "${unit}")
    set_source_files_properties("${unit}" PROPERTIES COMPILE_OPTIONS "${arg_OPTIONS}")
  endwhile()
endfunction()

# haft_add_layer(NAME [USES LAYER...] [HEADERS PREFIX...] [Og|O2|O3 FOLDER...]...)
#
# Makes the static library haft_NAME from every source under the calling folder. It may include
# only the layers in USES, and of the library headers that check_includes.cmake reserves, only
# those in HEADERS. A folder gets -O1 unless it is listed under another level: Og for code that only
# handles text and files, and O2 or O3 where a profile shows the gain. "." is the layer's own folder.
function(haft_add_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;HEADERS;Og;O2;O3")
  add_library(haft_${name} STATIC)
  list(TRANSFORM layer_USES PREPEND haft_ OUTPUT_VARIABLE used_targets)
  target_link_libraries(haft_${name} PUBLIC haft_options ${used_targets})

  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "*.cpp" "*.h")
  list(TRANSFORM files REPLACE "^[^/]+$" "./" OUTPUT_VARIABLE layer_O1)
  list(TRANSFORM layer_O1 REPLACE "/[^/]*$" "")
  list(REMOVE_DUPLICATES layer_O1)
  list(REMOVE_ITEM layer_O1 "" ${layer_Og} ${layer_O2} ${layer_O3})
  foreach(level O3 O2 O1 Og)
    set(options "$<${haft_is_optimised}:-${level}>")
    if(HAFT_JOIN STREQUAL "folders")
      foreach(folder IN LISTS layer_${level})
        string(REGEX REPLACE "[/.]+" "." unit "${name}.${folder}.")
        string(REGEX REPLACE "\\.$" "" unit "${unit}")
        haft_add_folders(haft_${name} ${unit} FOLDERS "${folder}" OPTIONS "${options}")
      endforeach()
    elseif(layer_${level})
      haft_add_folders(haft_${name} ${name}.${level} FOLDERS ${layer_${level}} OPTIONS "${options}")
    endif()
  endforeach()

  if(haft_precompiles AND name STREQUAL "core")
    target_precompile_headers(haft_core PRIVATE "${PROJECT_SOURCE_DIR}/cmake/precompiled.h")
  elseif(haft_precompiles)
    target_precompile_headers(haft_${name} REUSE_FROM haft_core)
  endif()

  set(checker "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/check_includes.cmake")
  # A file that is moved in keeps its old time, so the list of files is part of the command.
  string(MD5 listed "${files}")
  add_custom_command(OUTPUT includes.checked
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${CMAKE_CURRENT_SOURCE_DIR}" "-DUSES=${layer_USES}"
            "-DHEADERS=${layer_HEADERS}" -DLISTED=${listed} -P "${checker}"
    COMMAND "${CMAKE_COMMAND}" -E touch includes.checked
    DEPENDS ${files} "${checker}" COMMENT "Checking what ${name} includes" VERBATIM)
  target_sources(haft_${name} PRIVATE includes.checked)
endfunction()
