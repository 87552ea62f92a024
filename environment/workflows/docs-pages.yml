# Copy to .github/workflows/, and replace OWNER with the owner of the docsbuild repository that you use.
# In the repository's settings, set the source of Pages to "GitHub Actions".
name: Publish docs

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

# A deployment that has begun is finished.
concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          # The revision that the pages show is counted from the last tag.
          fetch-depth: 0
          persist-credentials: false
      - uses: OWNER/docsbuild/environment/action@v0.1.0
        with:
          command: build --out _site
          # "true" for an API reference.
          tools: "false"
      - uses: actions/upload-pages-artifact@v4
        with:
          path: _site

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
