# Copy to .github/workflows/, and replace OWNER with the owner of the docsbuild repository that you use.
# In the repository's settings, set the source of Pages to "GitHub Actions", and let the
# environment "github-pages" deploy from the tags. Name the versions under [versions] in docsbuild.toml;
# for a site of one version, leave out --versions.
name: Publish docs

on:
  push:
    branches: [main]
    tags: ["v*"]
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
          # The theme and the settings are today's, also when an older release gets a patch.
          ref: main
          # Brings every tag.
          fetch-depth: 0
          persist-credentials: false
      # A version whose inputs are as they were is not built again.
      - uses: actions/cache@v4
        with:
          path: _site
          key: docs-versions-${{ github.run_id }}
          restore-keys: docs-versions-
      - uses: OWNER/docsbuild/environment/action@v0.1.0
        with:
          command: publish --into _site --versions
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
