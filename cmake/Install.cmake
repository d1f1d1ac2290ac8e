# Included beside the program's target, since only there can a step be added to it.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(staging "${PROJECT_BINARY_DIR}/package")
set(docs_folder "${CMAKE_INSTALL_DATAROOTDIR}/doc/haft")
file(MAKE_DIRECTORY "${staging}")

# A library from outside the system's folders, such as the newer meshoptimizer, travels with the
# program, in a folder of its own so that no other program picks it up.
set(private_libraries "${CMAKE_INSTALL_LIBDIR}/haft")
file(RELATIVE_PATH from_program "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}/haft")
set_property(TARGET haft APPEND PROPERTY INSTALL_RPATH "$ORIGIN/${from_program}")
install(TARGETS haft EXPORT haftTargets RUNTIME_DEPENDENCY_SET haft_libraries)
install(RUNTIME_DEPENDENCY_SET haft_libraries
        POST_EXCLUDE_REGEXES "^(/usr)?/lib(32|64)?/"
        LIBRARY DESTINATION "${private_libraries}")

write_basic_package_version_file("${staging}/haftConfigVersion.cmake"
                                 COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
# Under share, so that a project with no compiler, which knows no architecture, still finds it.
set(package_folder "${CMAKE_INSTALL_DATAROOTDIR}/cmake/haft")
install(EXPORT haftTargets NAMESPACE haft:: DESTINATION "${package_folder}")
install(FILES "${CMAKE_CURRENT_LIST_DIR}/haftConfig.cmake" "${CMAKE_CURRENT_LIST_DIR}/HaftBake.cmake"
              "${staging}/haftConfigVersion.cmake" DESTINATION "${package_folder}")

install(DIRECTORY "${PROJECT_SOURCE_DIR}/schemas" DESTINATION "${CMAKE_INSTALL_DATADIR}/haft")
install(DIRECTORY "${PROJECT_SOURCE_DIR}/docs" DESTINATION "${docs_folder}")
install(FILES "${PROJECT_SOURCE_DIR}/README.md" "${PROJECT_SOURCE_DIR}/CHANGELOG.md"
              "${PROJECT_SOURCE_DIR}/LICENSE"
        DESTINATION "${docs_folder}")
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE" DESTINATION "${docs_folder}" RENAME copyright)
install(FILES "${HAFT_FONT_LICENSE}" DESTINATION "${docs_folder}" RENAME LICENSE.DejaVu)
install(FILES "${HAFT_THREE_LICENSE}" DESTINATION "${docs_folder}" RENAME LICENSE.three)

# meshoptimizer's licence must go with a copy of it, and its packages hold that only in the header.
get_target_property(meshoptimizer_includes meshoptimizer::meshoptimizer INTERFACE_INCLUDE_DIRECTORIES)
if(EXISTS "${meshoptimizer_includes}/meshoptimizer.h")
  file(READ "${meshoptimizer_includes}/meshoptimizer.h" header)
  string(REGEX MATCH "Copyright \\(c\\)[^\n]*\n \\*\n \\* Permission.*SOFTWARE\\.\n" notice "${header}")
  string(REGEX REPLACE "\n \\* ?" "\n" notice "${notice}")
  file(WRITE "${staging}/LICENSE.meshoptimizer" "${notice}")
  install(FILES "${staging}/LICENSE.meshoptimizer" DESTINATION "${docs_folder}")
endif()

function(haft_install_completion shell folder name)
  add_custom_command(TARGET haft POST_BUILD
                     COMMAND haft completion ${shell} > "${staging}/completion.${shell}" VERBATIM)
  install(FILES "${staging}/completion.${shell}"
          DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/${folder}" RENAME "${name}")
endfunction()

if(NOT CMAKE_CROSSCOMPILING)
  haft_install_completion(bash bash-completion/completions haft)
  haft_install_completion(fish fish/vendor_completions.d haft.fish)
  haft_install_completion(zsh zsh/site-functions _haft)
  # Debian's zsh searches site-functions under /usr/local only, and this folder under /usr.
  install(FILES "${staging}/completion.zsh"
          DESTINATION "${CMAKE_INSTALL_DATAROOTDIR}/zsh/vendor-completions" RENAME _haft)
endif()
