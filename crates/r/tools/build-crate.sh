#!/bin/sh
# Builds the Rust library into src/, from where make runs this. The one argument, if any, is Rust's name of the target.
set -eu

triple=${1:-}
PATH="$PATH:$HOME/.cargo/bin"
if ! command -v cargo >/dev/null; then
    echo "shadowsel needs Rust 1.89 or later to build, and cargo was not found. See https://rustup.rs" >&2
    exit 1
fi
cargo --version
rustc --version

set -- build --release --locked --manifest-path rust/Cargo.toml
if [ -f rust/vendor.tar.xz ]; then
    # A source archive holds every crate. It builds offline, and leaves nothing behind.
    target="$PWD/rust/target"
    trap 'rm -rf rust/target rust/vendor' EXIT
    tar -xJf rust/vendor.tar.xz -C rust
    export CARGO_HOME="$target/cargo-home"
    set -- "$@" --offline --jobs "${CARGO_BUILD_JOBS:-2}" \
        --config 'source.crates-io.replace-with="vendored"' --config 'source.vendored.directory="rust/vendor/others"'
elif [ -d ../../shadowsel ]; then
    target=${CARGO_TARGET_DIR:-../../../target}
else
    echo "This folder was copied out of the repository, whose other crates it needs. Run" >&2
    echo "'R CMD INSTALL crates/r' there, or make a source archive with 'cargo xtask package r'." >&2
    exit 1
fi

if [ -n "$triple" ]; then
    # Rtools has no libgcc_eh, which Rust asks the linker for and does not use.
    mkdir -p "$target/no-gcc-eh" && : >"$target/no-gcc-eh/libgcc_eh.a"
    export LIBRARY_PATH="$target/no-gcc-eh"
    set -- "$@" --target "$triple"
fi
cargo "$@" --target-dir "$target"
cp "$target/$triple/release/libshadowsel_r.a" .
