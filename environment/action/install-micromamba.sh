#!/usr/bin/env bash
# Puts micromamba on PATH, from the release whose files are at RELEASE_URL. GitHub's runners for macOS
# and for Linux on Arm have no conda, and those for Windows do not have it on PATH.
#
# Another action could do this, but an organization that allows only listed actions would then refuse
# this one, even without `tools`.
set -euo pipefail

program=micromamba
case $RUNNER_OS-$RUNNER_ARCH in
  Linux-X64) platform=linux-64 ;;
  Linux-ARM64) platform=linux-aarch64 ;;
  macOS-X64) platform=osx-64 ;;
  macOS-ARM64) platform=osx-arm64 ;;
  # Windows on Arm runs programs for x86-64 too.
  Windows-*) platform=win-64 program=micromamba.exe ;;
  *)
    echo "error: there is no micromamba for $RUNNER_OS on $RUNNER_ARCH" >&2
    echo "help: install doxygen, graphviz and typst in an earlier step, and leave out \`tools\`" >&2
    exit 2
    ;;
esac

folder=$RUNNER_TEMP/docsbuild-micromamba
mkdir -p "$folder"
cd "$folder"
curl --fail --silent --show-error --location --retry 3 --output "$program" "$RELEASE_URL/micromamba-$platform"
chmod +x "$program"
echo "$folder" >> "$GITHUB_PATH"
