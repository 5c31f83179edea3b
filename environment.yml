# What Atoll needs besides a compiler, MPI and CUDA, for clusters where you are not root. Those three are left
# out on purpose: the site's own are the ones that know its network and its drivers. See docs/reference/install.md.
name: atoll
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cmake >=3.23
  - ninja
  - cli11
  - eigen
  - fast_float
  - fmt
  - libboost-headers
  - libutf8proc
  - minizip <2  # later ones bring GNU's iconv.h, which hides the C library's
  - nlohmann_json
  - tomlplusplus
  - zlib
  # For the Python package only.
  - pip
  # For scripts/test.sh only.
  - benchmark
  - gmock
  - gtest
  - pytest
  - rapidcheck
