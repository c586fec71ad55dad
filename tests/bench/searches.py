"""The search alone."""

import json

from harness import PLAIN, gpu_seconds, has, listed, pixels_of, run
from peers import flat_rates, tree_rates

TEXTBOOK_KERNEL = """
extern "C" __global__ void nearest(const float* pixels, const float* samples, int count, int* found) {
  extern __shared__ float batch[];
  const int own = min(blockIdx.x * blockDim.x + threadIdx.x, count - 1);
  float pixel[BANDS], sums[5] = {1e30f, 1e30f, 1e30f, 1e30f, 1e30f};
  int best[5] = {};
  for (int b = 0; b < BANDS; ++b) pixel[b] = pixels[own * BANDS + b];
  for (int first = 0; first < count; first += blockDim.x) {
    const int size = min(blockDim.x, count - first);
    __syncthreads();
    for (int i = threadIdx.x; i < size * BANDS; i += blockDim.x) batch[i] = samples[first * BANDS + i];
    __syncthreads();
    for (int s = 0; s < size; ++s) {
      float sum = 0;
      for (int b = 0; b < BANDS; ++b) sum += (pixel[b] - batch[s * BANDS + b]) * (pixel[b] - batch[s * BANDS + b]);
      if (sum >= sums[4]) continue;
      int index = first + s;
      for (int i = 0; i < 5; ++i) {
        if (sum >= sums[i]) continue;
        const float held = sums[i]; sums[i] = sum; sum = held;
        const int other = best[i]; best[i] = index; index = other;
      }
    }
  }
  for (int i = 0; i < 5; ++i) found[own * 5 + i] = best[i];
}"""


def search(bench):
    found = bench.kernels("(plain|default)/(.pu-packets|.pu-brute|nanoflann)", "--benchmark_min_time=1")
    pixels = pixels_of(bench.mosaic("landsat", 2000, 2000))
    for count in (249_000, 10_000):
        for recipe in ("plain", "default"):
            rates = {name.split("/")[3]: row["Mpixel"] for name, row in found.items() if f"/{count}/{recipe}/" in name}
            baseline = max(rates.pop(name) for name in list(rates) if "nanoflann" in name)
            rates = {f"landsift {name[:3].upper()} {name[4:]}": rate for name, rate in rates.items()} | {
                "nanoflann": baseline
            }
            if recipe == "plain":
                problem = bench, bench.samples(count)[0], pixels[pixels.all(1)], 5
                rates |= dict(tree_rates(*problem)) | dict(flat_rates(*problem))
            if (count, recipe) == (249_000, "plain"):
                bench.charted |= rates
            yield f"{count} samples, {recipe}, Mpixel/s", listed(rates)
            yield "CPU packets over nanoflann", f"{rates['landsift CPU packets'] / baseline:.1f} times"


def patch(bench):
    """The classic comparison. The CPU's times are scaled up from a share of the pixels."""
    for side in (100, 300, 500):
        count, words = side * side, ["--workload", f"patch{side}", "--threads", 1, "--benchmark_min_time=0.1"]
        found = bench.kernels("plain/(gpu-brute|.pu-packets|nanoflann-24)", *words)
        found |= bench.kernels("plain/cpu-brute", *words, "--simd", bench.machine["instruction_sets"][-1])
        yield (
            f"{side}², ms",
            "; ".join(f"{name.split('/')[3]} {count / row['Mpixel'] / 1e3:.4g}" for name, row in found.items()),
        )
        if bench.has_gpu and has("cupy"):
            import cupy

            values = cupy.asarray(pixels_of(bench.mosaic("landsat", 2000, 2000))[: 2 * count], cupy.float32)
            kernel = cupy.RawKernel(TEXTBOOK_KERNEL.replace("BANDS", str(values.shape[1])), "nearest")
            call = (values[:count], values[count:], count, cupy.empty((count, 5), cupy.int32))
            times = {
                block: gpu_seconds(
                    lambda n=block, k=kernel, c=call: k((-(-c[2] // n),), (n,), c, shared_mem=4 * n * c[0].shape[1])
                )
                for block in (32, 64, 128, 256, 512, 1024)
            }
            yield (
                f"{side}², textbook GPU kernel by threads a block, ms",
                "; ".join(f"{n}: {1e3 * t:.3g}" for n, t in times.items()),
            )


def hyperspectral(bench):
    if not bench.args.hyperspectral:
        return
    size = ["--width", 725, "--height", 725, "--samples", 10_000]
    rates = {
        name.split("/")[3]: row["Mpixel"]
        for name, row in bench.kernels("plain/.pu-", *size, source="hyperspectral").items()
    }
    pixels = pixels_of(bench.mosaic("hyperspectral", 725, 725))
    rates |= flat_rates(bench, bench.samples(10_000, "hyperspectral")[0], pixels, 5)
    yield f"{pixels.shape[1]} bands, Mpixel/s", listed(rates)


def scaling(bench):
    scene = bench.mosaic("landsat", 8000, 2000)
    counts = sorted({1, max(1, bench.threads // 2), bench.threads})
    times = {count: bench.classify(scene, *PLAIN, "--device", "cpu", "--threads", count).seconds for count in counts}
    for count, taken in times.items():
        yield f"8000 × 2000, plain, {count} threads", f"{taken:.2f} s, {times[1] / taken / count:.0%} efficient"


def auto(bench):
    """The automatic choices against the explicit ones; brute force only where it has a chance."""
    cases = [
        ("landsat", side, count, k, [])
        for side, count, k in [
            (100, 100, 1),
            (100, 249_000, 15),
            (700, 249_000, 15),
            (700, 10_000, 255),
            (2000, 100, 1),
            (2000, 300, 15),
            (2000, 10_000, 5),
            (2000, 249_000, 1),
        ]
    ]
    cases += [("landsat", 2000, 10_000, 15, ["--bands", "2,3,4"]), ("landsat", 700, 50_000, 15, ["--context", "5,15"])]
    cases += [("hyperspectral", side, 10_000, 15, []) for side in (145, 290) if bench.args.hyperspectral]
    for source, side, count, k, extra in [*cases, ("two million", 700, 2_000_000, 15, [])]:
        if source == "two million":
            labels = bench.folder / "clusters.tif"
            bench.sources[source] = (bench.mosaic("landsat", 2000, 2000), labels)
            run("landsift", "cluster", bench.sources[source][0], "--classes", 7, "-o", labels, "--overwrite")
        scene = bench.mosaic(source if source == "hyperspectral" else "landsat", side, side)
        kinds = ["packets", "brute"] if count <= 300 or source == "hyperspectral" else ["packets"]
        kinds += ["screened"] if source == "hyperspectral" or "--context" in extra else []
        runs = {
            choice: bench.classify(
                scene,
                "-k",
                k,
                *extra,
                "--device",
                choice[0],
                "--search",
                choice[1],
                source=source,
                samples=count,
                repeats=3 if count < 20_000 else 1,
            )
            for choice in [("auto", "auto"), *((device, kind) for device in bench.devices for kind in kinds)]
        }
        chosen = runs.pop(("auto", "auto"))
        summary = json.loads(chosen.output)
        others = "; ".join(f"{' '.join(choice)} {taken}" for choice, taken in runs.items())
        ratio = chosen.seconds / min(runs.values()).seconds
        yield (
            f"{source} {side}², {count} samples, k {k} {' '.join(extra)}",
            f"{ratio:.2f} of the best: {summary['device']} {summary['search']} {chosen} ({others})",
        )
