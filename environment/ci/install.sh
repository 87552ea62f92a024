#!/usr/bin/env bash
# Installs what docsbuild's own CI needs beside Rust, on Debian or Ubuntu: two browsers, CMake, Doxygen, Graphviz,
# the readers of PDF and man pages, the linters and maturin. Needs npm and micromamba. Afterwards, put
# target/ci-tools/bin last on PATH.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
tools=$here/../../target/ci-tools

packages=(chromium chromium-driver cmake doxygen firefox-esr graphviz make mandoc poppler-utils pre-commit python3-venv shellcheck xz-utils)
if ! dpkg --status "${packages[@]}" > /dev/null 2>&1; then
  as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --yes --no-install-recommends "${packages[@]}"
fi

if [ ! -x "$tools/bin/typst" ] || [ ! -x "$tools/bin/actionlint" ] || [ ! -x "$tools/bin/geckodriver" ] ||
  [ ! -x "$tools/bin/maturin" ]; then
  micromamba create --quiet --yes --prefix "$tools" --channel conda-forge typst actionlint geckodriver maturin
fi

# The release of Doxygen that users are given, apart from the system's, since the tests run with both.
pinned=$here/../../target/pinned-tools
if ! cmp --silent "$here/../tools.txt" "$pinned/tools.txt"; then
  "$here/../install-tools.sh" "$pinned" > /dev/null
  cp "$here/../tools.txt" "$pinned/tools.txt"
fi

npm ci --prefix "$here" --no-audit --no-fund
