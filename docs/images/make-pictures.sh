#!/usr/bin/env bash
# Makes the manual's pictures again, from a copy of examples/kettle-sdk. Run it after a change to
# the theme or to how findings look. It needs docsbuild, Doxygen, cc, Chromium and pngquant on PATH.
set -euo pipefail
images=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
server=
trap 'if [ -n "$server" ]; then kill "$server"; fi; rm -rf "$work"' EXIT

# Usage: screenshot NAME WIDTH,HEIGHT URL
screenshot() {
  local options=(--headless --disable-gpu --disable-background-networking --hide-scrollbars)
  if [ "$(id -u)" = 0 ]; then
    options+=(--no-sandbox)
  fi
  chromium "${options[@]}" --user-data-dir="$work/profile" --virtual-time-budget=5000 \
    --force-device-scale-factor=1.5 --window-size="$2" --screenshot="$work/$1.png" "$3" 2>"$work/chromium.log"
  pngquant --force --strip --nofs --output "$images/$1.png" 64 "$work/$1.png"
}

cp -R "$images/../../examples/kettle-sdk" "$work/kettle-sdk"
cd "$work/kettle-sdk"

docsbuild build --quiet --out "$work/site"
# Chromium's screenshot of a scrolled page has a blank band at the top, but that of a scrolled frame has none.
cat >"$work/reference.html" <<HTML
<body style="margin: 0">
<iframe src="site/api/group__heating.html#kettle_heat" style="border: 0; width: 100vw; height: 100vh; display: block"></iframe>
HTML
screenshot reference 1000,700 "file://$work/reference.html"

# The other two pictures show this mistyped link.
sed -i.bak 's/(kettlectl.md)/(kettlect.md)/' docs/install.md
rm docs/install.md.bak

{
  echo '<meta charset="utf-8"><body style="margin: 20px; background: #1b1f27; color: #e6e9ef">'
  echo '<pre style="font: 15px/1.4 monospace">$ docsbuild check --quiet'
  # The check fails, as it should. Its terminal colours become HTML.
  { CLICOLOR_FORCE=1 docsbuild check --quiet || true; } | sed \
    -e 's/&/\&amp;/g; s/</\&lt;/g' \
    -e $'s/\e\\[1m\e\\[91m/<b style="color: #ff8585">/g' \
    -e $'s/\e\\[1m\e\\[94m/<b style="color: #82b4ff">/g' \
    -e $'s/\e\\[1m/<b>/g; s/\e\\[0m/<\\/b>/g'
} >"$work/finding.html"
screenshot finding 640,210 "file://$work/finding.html"

touch "$work/serve.log"
docsbuild serve --port 0 2>"$work/serve.log" &
server=$!
until grep --quiet Watching "$work/serve.log"; do
  kill -0 "$server"
  sleep 0.2
done
screenshot preview 1000,620 "$(sed -n 's/^Serving at //p' "$work/serve.log")install.html"
