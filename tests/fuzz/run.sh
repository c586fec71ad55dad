#!/usr/bin/env bash
# Fuzzes the model reader under AddressSanitizer and UndefinedBehaviorSanitizer for $1 seconds (default 60).
set -euo pipefail
cd "$(dirname "$0")/../.."

mkdir -p build/fuzz/corpus
cp tests/data/*.model build/fuzz/corpus
clang++ -std=c++20 -O1 -g1 -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all -Ilibgeo \
  tests/fuzz/model_fuzzer.cpp libgeo/geo/{learn/{model,model_file},image/filter,scene/band_names,core/{buffer,legend,text}}.cpp \
  -lfmt -lz -licuuc -o build/fuzz/model-fuzzer
build/fuzz/model-fuzzer -seed=1 -max_total_time="${1:-60}" -rss_limit_mb=1024 -verbosity=0 \
  -artifact_prefix=build/fuzz/ build/fuzz/corpus
