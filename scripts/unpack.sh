# shellcheck shell=bash
# Installs Debian packages without root, by unpacking them under .deps/root.
: "${local_root:?source scripts/common.sh first}"

private_apt() {
    local state=$PWD/.deps/apt
    mkdir -p "$state/lists/partial" "$state/archives/partial"
    apt-get -qq -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state" \
        -o Dir::State::extended_states="$state/extended_states" -o Dir::Log="$state" \
        -o Debug::NoLocking=1 "$@"
}

# A link may point at an absolute path that was unpacked here, or at a neighbour that the system has.
mend_links() {
    local link target
    while IFS= read -r -d '' link; do
        target=$(readlink "$link")
        if [[ $target == /* && $target != "$local_root"/* && -e $local_root$target ]]; then
            ln -sfn "$local_root$target" "$link"
        elif [[ $target != /* && ! -e $link ]]; then
            target=$(dirname "${link#"$local_root"}")/$target
            [[ ! -e $target ]] || ln -sfn "$target" "$link"
        fi
    done < <(find "$local_root" -type l -not -path '*/share/*' -print0)
}

# CMake configs and linker scripts name other packages' files by absolute path.
mend_paths() {
    local file path
    while IFS= read -r -d '' file; do
        while IFS= read -r path; do
            if [[ -f $local_root$path || (-d $local_root$path && ! -e $path) ]]; then
                sed -i -E "s#([\" :;])${path//+/\\+}([\" >;])#\\1$local_root$path\\2#g" "$file"
            fi
        done < <(grep -IoP '(?<=[" :;])/(usr|lib)[\w./+-]+' "$file" | sort -u)
    done < <(find "$local_root" -type f -not -path '*/share/cmake-*' \
        \( -name '*.cmake' -o -name 'lib*.so' -size -4 \) -print0)
}

unpack_packages() {
    local archive package
    private_apt update || return
    private_apt install --download-only --no-install-recommends --yes "$@" >/dev/null || return
    mkdir -p "$local_root" .deps/unpacked
    for archive in .deps/apt/archives/*.deb; do
        [[ -f $archive ]] || continue
        dpkg-deb --extract "$archive" "$local_root" || return
    done
    mend_links
    mend_paths
    for archive in .deps/apt/archives/*.deb; do
        [[ -f $archive ]] || continue
        package=$(dpkg-deb --field "$archive" Package)
        touch ".deps/unpacked/$package"
        rm "$archive"
    done
}
