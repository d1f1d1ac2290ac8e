# Joins three.js and the report's modules into one script, and writes its SHA-256 beside it:
# cmake -DTHREE=FILE -DLICENSE=FILE -DFOLDER=DIR -DOUTPUT=FILE -P join_script.cmake
#
# The modules lose their `import` lines and share one scope, as joined C++ sources do. So a
# top-level name must be unique among them, and a module's top level may use no other module.
cmake_minimum_required(VERSION 3.22)

# The MIT licence wants its notice in every copy, and each page is one.
file(READ "${LICENSE}" terms)
string(REGEX MATCH "Permission is hereby granted[^/]*/or[^/]*OTHER DEALINGS IN[ \n]+THE[ \n]+SOFTWARE\\." terms "${terms}")
if(NOT terms)
  message(FATAL_ERROR "${LICENSE} lacks the MIT licence of three.js; set HAFT_THREE_LICENSE")
endif()
string(REPLACE "\n .\n" "\n\n" terms "${terms}")

file(READ "${THREE}" three)
set(script "/* three.js: Copyright 2010-2019 three.js authors\n\n ${terms} */\n${three}\n;(() => {\n\"use strict\";\n")
file(GLOB modules "${FOLDER}/*.js")
foreach(module IN LISTS modules)
  file(READ "${module}" text)
  string(REGEX REPLACE "\nimport [^\n]*" "" text "\n${text}")
  string(REPLACE "\nexport " "\n" text "${text}")
  string(APPEND script "${text}")
endforeach()
string(APPEND script "startPage();\n})();\n")

# A browser hashes the script after it has made the line endings uniform.
string(REPLACE "\r" "" script "${script}")
if(script MATCHES "</script|<!--")
  message(FATAL_ERROR "the report's script holds ${CMAKE_MATCH_0}, which cannot stand in a page")
endif()
file(WRITE "${OUTPUT}" "${script}")
file(SHA256 "${OUTPUT}" hash)
file(WRITE "${OUTPUT}.sha256" "${hash}")
