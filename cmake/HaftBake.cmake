#[[
haft_bake(<target> [ALL] [RECIPE <file>] [OUTPUT_DIR <folder>] [BASELINE <file>] [FPS <n>]
          [COMMAND build|bake|check] [DEPENDS <file or target>...] [ARGS <argument>...])

Adds a target that runs haft when the recipe, a file that it leads to, or haft itself has changed.
The target's HAFT_OUTPUT_DIR property holds the folder. docs/install.md gives the defaults.
#]]
include_guard(GLOBAL)
cmake_policy(PUSH)
cmake_policy(VERSION 3.22)

# Such a recipe gives no set-items.glb, and a byproduct that never appears runs its rule every time.
function(_haft_has_only_sprites recipe result)
  set(${result} FALSE PARENT_SCOPE)
  if(NOT EXISTS "${recipe}")
    return()
  endif()
  file(READ "${recipe}" text)
  if(text MATCHES "\"sprites\"[ \t\r\n]*:")
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${recipe}")
    if(NOT text MATCHES "\"(items|gear)\"[ \t\r\n]*:[ \t\r\n]*{[ \t\r\n]*[^} \t\r\n]")
      set(${result} TRUE PARENT_SCOPE)
    endif()
  endif()
endfunction()

function(haft_bake target)
  set(single_values RECIPE OUTPUT_DIR BASELINE FPS COMMAND)
  cmake_parse_arguments(PARSE_ARGV 1 arg ALL "${single_values}" "DEPENDS;ARGS")
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "haft_bake(${target}): unexpected \"${arg_UNPARSED_ARGUMENTS}\"; "
                        "haft's own options go after ARGS")
  endif()
  foreach(keyword IN LISTS single_values)
    if(keyword IN_LIST arg_KEYWORDS_MISSING_VALUES)
      message(FATAL_ERROR "haft_bake(${target}): ${keyword} needs a value")
    endif()
  endforeach()
  if(NOT DEFINED arg_COMMAND)
    set(arg_COMMAND build)
  elseif(NOT arg_COMMAND MATCHES "^(build|bake|check)$")
    message(FATAL_ERROR "haft_bake(${target}): COMMAND must be build, bake or check")
  endif()
  if(NOT DEFINED arg_RECIPE)
    set(arg_RECIPE haft.json)
  endif()
  if(NOT DEFINED arg_OUTPUT_DIR)
    set(arg_OUTPUT_DIR "${target}")
  endif()
  get_filename_component(recipe "${arg_RECIPE}" ABSOLUTE)
  if(IS_DIRECTORY "${recipe}")
    string(APPEND recipe /haft.json)
  endif()
  get_filename_component(folder "${arg_OUTPUT_DIR}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_BINARY_DIR}")

  set(options "")
  set(inputs "${recipe}")
  if(DEFINED arg_BASELINE)
    get_filename_component(baseline "${arg_BASELINE}" ABSOLUTE)
    list(APPEND options --baseline "${baseline}")
    list(APPEND inputs "${baseline}")
  endif()
  if(DEFINED arg_FPS)
    list(APPEND options --fps "${arg_FPS}")
  endif()
  # Naming these lets other rules depend on them, and brings them back when they are deleted.
  set(assets "")
  if(NOT arg_COMMAND STREQUAL "check")
    set(assets "${folder}/set-items.glb" "${folder}/held-items.json")
    _haft_has_only_sprites("${recipe}" only_sprites)
    if(only_sprites)
      list(POP_FRONT assets)
    endif()
  endif()
  set(all "")
  if(arg_ALL)
    set(all ALL)
  endif()

  # Outputs keep their times when their bytes are the same, so a stamp stands for the run.
  set(state "${CMAKE_CURRENT_BINARY_DIR}/CMakeFiles/${target}.haft")
  add_custom_command(
    OUTPUT "${state}.stamp"
    BYPRODUCTS ${assets}
    COMMAND haft::haft ${arg_COMMAND} "${recipe}" --output "${folder}" ${options}
            --depfile "${state}.d" --stamp "${state}.stamp" ${arg_ARGS}
    DEPENDS haft::haft ${inputs} ${arg_DEPENDS}
    DEPFILE "${state}.d"
    WORKING_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}"
    COMMENT "Running haft ${arg_COMMAND} on ${arg_RECIPE}"
    VERBATIM)
  add_custom_target(${target} ${all} DEPENDS "${state}.stamp")
  set_target_properties(${target} PROPERTIES HAFT_OUTPUT_DIR "${folder}")
endfunction()

cmake_policy(POP)
