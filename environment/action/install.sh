#!/usr/bin/env bash
# Puts the docsbuild of this action's own version on PATH. REPOSITORY and REF say where the action is from.
set -euo pipefail
environment=$(cd "$GITHUB_ACTION_PATH/.." && pwd)
prefix=$RUNNER_TEMP/docsbuild-${REF//\//-}

release_url=
if [[ $REF == v* ]]; then
  release_url=$GITHUB_SERVER_URL/$REPOSITORY/releases/download/$REF
fi
bash "$environment/install-docsbuild.sh" "$prefix" "$release_url"
echo "$prefix/bin" >> "$GITHUB_PATH"
