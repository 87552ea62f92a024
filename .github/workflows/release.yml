name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-musl }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - if: runner.os == 'Linux'
        run: |
          sudo apt-get update && sudo apt-get install --yes musl-tools
          echo CC=musl-gcc >> "$GITHUB_ENV"
      - run: rustup default 1.95 && rustup target add "$TARGET"
      # The Linux binary is static, so one wheel serves musl and every glibc.
      - if: runner.os == 'Linux'
        run: pipx run maturin build --release --locked --target "$TARGET" --out . --compatibility manylinux2014 musllinux_1_2
      - if: runner.os != 'Linux'
        run: pipx run maturin build --release --locked --target "$TARGET" --out .
      # The archive gets the binary that the wheel has, so that it is compiled once.
      - run: mkdir staged && cp LICENSE "target/$TARGET/release/$PROGRAM" staged
        env:
          PROGRAM: ${{ runner.os == 'Windows' && 'docsbuild.exe' || 'docsbuild' }}
      - name: Check that the binary runs, and that the tag is its version
        run: test "$(staged/docsbuild --version)" = "docsbuild ${GITHUB_REF_NAME#v}"
      # environment/install-docsbuild.sh downloads it by this name.
      - run: tar -czf "docsbuild-$RUNNER_OS-$RUNNER_ARCH.tar.gz" -C staged .
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: |
            docsbuild-*.tar.gz
            docsbuild-*.whl

  release:
    needs: [test, build]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - run: sha256sum docsbuild-* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes docsbuild-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
