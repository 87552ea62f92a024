#!/usr/bin/env bash
# Installs the optional programs of tools.txt into a folder of their own, and prints the folder to
# put on PATH. Needs micromamba, mamba or conda, and no root.
set -euo pipefail

if [ $# -gt 1 ] || [[ ${1:-} == -* ]]; then
  echo "usage: $0 [PREFIX]    (default: ~/.local/share/docsbuild/tools)" >&2
  exit 2
fi
prefix=${1:-${XDG_DATA_HOME:-$HOME/.local/share}/docsbuild/tools}
# To some installers, a prefix without a slash is a name.
case $prefix in /* | ?:*) ;; *) prefix=$PWD/$prefix ;; esac

if ! installer=$(command -v micromamba || command -v mamba || command -v conda); then
  echo "error: found no micromamba, mamba or conda" >&2
  echo "help: install one, or install doxygen, graphviz and typst with your system's package manager" >&2
  exit 2
fi

# Creating an environment may empty its folder first.
if [ -d "$prefix/conda-meta" ]; then
  action=install
elif [ -e "$prefix" ] && ! rmdir "$prefix" 2> /dev/null; then
  echo "error: $prefix holds other files; name a folder of its own" >&2
  exit 2
else
  action=create
fi
"$installer" "$action" --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge \
  --file "$(dirname "$0")/tools.txt" >&2

if [ -d "$prefix/Library/bin" ]; then echo "$prefix/Library/bin"; else echo "$prefix/bin"; fi
