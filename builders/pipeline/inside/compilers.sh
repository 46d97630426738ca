# shellcheck shell=bash disable=SC2016
# Sourced before compiling: put a wrapper in front of each compiler on PATH. See compiler.sh.

doctor_wrap_compilers() {
    local folder=$DOCTOR_WORK/compilers ccache='' name path place places
    local real_ccache
    real_ccache=$(type -P ccache)
    if [ -n "$CCACHE_DIR" ]; then ccache=$real_ccache; else export CCACHE_DISABLE=1; fi
    # Without the preprocessor, ccache misses a new header that hides an old one.
    export CCACHE_COMPILERCHECK=content CCACHE_NODIRECT=1
    # Otherwise it hashes the compiler and any precompiled header again at each call.
    export CCACHE_INODECACHE=1
    mkdir -p "$folder" "$DOCTOR_WORK/calls"

    # write_wrapper NAME REAL. The values are written in, since some builds clear their environment.
    write_wrapper() {
        printf '#!%s\nreal=%q work=%q ccache=%q real_ccache=%q debug_map=%q\n. "$work/inside/compiler.sh"\n' \
            "$BASH" "$2" "$DOCTOR_WORK" "$ccache" "$real_ccache" "$DOCTOR_DEBUG_MAP" >"$folder/$1"
    }

    IFS=: read -ra places <<<"$PATH"
    for place in "${places[@]}"; do
        for path in "$place"/{cc,c++,{,*-linux-gnu-,*-linux-}{gcc,g++}{,-[0-9]*},clang{,++}{,-[0-9]*}}; do
            name=${path##*/}
            if [ -x "$path" ] && [ ! -e "$folder/$name" ] && ! [ "$path" -ef "$real_ccache" ]; then
                write_wrapper "$name" "$path"
            fi
        done
    done
    # CC and CXX may name another compiler, or give a path. Its wrapper then takes its bare name.
    for name in CC CXX; do
        path=$(type -P "${!name}") || continue
        if [ ! -e "$folder/${!name}" ] && ! [ "$path" -ef "$real_ccache" ]; then
            write_wrapper "${path##*/}" "$path"
            export "$name=${path##*/}"
        fi
    done
    # A launcher takes the compiler as its first argument. Builds that find ccache by themselves get it too.
    write_wrapper launch ''
    [ -z "$real_ccache" ] || write_wrapper ccache ''
    [ -z "$DOCTOR_DEBUG_MAP" ] || printf '#!/bin/sh\n' >"$folder/strip"
    chmod +x "$folder"/*
    export PATH="$folder:$PATH" CMAKE_C_COMPILER_LAUNCHER=$folder/launch CMAKE_CXX_COMPILER_LAUNCHER=$folder/launch
    unset -f write_wrapper
}
doctor_wrap_compilers
unset -f doctor_wrap_compilers
