# All always run: deleting a page or an image breaks the docs too, and passes no file to a hook.
- id: docsbuild-check
  name: docsbuild check
  description: Fails on an unindexed page or a broken link. Downloads the release's binary on first use.
  entry: environment/pre-commit-hook.sh check
  language: script
  pass_filenames: false
  always_run: true

- id: docsbuild-check-system
  name: docsbuild check
  description: The same, with the docsbuild that is on PATH.
  entry: docsbuild check
  language: system
  pass_filenames: false
  always_run: true

- id: docsbuild-check-new
  name: docsbuild check --since HEAD
  description: Fails only on what the commit brings in. Downloads the release's binary on first use.
  entry: environment/pre-commit-hook.sh check --since HEAD
  language: script
  pass_filenames: false
  always_run: true

- id: docsbuild-check-new-system
  name: docsbuild check --since HEAD
  description: The same, with the docsbuild that is on PATH.
  entry: docsbuild check --since HEAD
  language: system
  pass_filenames: false
  always_run: true
