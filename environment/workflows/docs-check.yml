# Copy to .github/workflows/, and replace OWNER with the owner of the docsbuild repository that you use.
name: Docs

on:
  pull_request:

permissions:
  contents: read

concurrency:
  group: docs-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
          # The pull request is checked out as a merge, whose first parent is the base.
          fetch-depth: 2
      - uses: OWNER/docsbuild/environment/action@v0.1.0
        with:
          since: HEAD^
