#!/usr/bin/env bash
# Installs docsbuild into PREFIX/bin, for the GitHub Action and the pre-commit hooks. It takes this system's
# binary from the release whose files are at RELEASE_URL. If there is none, it compiles this copy of the source.
set -euo pipefail

if [ $# -lt 1 ] || [ $# -gt 2 ]; then
  echo "usage: $0 PREFIX [RELEASE_URL]" >&2
  exit 2
fi
source=$(cd "$(dirname "$0")/.." && pwd)
release_url=${2:-}

# The release workflow names its archives with GitHub's words for the system and the processor.
case $(uname -s) in
  Darwin) system=macOS ;;
  *_NT*) system=Windows ;;
  *) system=$(uname -s) ;;
esac
case $(uname -m) in
  x86_64) processor=X64 ;;
  aarch64 | arm64) processor=ARM64 ;;
  *) processor=$(uname -m) ;;
esac
archive=docsbuild-$system-$processor.tar.gz

download() {
  curl --fail --silent --show-error --location --retry 3 --remote-name "$release_url/$1"
}

sha256() {
  if command -v sha256sum > /dev/null; then sha256sum "$@"; else shasum -a 256 "$@"; fi
}

mkdir -p "$1/bin"
prefix=$(cd "$1" && pwd)
if [ -x "$prefix/bin/docsbuild" ]; then
  exit 0
fi

# The program is moved into place last, so that an interrupted run does not leave half of one.
work=$(mktemp -d "$prefix/unfinished.XXXXXX")
trap 'cd "$prefix" && rm -rf "$work"' EXIT
cd "$work"
if [ -n "$release_url" ] && download "$archive"; then
  download SHA256SUMS
  if ! grep " $archive\$" SHA256SUMS | sha256 -c - > /dev/null; then
    echo "error: $archive does not have the checksum that its release gives" >&2
    echo "help: try again; if it stays so, tell the owner of the repository" >&2
    exit 2
  fi
  mkdir bin
  tar -xzf "$archive" -C bin
elif command -v cargo > /dev/null; then
  echo "Found no released binary for this version and system; compiling docsbuild" >&2
  cargo install --locked --path "$source" --root .
else
  echo "error: found no released binary of docsbuild for this version and system, and no cargo to compile one" >&2
  echo "help: use the tag of a release, or install Rust" >&2
  exit 2
fi
mv -f bin/docsbuild* "$prefix/bin/"
