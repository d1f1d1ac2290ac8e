#!/usr/bin/env bash
# Uses haft as an outside project does, in a temporary folder whose path has spaces.
# Usage: checks.sh CHECK BUILD_FOLDER [CMAKE_OPTION...]   where CHECK names a check_ function
set -euo pipefail

check=$1
build=$(realpath -m "$2")
shift 2
checkout=$(realpath "$(dirname "$0")/../..")
work=$(mktemp -d "${TMPDIR:-/tmp}/haft package XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"

fail() {
    echo "failed: $*" >&2
    exit 1
}

# expect TEXT PATTERN
expect() { grep -qE -- "$2" <<<"$1" || fail "no /$2/ in: $1"; }

need() {
    command -v "$1" >/dev/null && return
    echo "skipped: this needs $1"
    exit 77
}

# expect_working_prefix PREFIX [BUILD_OPTION...]
# Its haft loads nothing from where it was built, and builds the sample.
expect_working_prefix() {
    local prefix=$1 haft=$1/bin/haft file strays
    shift
    strays=$(env -u LD_LIBRARY_PATH ldd "$haft" | grep -F '=>' |
        grep -vF "=> $prefix/" | grep -vE '=> (/usr)?/lib' || true)
    [[ -z $strays ]] || fail "libraries from outside the package and the system: $strays"
    if grep -rF -e "$checkout/" -e "$build/" "$prefix/share/cmake"; then
        fail "the CMake package names the folder that it came from"
    fi
    expect "$("$haft" --version)" '^haft [0-9]+\.[0-9]+\.[0-9]+$'
    env -u LD_LIBRARY_PATH "$haft" init sample
    env -u LD_LIBRARY_PATH "$haft" build sample "$@"
    [[ $(head -c 4 sample/out/set-items.glb) == glTF ]] || fail "no set-items.glb"
    for file in doc/haft/{LICENSE,LICENSE.meshoptimizer,LICENSE.three,docs/install.md} \
        haft/schemas/recipe.schema.json bash-completion/completions/haft \
        zsh/site-functions/_haft fish/vendor_completions.d/haft.fish; do
        [[ -s $prefix/share/$file ]] || fail "share/$file is missing"
    done
}

check_install() {
    cmake --install "$build" --prefix "$work/first"
    mv first moved
    expect_working_prefix "$work/moved"
}

check_archive() {
    cpack --config "$build/CPackConfig.cmake" -G TGZ -B "$work"
    mkdir unpacked
    tar -xf haft-*.tar.gz -C unpacked --strip-components=1
    expect_working_prefix "$work/unpacked" --only orc/sword
}

check_deb() {
    need dpkg-shlibdeps
    need file
    cpack --config "$build/CPackConfig.cmake" -G DEB -B "$work"
    dpkg -x haft_*.deb root
    expect_working_prefix "$work/root/usr" --only orc/sword

    local depends library owner
    depends=$(dpkg-deb --field haft_*.deb Depends)
    expect "$depends" 'libc6 '
    for library in $(objdump -p root/usr/bin/haft | awk '$1 == "NEEDED" { print $2 }'); do
        if [[ -n $(find root -name "$library") ]]; then
            [[ $depends != *"${library%%.*}"* ]] || fail "$library is both packed and depended on"
        else
            owner=$(dpkg -S "*-linux-gnu/$library" | sed -n '1s/:.*//p')
            [[ ", $depends" == *", $owner"* ]] || fail "$owner is not in Depends: $depends"
        fi
    done
}

# A tetrahedron in a .gltf whose buffer is a file of its own. The argument is its edge, as a float.
write_stud_buffer() {
    local edge=$1 zero='\x00\x00\x00\x00'
    printf '%b' "$zero$zero$zero" "$edge$zero$zero" "$zero$edge$zero" "$zero$zero$edge" \
        '\x00\x02\x01\x00\x01\x03\x00\x03\x02\x01\x02\x03' >"game/art/stud's data=1;#\$|&:.bin"
}

write_stud() {
    write_stud_buffer '\x00\x00\x80\x3e'
    cat >game/art/stud.gltf <<'END'
{"asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
 "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
 "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
               {"bufferView": 1, "componentType": 5121, "count": 12, "type": "SCALAR"}],
 "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 12}],
 "buffers": [{"uri": "stud's%20data=1;%23$%7C&%3A.bin", "byteLength": 60}]}
END
    cat >game/haft.json <<'END'
{"license": {"spdx": "CC0-1.0", "author": "haft contributors"},
 "items": {"stud": {"source": "art/stud.gltf"}}}
END
}

# expect_runs COUNT [BUILD_OPTION...]: the build succeeds, and runs haft that many times.
expect_runs() {
    local count=$1 log
    shift
    log=$(cmake --build tree "$@") || fail "the build failed: $log"
    [[ $(grep -c 'Running haft' <<<"$log") == "$count" ]] || fail "not $count runs in: $log"
}

expect_incremental_bake() {
    cmake --install "$build" --prefix "$work/prefix" >/dev/null
    prefix/bin/haft init game/art
    write_stud
    echo '{"flights": {"lob": {"from": [0, 1], "to": [4, 1], "speed": 9}}}' >game/throws.json
    cat >game/CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.16)
