#!/usr/bin/env bash
# Runs docsbuild with the given arguments, from pre-commit's clone of this repository. The first run
# installs the program into that clone.
set -euo pipefail
clone=$(cd "$(dirname "$0")/.." && pwd)
prefix=$clone/target/pre-commit

# Prints where the files of the release are, if the clone is at one. pre-commit fetches no tags, so this
# asks the repository that it cloned.
release_url() {
  local tag origin tagged
  tag=v$(sed -n 's/^version = "\(.*\)"$/\1/p' Cargo.toml)
  origin=$(git config remote.origin.url) || return 0
  tagged=$(git ls-remote origin "refs/tags/$tag" "refs/tags/$tag^{}") || return 0
  if [[ $tagged == *"$(git rev-parse HEAD)"* ]]; then
    # The last two expressions turn an address for SSH into that of the web site.
    origin=$(sed -e 's|/$||' -e 's|\.git$||' -e 's|^ssh://git@|https://|' -e 's|^git@\([^:]*\):|https://\1/|' <<< "$origin")
    echo "$origin/releases/download/$tag"
  fi
}

if [ ! -x "$prefix/bin/docsbuild" ]; then
  (
    cd "$clone"
    # During a commit, these variables point git at the user's repository.
    for variable in $(git rev-parse --local-env-vars); do
      [[ $variable == GIT_CONFIG* ]] || unset "$variable"
    done
    environment/install-docsbuild.sh "$prefix" "$(release_url)"
  )
fi
# Git for Windows would otherwise rewrite an argument that looks like a path, such as html.base-url=/docs/.
MSYS2_ARG_CONV_EXCL='*' exec "$prefix/bin/docsbuild" "$@"
