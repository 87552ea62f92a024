#!/usr/bin/env bash
# Puts the docsbuild of this action's own version on PATH: the release's binary if REF is a release
# of REPOSITORY with one for this runner, or else one compiled from the action's source.
set -euo pipefail
source=$(cd "$GITHUB_ACTION_PATH/../.." && pwd)
prefix=$RUNNER_TEMP/docsbuild-${REF//\//-}
archive=docsbuild-$RUNNER_OS-$RUNNER_ARCH.tar.gz

download() {
  curl --fail --silent --show-error --location --retry 3 --remote-name \
    "$GITHUB_SERVER_URL/$REPOSITORY/releases/download/$REF/$1"
}

sha256() {
  if command -v sha256sum > /dev/null; then sha256sum "$@"; else shasum -a 256 "$@"; fi
}

mkdir -p "$prefix/bin"
cd "$prefix"
if [ -x bin/docsbuild ]; then
  echo "docsbuild is installed already"
elif [[ $REF == v* ]] && download "$archive"; then
  download SHA256SUMS
  grep " $archive\$" SHA256SUMS | sha256 -c -
  tar -xzf "$archive" -C bin
else
  echo "Found no binary for this version and runner; compiling docsbuild"
  cargo install --locked --path "$source" --root .
fi
echo "$prefix/bin" >> "$GITHUB_PATH"
