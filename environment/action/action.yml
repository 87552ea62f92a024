name: docsbuild
description: Installs docsbuild and runs it; by default, fails on an unindexed page or a broken link.

inputs:
  command:
    description: The command and its options, separated by spaces. Empty to install only.
    default: check
  directory:
    description: The folder with the root page, if docsbuild does not find it by itself.
    default: ""
  since:
    description: For `check`, a commit or a branch. Only findings that are new since then count. Needs the history.
    default: ""
  tools:
    description: Whether to install Doxygen, Graphviz and Typst too, from conda-forge.
    default: "false"

runs:
  using: composite
  steps:
    - name: Install docsbuild
      shell: bash
      env:
        REPOSITORY: ${{ github.action_repository }}
        REF: ${{ github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/install.sh"
    - name: Install micromamba, if the runner has no conda
      if: inputs.tools == 'true'
      shell: bash
      env:
        RELEASE_URL: https://github.com/mamba-org/micromamba-releases/releases/latest/download
      run: command -v micromamba || command -v mamba || command -v conda || bash "$GITHUB_ACTION_PATH/install-micromamba.sh"
    - name: Install Doxygen, Graphviz and Typst
      if: inputs.tools == 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/../install-tools.sh" "$RUNNER_TEMP/docsbuild-tools" >> "$GITHUB_PATH"
    # Inputs go through the environment, so that the shell never reads them as code.
    - name: Run docsbuild
      if: inputs.command != ''
      shell: bash
      env:
        COMMAND: ${{ inputs.command }}
        SINCE: ${{ inputs.since }}
        DIRECTORY: ${{ inputs.directory }}
        # On Windows, bash would otherwise rewrite an argument that looks like a path, such as html.base-url=/docs/.
        MSYS2_ARG_CONV_EXCL: "*"
      run: |
        read -r -a words <<< "${COMMAND//$'\n'/ }"
        docsbuild "${words[@]}" ${SINCE:+"--since=$SINCE"} ${DIRECTORY:+-- "$DIRECTORY"}
