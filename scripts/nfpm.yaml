name: ferry
version: ${VERSION}
arch: amd64
section: devel
license: MIT
maintainer: The Ferry authors
description: Fortran compiler for OpenACC and OpenMP offload
depends:
  - clang-22 | clang-21 | clang-20 | clang-19
  - lld-22 | lld-21 | lld-20 | lld-19
  - libomp-22-dev | libomp-21-dev | libomp-20-dev | libomp-19-dev
  - libc6-dev
  - binutils
contents:
  - {type: tree, src: bin, dst: /usr/bin}
  - {type: tree, src: lib, dst: /usr/lib}
  - {type: tree, src: share, dst: /usr/share}
  # A program that a C compiler linked has no run path to the runtime.
  - {type: symlink, src: ../ferry/libferry.so, dst: /usr/lib/x86_64-linux-gnu/libferry.so}
