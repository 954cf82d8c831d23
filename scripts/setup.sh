# shellcheck shell=bash
# Shared by the scripts that build. Installing and building print to stderr, which leaves stdout to
# the program.

root=$(dirname "$(dirname "$(realpath "${BASH_SOURCE[0]}")")")
build_dir=$root/build

build_packages=(
  g++ cmake ninja-build pkg-config
  libcli11-dev libeigen3-dev libfmt-dev nlohmann-json3-dev rapidjson-dev libgtest-dev
  libexif-dev libjpeg-dev libpng-dev libstb-dev libtinyexr-dev libzstd-dev zlib1g-dev
  libglew-dev libglfw3-dev libimgui-dev libx11-dev libfontconfig-dev fonts-dejavu-core
  libmeshoptimizer-dev libtinygltf-dev libsqlite3-dev libminizip-dev libpugixml-dev
  libheif-dev liblcms2-dev libopenexr-dev libraw-dev libtiff-dev libutf8proc-dev libwebp-dev
  libmicrohttpd-dev libdlpack-dev
)

say() { echo "$*" >&2; }

is_installed() { dpkg-query --show -f '${db:Status-Status}\n' "$1" 2>&1 | grep -qx installed; }

# apt_install ARGUMENT...
apt_install() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get --quiet --yes -o DPkg::Lock::Timeout=120)
  ((EUID == 0)) || apt=(sudo "${apt[@]}")
  # One unreachable source fails the update, though the others may have all that we need.
  "${apt[@]}" update >&2 </dev/null || true
  if ! "${apt[@]}" install --no-install-recommends "$@" >&2 </dev/null; then
    say "Installing failed; as root, run: apt-get install $*"
    exit 1
  fi
}

# install_missing PACKAGE...
install_missing() {
  if ! command -v apt-get >/dev/null; then
    say "This is not Debian or Ubuntu, so install the equivalents of these yourself: $*"
    return
  fi
  local package missing=()
  for package; do is_installed "$package" || missing+=("$package"); done
  if ((${#missing[@]} > 0)); then
    say "Installing ${missing[*]}"
    apt_install "${missing[@]}"
  fi
}

install_for_build() {
  install_missing "${build_packages[@]}"
  # Slim container images tell dpkg to skip /usr/share/doc, where the backends' sources lie.
  local docs=/usr/share/doc/libimgui-dev
  if is_installed libimgui-dev && [[ ! -e $docs/examples/backends/imgui_impl_glfw.cpp ]]; then
    say "Reinstalling libimgui-dev with the sources of its backends"
    apt_install --reinstall -o "DPkg::Options::=--path-include=$docs/*" libimgui-dev
  fi
}

install_for_tests() {
  # The window is tested on a virtual display, with Mesa's software OpenGL.
  install_missing xvfb xauth xdotool libgl1-mesa-dri libglx-mesa0
  # Video and plain photos are tested with the real programs.
  install_missing ffmpeg colmap
  # The web pages are tested in a browser. Ubuntu has it only as a snap, and skips those tests.
  install_missing python3-numpy python3-pil
  if grep -qsx ID=debian /etc/os-release; then install_missing chromium; fi
  # The Python module is built for the system's Python. Its example for clusters uses Dask.
  install_missing python3-dev pybind11-dev python3-pytest python3-distributed mypy
}

# Prints the first nvcc that compiles C++20, which came with CUDA 12.
find_nvcc() {
  local nvcc
  for nvcc in "${CUDACXX:-}" nvcc /usr/local/cuda/bin/nvcc; do
    if [[ $("$nvcc" --version 2>&1) =~ release\ ([0-9]+) ]] && ((BASH_REMATCH[1] >= 12)); then
      command -v "$nvcc"
      return
    fi
  done
}

has_nvidia_gpu() {
  [[ -e /dev/nvidiactl ]] || grep -qsx 0x10de /sys/bus/pci/devices/*/vendor ||
    [[ -e /usr/lib/wsl/lib/nvidia-smi ]]
}

# configure [CMAKE_OPTION...]: an existing build folder keeps its generator, compilers and options.
configure() {
  local cache=$build_dir/CMakeCache.txt options=() nvcc
  # Compiling a folder's files together reads library headers once, which halves a first build.
  [[ -e $cache ]] || options+=(-G Ninja -DCMAKE_UNITY_BUILD=ON)
  if ! grep -qs '^CMAKE_CUDA_COMPILER:[A-Z]*=/' "$cache"; then
    nvcc=$(find_nvcc)
    options+=("-DCMAKE_CUDA_COMPILER=${nvcc:-NOTFOUND}")
    if [[ -z $nvcc ]] && has_nvidia_gpu; then
      say "Building for the CPU only. To use your NVIDIA GPU, install CUDA 12 or later from" \
        "https://developer.nvidia.com/cuda-downloads and run this again."
    fi
  fi
  cmake -S "$root" -B "$build_dir" --no-warn-unused-cli "${options[@]}" "$@" >&2
}

# build TARGET [CMAKE_OPTION...]
build() {
  configure "${@:2}"
  cmake --build "$build_dir" --target "$1" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" >&2
}

# run_tests [CTEST_ARGUMENT...]
run_tests() {
  # With -j, threads that spin while they wait would starve the other tests.
  export OMP_WAIT_POLICY=${OMP_WAIT_POLICY:-passive}
  exec ctest --test-dir "$build_dir" --output-on-failure --no-tests=error "$@"
}

# build_sanitized FOLDER TARGET [CMAKE_OPTION...]: builds the CPU code with Clang's sanitizers, and
# makes FOLDER the build folder.
build_sanitized() {
  build_dir=$root/$1
  install_for_build
  install_missing clang libclang-rt-dev libomp-dev llvm
  build "$2" -DCMAKE_CXX_COMPILER=clang++ -DHASHLIGHT_CUDA=OFF "${@:3}"
}
