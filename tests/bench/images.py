"""Filters, zoom and match."""

import shutil

import numpy as np
from harness import gpu_seconds, has, pixels_of, run, seconds
from scipy import ndimage


def band(bench, side, dtype=np.uint8):
    corner = pixels_of(bench.mosaic("landsat", 2048, 2048))[:, 0].reshape(2048, 2048).astype(dtype)
    return np.ascontiguousarray(np.tile(corner * dtype(1 if dtype == np.uint8 else 200), (4, 4))[:side, :side])


def filters(bench):
    """8192² pixels; the CPU on one thread."""

    def compared(name, peer, pixels, taken):
        ours, theirs = found[name]["Mpixel"], pixels / taken / 1e6
        return name, f"{ours:.0f} Mpixel/s; {peer} {theirs:.4g}; {ours / theirs:.1f} times"

    found = bench.kernels(
        "^filter/(median-[357]/|median-11|sobel|roberts).*/gpu|median-[357]/.*(Byte|16)/cpu", "--threads", 1
    )
    if bench.has_gpu and has("cupy"):
        import cupy
        from cupyx.scipy.ndimage import median_filter

        image = cupy.asarray(band(bench, 8192))
        for size in (3, 5, 7, 11):
            yield compared(
                f"filter/median-{size}/Byte/gpu",
                "CuPy",
                image.size,
                gpu_seconds(lambda n=size: median_filter(image, n, mode="nearest")),
            )
    for name, row in found.items():
        if "of_copy" in row and "median" not in name:
            yield name, f"{row['Mpixel']:.0f} Mpixel/s; {row['of_copy']:.0%} of a copy's rate"
    for kind, dtype in {"Byte": np.uint8, "UInt16": np.uint16}.items() if has("cv2") else ():
        import cv2

        cv2.setNumThreads(1)
        values = band(bench, 8192, dtype)
        result = values.copy()
        for size in (3, 5):
            yield compared(
                f"filter/median-{size}/{kind}/cpu",
                "OpenCV",
                values.size,
                seconds(lambda n=size, v=values, r=result: cv2.medianBlur(v, n, r)),
            )
    part = band(bench, 1024, np.uint16)
    yield compared(
        "filter/median-7/UInt16/cpu",
        "SciPy",
        part.size,
        seconds(lambda: ndimage.median_filter(part, 7, mode="nearest"), 1),
    )


def filter_files(bench):
    if not shutil.which("gdal_translate"):
        return
    scene, output = bench.mosaic("landsat", 4000, 3000), bench.folder / "filtered.tif"
    creation = ["TILED=YES", "COMPRESS=DEFLATE", "ZLEVEL=1", "INTERLEAVE=BAND", f"NUM_THREADS={bench.threads}"]
    gdal = [
        "gdal_translate",
        "-q",
        "--config",
        "GDAL_NUM_THREADS",
        bench.threads,
        *(word for option in creation for word in ("-co", option)),
        scene,
        output,
    ]
    for words, theirs in {
        ("filter", "median"): [],
        ("filter", "median", "--size", "5"): [],
        ("zoom",): ["-r", "cubic", "-outsize", "200%", "200%"],
    }.items():
        ours, peer = (
            run("landsift", *words, scene, "-o", output, "--overwrite", "-q", repeats=3),
            run(*gdal, *theirs, repeats=1 if theirs else 3),
        )
        yield (
            f"{' '.join(words)}, 4000 × 3000 × 7",
            f"{ours}; gdal_translate {peer}; {ours.seconds / peer.seconds:.2f} of its time",
        )


def match(bench):
    """A template of 32 pixels at 36 angles."""
    found = bench.kernels("^match/(357.*|4096.*gpu|1024.*cpu)")
    for name, row in found.items():
        yield name, f"{row['real_time']:.3g} ms"
    if has("cv2"):
        import cv2

        cv2.setNumThreads(bench.threads)
        image = band(bench, 1024)
        disc = (np.hypot(*(np.mgrid[:32, :32] - 15.5)) <= 16).astype(np.uint8)
        taken = 1e3 * seconds(
            lambda: [cv2.matchTemplate(image, image[:32, :32], cv2.TM_SQDIFF, mask=disc) for _ in range(36)], 1
        )
        yield (
            "OpenCV, 36 masked calls, 1024²",
            f"{taken:.0f} ms, {taken / found['match/1024x1024/sad/Byte/cpu']['real_time']:.1f} times as long",
        )
