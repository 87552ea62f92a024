# From the top of the repository:
#   rattler-build build --recipe environment/conda --output-dir target/conda
package:
  name: docsbuild
  version: 0.1.0

source:
  path: ../..

build:
  script:
    - if: unix
      then: cargo install --locked --no-track --path . --root "$PREFIX"
      else: cargo install --locked --no-track --path . --root "%LIBRARY_PREFIX%"

# Doxygen, Graphviz and Typst are optional, so the package does not depend on them.
requirements:
  build:
    - ${{ compiler("rust") }} >=1.95
    - ${{ compiler("c") }}
    - ${{ stdlib("c") }}
    # rattler-build sets the search path for libraries with it.
    - if: linux
      then: patchelf

tests:
  - script:
      - docsbuild init
      - docsbuild build --strict

about:
  summary: Builds, checks and previews Markdown and reStructuredText documentation for C and C++ SDKs
  license: MIT
  license_file: LICENSE
