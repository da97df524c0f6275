# shellcheck shell=bash

# Makes cargo able to compile for the targets given. Their standard libraries come from rustup,
# or where that cannot fetch them, from conda-forge through micromamba.
use_toolchain_for() {
    # This is the oldest release for which conda-forge has them all.
    local conda_version=1.96.0
    local toolchain="$PWD/target/toolchain-for-$1"
    if [[ -d $toolchain ]] || ! rustup target add "$@" 2>/dev/null; then
        if [[ ! -d $toolchain ]]; then
            local packages=("${@/#/rust-std-}" rust)
            micromamba create --quiet --yes --prefix "$toolchain" --channel conda-forge "${packages[@]/%/=$conda_version}"
        fi
        export RUSTC="$toolchain/bin/rustc"
    fi
}
