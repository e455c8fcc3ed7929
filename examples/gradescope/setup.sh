#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image.
set -euo pipefail

# The languages that students may use.
apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
    build-essential ca-certificates curl default-jdk-headless procps python3

# Ubuntu 22.04's own Node is version 12, which rejects syntax as common as `a?.b`.
releases=https://nodejs.org/dist/latest-v22.x
fetch() { curl --proto '=https' --fail --silent --show-error --location "$@"; }
cd "$(mktemp -d)"
fetch "$releases/SHASUMS256.txt" |
    grep -- "-linux-$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')\.tar\.gz$" >checksum
read -r _ archive <checksum
fetch --output "$archive" "$releases/$archive"
sha256sum --check checksum
tar -xzf "$archive" -C /usr/local --strip-components=1 --no-same-owner "${archive%.tar.gz}/bin/node"
rm "$archive"
# An image that cannot run this Node fails here, and not on a student's submission.
/usr/local/bin/node -e 'globalThis?.process ?? 0'

# The zip holds a released binary, or else the source.
released=/autograder/source/gradelight-$(uname -m)-unknown-linux-musl
if [ -e "$released" ]; then
    install -m 755 "$released" /usr/local/bin/gradelight
else
    export CARGO_HOME=/tmp/cargo RUSTUP_HOME=/tmp/rustup
    fetch https://sh.rustup.rs | sh -s -- -y --profile minimal --no-modify-path
    "$CARGO_HOME/bin/cargo" install --locked --root /usr/local --path /autograder/source/gradelight
    rm -rf "$CARGO_HOME" "$RUSTUP_HOME" /autograder/source/gradelight
fi
/usr/local/bin/gradelight --version
