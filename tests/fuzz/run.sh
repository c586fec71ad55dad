#!/usr/bin/env bash
# Fuzzes the model reader, and then the parsers of names and dates, under AddressSanitizer and
# UndefinedBehaviorSanitizer for $1 seconds each (default 60).
set -euo pipefail
cd "$(dirname "$0")/../.."

mkdir -p build/fuzz/corpus
cp tests/data/*.model build/fuzz/corpus
# The reader and the checks of the methods are instrumented; the rest comes from the dev build, whose own
# copies of those give way.
clang++ -std=c++20 -O1 -g1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -Ilibgeo \
  tests/fuzz/model_fuzzer.cpp libgeo/geo/core/buffer.cpp \
  libgeo/geo/learn/{model,file/model_file,file/model_header,file/header_upgrades,methods/common/cost_method,joined_methods,methods/common/trees}.cpp \
  libgeo/geo/learn/methods/{knn/knn,mlp/mlp,boosting/boosting,boosting/bins,svm/svm,svm/machine}.cpp \
  build/dev/libgeo/libgeo_{learn,samples,search,features,image,catalogue,maps,pipeline,core,platform}.a -lfmt -lhwy -licuuc -lmuparser -ltbb -lz \
  -Wl,--allow-multiple-definition -o build/fuzz/model-fuzzer
build/fuzz/model-fuzzer -seed=1 -max_total_time="${1:-60}" -rss_limit_mb=1024 -verbosity=0 -print_funcs=0 \
  -artifact_prefix=build/fuzz/ build/fuzz/corpus

mkdir -p build/fuzz/names
split --lines=2 tests/fuzz/names.txt build/fuzz/names/seed-
printf '#include "geo/catalogue/%s.cpp"\n' band_catalogue band_names file_groups layer_name moment product |
  clang++ -std=c++20 -O1 -g1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -Ilibgeo \
    -x c++ - -x none tests/fuzz/name_fuzzer.cpp build/dev/libgeo/libgeo_{catalogue,core,platform}.a -lfmt -lhwy -licuuc -ltbb -lz \
    -Wl,--allow-multiple-definition -o build/fuzz/name-fuzzer
build/fuzz/name-fuzzer -seed=1 -max_total_time="${1:-60}" -max_len=2000 -rss_limit_mb=1024 -verbosity=0 -print_funcs=0 \
  -artifact_prefix=build/fuzz/ build/fuzz/names
