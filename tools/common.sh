# shellcheck shell=bash
# What the scripts in this folder share. Sourcing it moves to the top of the checkout.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

build_packages=(
  g++ cmake ninja-build ccache pkg-config
  libsystemc-dev libboost-context-dev libboost-program-options-dev libfmt-dev
  libtomlplusplus-dev nlohmann-json3-dev libfast-float-dev libpugixml-dev zlib1g-dev robin-map-dev
  libcminpack-dev libicu-dev libjs-chart.js
  gcc-riscv64-linux-gnu libc6-dev-riscv64-cross
)

# Without this, ccache skips every file that uses a precompiled header.
export CCACHE_SLOPPINESS=pch_defines,time_macros

# Installs what is missing of the build's packages and of those named.
install_packages() {
  local wanted=("${build_packages[@]}" "$@") missing=() as_root=() package
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu, so install the equivalents yourself: ${wanted[*]}" >&2
    return
  fi
  for package in "${wanted[@]}"; do
    # A package may also be installed as one that provides it.
    if ! dpkg-query --show --showformat '${db:Status-Status}, ${Package}, ${Provides},\n' |
      grep '^installed,' | grep -F -e ", $package," -e ", $package (" >/dev/null; then
      missing+=("$package")
    fi
  done
  ((${#missing[@]} > 0)) || return 0

  echo "Installing missing packages: ${missing[*]}"
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "There is no sudo here. As root, run: apt-get install ${missing[*]}" >&2
      exit 1
    fi
    as_root=(sudo)
  fi
  # One unreachable source fails the update, though it may not be one that is needed.
  "${as_root[@]}" apt-get update -qq || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >/dev/null
}

# install_libraries FOLDER: those that tools/benchmark holds the workloads against.
install_libraries() {
  [[ -x $1/libraries/bin/duckdb ]] && compgen -G "$1/libraries/lib/*/site-packages/faiss" >/dev/null &&
    return
  echo "Installing NumPy, SciPy, FFTW, Faiss and DuckDB in $1/libraries"
  install_packages python3-venv
  python3 -m venv "$1/libraries" &&
    "$1/libraries/bin/pip" install --quiet --disable-pip-version-check numpy==2.4.6 \
      scipy==1.17.1 pyFFTW==0.15.1 duckdb==2.0.1 duckdb-cli==2.0.1 tpchgen-cli==4.0.0 faiss-cpu==1.16.1
}

# install_python: the package, as it is in tools/python, with what checks and tests it.
python=build/python
install_python() {
  [[ $python/installed -nt tools/python/pyproject.toml ]] && return
  echo "Installing the Python package and its test tools in $python"
  install_packages python3-venv
  python3 -m venv "$python"
  "$python/bin/pip" install --quiet --disable-pip-version-check --no-compile --editable tools/python \
    optuna==5.1.0 pandas==3.1.2 pandas-stubs==3.1.2.261202 numpy==2.4.6 scipy==1.17.1 \
    ruff==0.17.8 mypy==2.5.0 pytest==9.2.0 hatchling==1.33.0 nbclient==0.11.0 ipykernel==7.4.0
  touch "$python/installed"
}

# configure FOLDER [CMAKE OPTION]...
configure() {
  local folder=$1 first_time=()
  shift
  # A folder that was configured by hand keeps its generator.
  if [[ ! -f $folder/CMakeCache.txt ]]; then
    if command -v ninja >/dev/null; then first_time+=(-G Ninja); fi
    if command -v ccache >/dev/null; then first_time+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache); fi
  fi
  cmake -S . -B "$folder" --log-level=WARNING "${first_time[@]}" "$@"
}

# build TARGET
build() {
  cmake --build build --parallel "$(nproc)" --target "$1"
}
