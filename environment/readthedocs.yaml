# Copy this to .readthedocs.yaml, and name docsbuild's wheel in docs/requirements.txt.
version: 2

build:
  os: ubuntu-24.04
  tools:
    python: "3.12"
  apt_packages: [doxygen, graphviz]
  jobs:
    create_environment:
      - python3 -m venv "$READTHEDOCS_VIRTUALENV_PATH"
    install:
      - $READTHEDOCS_VIRTUALENV_PATH/bin/pip install --requirement docs/requirements.txt
    build:
      html:
        - $READTHEDOCS_VIRTUALENV_PATH/bin/docsbuild build --fetch --out "$READTHEDOCS_OUTPUT/html" --set "version=$READTHEDOCS_VERSION_NAME" --set "html.base-url=$READTHEDOCS_CANONICAL_URL"
