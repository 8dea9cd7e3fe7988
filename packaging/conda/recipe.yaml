context:
  version: 0.1.0

package:
  name: trialview
  version: ${{ version }}

source:
  path: ../..

build:
  number: 0
  skip: not linux
  script:
    - cmake --preset release -B build/package $CMAKE_ARGS -DCMAKE_INSTALL_PREFIX=$PREFIX -DTRIALVIEW_TESTS=OFF
    - cmake --build build/package --parallel $CPU_COUNT
    - cmake --install build/package --strip

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - cmake
    - ninja
    - pkg-config
  host:
    - qt6-main
    - qt6-charts
    - libgl-devel
    - libprotobuf
    - libabseil
    - isa-l
    - libhwy
    - simdjson
    - fast_float
    - re2
    - pcre2
    - hdf5
    - yaml-cpp
    - libarchive
    - zlib
    - icu
    - cli11
    - fmt
    - cpp-expected
    - libsqlite
    - libzip
  run:
    - fonts-conda-forge
    - rclone

tests:
  - script:
      - trialview summary $PREFIX/share/trialview/demo --format csv | grep --count Loss
      - trialview export $PREFIX/share/trialview/demo --metric Loss -o loss.pdf

about:
  summary: Viewer for machine-learning training runs
  license: GPL-3.0-or-later
  license_file: LICENSE
