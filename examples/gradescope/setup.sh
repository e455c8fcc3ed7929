#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the autograder's image.
set -euo pipefail

# The languages that students may use.
apt-get update
DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends \
    build-essential ca-certificates curl default-jdk-headless nodejs python3

# Built here from the source in the zip, so that it suits this image's C library.
export CARGO_HOME=/tmp/cargo RUSTUP_HOME=/tmp/rustup
curl --proto '=https' --fail --silent --show-error https://sh.rustup.rs |
    sh -s -- -y --profile minimal --no-modify-path
"$CARGO_HOME/bin/cargo" install --locked --root /usr/local --path /autograder/source/gradelight
rm -rf "$CARGO_HOME" "$RUSTUP_HOME" /autograder/source/gradelight
