# rattler-build build --recipe tools/conda -c conda-forge
# It builds the files that git does not ignore. variants.yaml chooses the compilers, Python, and CUDA or none.

context:
  version: 0.1.0
  has_cuda: ${{ cuda_compiler_version != "None" }}

package:
  name: landsift
  version: ${{ version }}

source:
  path: ../..

build:
  number: 0
  string: ${{ "cuda" if has_cuda else "cpu" }}_py${{ python | version_to_buildstring }}h${{ hash }}_0
  skip: not linux
  script:
    - unset CUDAARCHS  # conda's compiler sets a list of its own
    - export CMAKE_GENERATOR=Ninja
    - export CMAKE_ARGS="$CMAKE_ARGS -DLANDSIFT_CUDA=${{ 'ON' if has_cuda else 'OFF' }}"
    - $PYTHON -m pip install . --no-deps --no-build-isolation
    # The same build also gives the man page, the QGIS plugin and the C++ libraries. The program itself replaces
    # pip's launcher and pip's copy of it.
    - cmake --build build/wheel
    - cmake --install build/wheel --prefix $PREFIX --strip
    - ln -sfr $PREFIX/bin/landsift $SP_DIR/landsift/bin/landsift

requirements:
  build:
    - ${{ compiler("c") }}
    - ${{ compiler("cxx") }}
    - ${{ stdlib("c") }}
    - if: has_cuda
      then: ${{ compiler("cuda") }}
    - cmake
    - ninja
    - pkg-config
  host:
    - python
    - pip
    - scikit-build-core
    - pybind11
    - cairo
    - eigen
    - fmt
    - icu
    - libboost-devel
    - libdeflate
    - libgdal-core
    - libhwy
    - libtiff
    - muparser
    - nanoflann
    - nlohmann_json
    - proj
    - tbb-devel
    - zlib
    - sqlite >=3.40  # PROJ takes any, and an old one overwrites the library that GDAL needs
    # Cairo's pkg-config file names these.
    - expat
    - freetype
    - xorg-xorgproto
    - if: has_cuda
      then: cuda-cudart-static
  run:
    - python
    - numpy >=1.21
    - tqdm
    - libgdal-jp2openjpeg  # for Sentinel-2
    - fonts-conda-forge
  run_constraints:
    - sqlite >=3.40
  ignore_run_exports:
    # The CUDA runtime is linked statically, so the package needs only a driver, and runs without one.
    from_package:
      - if: has_cuda
        then: ${{ compiler("cuda") }}

tests:
  - files:
      source: [sample_scenes/scene.tif, sample_scenes/training.tif]
    script:
      - PROJ_NETWORK=OFF landsift classify sample_scenes/scene.tif --labels sample_scenes/training.tif -o map.tif
      - PROJ_NETWORK=OFF python -c "import landsift; assert landsift.info('map.tif')['files']"
      - python -c "import landsift; assert landsift.Classifier().fit([[0], [1]], [5, 7]).predict([[1]]) == [7]"
      - test -f $PREFIX/share/landsift/landsift-qgis.zip

about:
  summary: Land-cover maps and accuracy reports from multiband scenes, on the GPU or the CPU
  license: MIT
  license_file: LICENSE
