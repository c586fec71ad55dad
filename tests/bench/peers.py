"""Other libraries' searches, in million pixels a second, with the index built beforehand."""

import numpy as np
from harness import gpu_seconds, has, seconds
from scipy.spatial import cKDTree

GPU_PAIRS_AT_ONCE = 2**30


def rate(pixels, count, query, clock=seconds, place=np.ascontiguousarray):
    """On about `count` pixels, evenly spread."""
    part = place(pixels[:: max(1, len(pixels) // count)].astype(np.float32))
    return len(part) / clock(lambda: query(part), 2) / 1e6


def scikit_learn(bench, samples, k, **options):
    from sklearn.neighbors import NearestNeighbors

    return NearestNeighbors(n_neighbors=k, n_jobs=bench.threads, **options).fit(samples).kneighbors


def tree_rates(bench, samples, pixels, k):
    """Euclidean kd-trees."""
    tree = cKDTree(samples)
    yield "SciPy cKDTree", rate(pixels, 25_000 * bench.threads, lambda part: tree.query(part, k, workers=bench.threads))
    if has("sklearn"):
        yield "scikit-learn kd-tree", rate(pixels, 10_000 * bench.threads, scikit_learn(bench, samples, k))
    if bench.has_gpu and has("cupy"):
        import cupy
        from cupyx.scipy.spatial import KDTree

        resident = KDTree(cupy.asarray(samples))
        yield "CuPy KDTree", rate(pixels, 200_000, lambda part: resident.query(part, k), gpu_seconds, cupy.asarray)


def flat_rates(bench, samples, pixels, k, power=2):
    """Searches that compare every pair. `power` is 1 for Manhattan. For Euclidean they multiply matrices, which rounds
    differently from the distance itself, so their neighbours are not always the exact ones."""
    count = 10**8 * bench.threads * power**2 // 2 // len(samples)
    if has("sklearn"):
        from threadpoolctl import threadpool_info

        query = scikit_learn(bench, samples, k, algorithm="brute", p=power)
        blas = next((pool["internal_api"] for pool in threadpool_info() if pool["user_api"] == "blas"), "plain BLAS")
        yield f"scikit-learn brute force ({blas})", rate(pixels, count, query)
    if has("faiss"):
        import faiss

        flat = faiss.IndexFlat(samples.shape[1], faiss.METRIC_L1 if power == 1 else faiss.METRIC_L2)
        flat.add(samples)
        yield "FAISS flat", rate(pixels, count, lambda part: flat.search(part, k))
    if bench.has_gpu and has("cupy") and has("torch"):
        yield from gpu_flat_rates(samples, pixels, k, power)


def gpu_flat_rates(samples, pixels, k, power):
    import cupy
    import torch

    def in_pieces(nearest, count, place):
        step = GPU_PAIRS_AT_ONCE // len(samples)

        def query(part):
            return [nearest(part[first : first + step]) for first in range(0, len(part), step)]

        return rate(pixels, count, query, gpu_seconds, place)

    def tensor(values):
        return torch.from_numpy(values).cuda()

    known = tensor(samples)
    count = 100_000 if power == 2 else 10_000
    yield "PyTorch cdist", in_pieces(lambda part: torch.cdist(part, known, power).topk(k, largest=False), count, tensor)
    if power == 1:
        return
    halves, start = known.half().T, (known * known).sum(1).half() / -2
    yield "PyTorch half", in_pieces(lambda part: torch.addmm(start, part.half(), halves).topk(k), count, tensor)
    if has("flashlib"):
        from flashlib import flash_knn

        for name, corpus in {"float": known, "half": known.half()}.items():

            def nearest(part, corpus=corpus):
                return flash_knn(part.to(corpus.dtype), corpus, k, return_distances=False)

            yield f"FlashLib {name}", rate(pixels, len(pixels), nearest, gpu_seconds, tensor)
    array = cupy.asarray(samples)
    squares = (array * array).sum(1) / 2
    yield "CuPy product", in_pieces(lambda part: (squares - part @ array.T).argpartition(k)[:, :k], 4000, cupy.asarray)