project(game NONE)
find_package(haft 0.1 REQUIRED)
haft_bake(studs ALL COMMAND bake)
haft_bake(throws RECIPE throws.json)
haft_bake(sample RECIPE art OUTPUT_DIR "game data" FPS 10 ARGS --only orc/sword)
haft_bake(hilt RECIPE art/old-hilt.json)
haft_bake(known RECIPE art/old-hilt.json BASELINE known.json)
END
    cmake -S game -B tree -G "$1" -DCMAKE_PREFIX_PATH="$work/prefix"
    expect_runs 1
    expect "$(cat tree/studs/held-items.json)" '"length": 0\.25'
    expect_runs 0
    write_stud_buffer '\x00\x00\x00\x3f'
    expect_runs 1
    expect "$(cat tree/studs/held-items.json)" '"length": 0\.5'
    expect_runs 0

    local asset
    for asset in set-items.glb held-items.json CREDITS.md; do
        rm "tree/studs/$asset"
        expect_runs 1
        [[ -s tree/studs/$asset ]] || fail "$asset did not come back"
        expect_runs 0
    done
    mv game/art/stud.gltf game/art/renamed.gltf
    sed -i s/stud.gltf/renamed.gltf/ game/haft.json
    expect_runs 1
    expect_runs 0
    expect_runs 1 --target throws
    expect_runs 0 --target throws
}

check_make() {
    need make
    expect_incremental_bake "Unix Makefiles"
}

check_ninja() {
    need ninja
    expect_incremental_bake Ninja

    expect_runs 1 --target sample
    expect "$(cat "tree/game data/clip-report.json")" '"sampled"'
    expect_runs 0 --target sample

    local attempt log
    for attempt in first second; do
        ! log=$(cmake --build tree --target hilt) || fail "the $attempt build passed a clip"
        expect "$log" 'guard is [0-9]+ mm inside'
    done
    [[ ! -e tree/hilt/set-items.glb ]] || fail "a clipping item was written"

    prefix/bin/haft check game/art/old-hilt.json --baseline game/known.json --update-baseline
    expect_runs 1 --target known
    expect_runs 0 --target known
}

copy_working_tree() {
    need git
    git -C "$checkout" rev-parse 2>/dev/null || { echo "skipped: not a git checkout" && exit 77; }
    mkdir "$1"
    git -C "$checkout" ls-files -z --cached --others --exclude-standard |
        tar -C "$checkout" --null --ignore-failed-read -T - -c | tar -C "$1" -x
}

# An include against the layers stops the build, before anything is compiled.
check_layers() {
    need ninja
    copy_working_tree source
    cmake -S source -B tree -G Ninja -DHAFT_BUILD_TESTS=OFF -DHAFT_INSTALL=OFF >/dev/null
    local file header step log
    while read -r file header; do
        # The layer's own step, as building it would first compile the layers below.
        step=$(ninja -C tree -t commands -s "${file%%/*}/includes.checked")
        bash -c "$step" || fail "${file%%/*} fails as it is"
        echo "#include $header" >"source/$file"
        ! log=$(bash -c "$step" 2>&1) || fail "$file may include $header"
        expect "$log" "${file##*/}"
        rm "source/$file"
    done <<'END'
core/wrong.h "geometry/mesh/mesh.h"
geometry/mesh/wrong.cpp "asset/recipe/recipe.h"
bake/mesh/wrong.cpp "../../formats/json/reader.h"
validate/fit/wrong.cpp <assimp/scene.h>
pipeline/wrong.cpp <unistd.h>
END
    expect "$(ninja -C tree -t commands haft)" 'FOLDER=.*/validate.*check_includes'

    echo '#include "geometry/mesh/mesh.h"' >>source/core/error.cpp
    ! log=$(ninja -C tree haft) || fail "haft builds with an include against its layers"
    expect "$log" 'FAILED: core/includes.checked'
}

# Configures a project that fetches the working tree through git, with no build type.
check_fetch_configure() {
    need ninja
    copy_working_tree origin
    git init -q origin
    git -C origin add --all
    git -C origin -c user.name=test -c user.email= -c commit.gpgsign=false commit -qm test
    git -C origin tag fetched
    mkdir game
    cat >game/CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.22)
project(game CXX)
include(FetchContent)
FetchContent_Declare(haft GIT_REPOSITORY "file://$work/origin" GIT_TAG fetched)
FetchContent_MakeAvailable(haft)

foreach(setting CMAKE_BUILD_TYPE CMAKE_CXX_STANDARD CMAKE_EXPORT_COMPILE_COMMANDS
                CMAKE_PROJECT_VERSION CMAKE_INSTALL_LIBDIR CPACK_GENERATOR)
  if(\${setting})
    message(FATAL_ERROR "haft set \${setting}")
  endif()
endforeach()
add_custom_command(OUTPUT art/haft.json COMMAND haft::haft init art)
haft_bake(assets ALL RECIPE "\${CMAKE_BINARY_DIR}/art/haft.json")
END
    cmake -S game -B tree -G Ninja -DFETCHCONTENT_UPDATES_DISCONNECTED=ON "$@"
    rm -rf origin

    local commands
    commands=$(ninja -C tree -t commands all)
    expect "$(grep -E -- '-c .*(joined/validate\.O3\.1|search/search)\.cpp' <<<"$commands")" ' -O[23] '
    expect "$commands" 'haft"? build .*--depfile'
    [[ $commands != */tests/* ]] || fail "haft's tests are part of the parent's build"
    cmake --install tree --prefix "$work/prefix"
    [[ ! -e prefix ]] || fail "haft installs itself with its parent"
}

check_fetch_build() {
    check_fetch_configure "$@"
    expect_runs 1 --parallel "$(nproc)"
    [[ $(head -c 4 tree/assets/set-items.glb) == glTF ]] || fail "no set-items.glb"
    expect_runs 0
}

"check_$check" "$@"
echo "passed: $check"
