# shellcheck shell=bash
# Sourced by the other scripts: finds what a build needs, installs what is missing where it may, and builds.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=${ATOLL_BUILD_DIR:-$root/build}
# Empty for a build that serves any machine; otherwise what gpus_here printed. The mark stands beside a program
# that may have been built for one machine only.
local_gpus=
local_mark=.this-machine-only

say() { printf 'atoll: %s\n' "$*" >&2; }

has_command() { command -v "$1" >/dev/null; }

# Looks where modules, conda and the system put headers.
has_header() {
  local folders folder
  IFS=: read -ra folders <<<"${CMAKE_PREFIX_PATH:-}:${CONDA_PREFIX:-}:${CPATH:-}:/usr/local:/usr"
  for folder in "${folders[@]}"; do
    [[ -n $folder && (-e $folder/include/$1 || -e $folder/$1) ]] && return
  done
  return 1
}

# Prints a Python that has pytest.
test_python() {
  local python
  for python in python3 /usr/bin/python3; do
    "$python" -c 'import pytest' 2>/dev/null && echo "$python" && return
  done
  return 1
}

# These print Debian package names.
missing_for_build() {
  has_command cmake || echo cmake
  has_command "${CXX:-c++}" || echo g++
  has_command ninja || has_command make || echo ninja-build
  has_command mpicxx || has_command mpicc || echo libopenmpi-dev
  missing_libraries
}

missing_libraries() {
  has_header boost/spirit/home/x3.hpp || echo libboost-dev
  has_header CLI/CLI.hpp || echo libcli11-dev
  has_header eigen3/Eigen/Core || echo libeigen3-dev
  has_header fast_float/fast_float.h || echo libfast-float-dev
  has_header fmt/core.h || echo libfmt-dev
  has_header minizip/unzip.h || echo libminizip-dev
  has_header nlohmann/json.hpp || echo nlohmann-json3-dev
  has_header toml++/toml.h || echo libtomlplusplus-dev
  has_header utf8proc.h || echo libutf8proc-dev
  has_header zlib.h || echo zlib1g-dev
}

# missing_for_python INTERPRETER
missing_for_python() {
  "$1" -c 'import ensurepip' 2>/dev/null || echo python3-venv
  [[ -e $("$1" -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h ]] || echo python3-dev
}

missing_for_benchmarks() {
  has_command mpirun || echo openmpi-bin
  has_header benchmark/benchmark.h || echo libbenchmark-dev
}

missing_for_tests() {
  missing_for_benchmarks
  has_header gmock/gmock.h || echo libgmock-dev
  has_header rapidcheck.h || echo librapidcheck-dev
  test_python >/dev/null || echo python3-pytest
}

# Never tries sudo for an ordinary user: clusters report that to their administrators.
may_install() {
  has_command apt-get || return
  ((EUID == 0)) || { has_command sudo && id -Gn | grep -qwE 'sudo|admin|wheel'; }
}

# provide PACKAGE...: installs them, or says how to get them and exits.
provide() {
  (($# > 0)) || return 0
  if may_install; then
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
    say "installing $*"
    # One unreachable source fails the update, though the others may have all that is needed.
    "${as_root[@]}" apt-get update -qq >&2 || true
    "${as_root[@]}" apt-get install -qq --no-install-recommends -o DPkg::Lock::Timeout=120 "$@" >&2 && return
  fi
  if [[ $* == libopenmpi-dev ]]; then
    say "warning: there is no MPI, so Atoll will run as one process only; for more, load the site's and build again"
    return
  fi
  cat >&2 <<END
atoll: error: these are missing (by their Debian names): $*
  On a cluster, load the site's compiler, MPI and CUDA (see \`module avail\`), and get the rest without root:
    conda env create -f "$root/environment.yml" && conda activate atoll
  As an administrator of Debian or Ubuntu:
    apt-get install $*
END
  exit 2
}

find_cuda() {
  local home
  for home in "${CUDA_HOME:-}" "${CUDA_PATH:-}" /usr/local/cuda; do
    if ! has_command nvcc && [[ -n $home && -x $home/bin/nvcc ]]; then PATH=$PATH:$home/bin; fi
  done
  if ! has_command "${CUDACXX:-nvcc}" && has_command nvidia-smi; then
    say "warning: this machine has a GPU but no nvcc; load or install the CUDA Toolkit, then build again"
  fi
}

# Prints the compute capabilities of this machine's GPUs, as in "80;90", or "none".
gpus_here() {
  local found
  if ! nvidia-smi -L >/dev/null 2>&1; then
    echo none
  elif found=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader) && [[ $found =~ ^[0-9.[:space:]]+$ ]]; then
    sort -u <<<"${found//./}" | paste -sd ';'
  fi
}

# configure [CMAKE_OPTION...]: does nothing when the build is configured and there is nothing new to tell it.
configure() {
  find_cuda
  local options=("$@") cache=$build/CMakeCache.txt
  if [[ ! -e $cache ]]; then
    if has_command ninja; then options+=(-G Ninja); fi
    # Only an environment made for Atoll; another could shadow the system's libraries with some of its own.
    if [[ -n ${CONDA_PREFIX:-} && -e $CONDA_PREFIX/include/toml++ ]]; then
      options=(-DCMAKE_PREFIX_PATH="$CONDA_PREFIX" "${options[@]}")
    fi
  else
    # CMake does not look again for a compiler that it once missed.
    if has_command nvcc && grep -q '^CMAKE_CUDA_COMPILER:.*NOTFOUND' "$cache"; then options+=(-UCMAKE_CUDA_COMPILER); fi
    if has_command mpicxx && grep -q '^MPI_CXX_COMPILER:.*NOTFOUND' "$cache"; then options+=('-UMPI_*'); fi
    if ((${#options[@]} == 0)) && [[ -e $build/build.ninja || -e $build/Makefile ]] &&
      grep -qxF "ATOLL_LOCAL_GPUS:STRING=$local_gpus" "$cache"; then
      return
    fi
  fi
  cmake -S "$root" -B "$build" -DATOLL_LOCAL_GPUS="$local_gpus" "${options[@]}" >&2
}

# compile TARGET...: at most eight jobs by default, since login nodes are shared.
compile() {
  local cores
  cores=$(nproc)
  cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$((cores < 8 ? cores : 8))}" \
    --target "$@" >&2
  [[ -n $local_gpus ]] || rm -f "$build/$local_mark"
}
