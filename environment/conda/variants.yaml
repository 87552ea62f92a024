# The compilers, and the oldest system that the package runs on.
c_compiler:
  - if: win
    then: vs2022
  - if: osx
    then: clang
  - if: linux
    then: gcc
c_stdlib:
  - if: win
    then: vs
  - if: osx
    then: macosx_deployment_target
  - if: linux
    then: sysroot
c_stdlib_version:
  - if: osx
    then: "11.0"
  - if: linux
    then: "2.17"
