"""tempcnn and unet, beside PyTorch in float32 with the same layers. Its normalisation is left out, as ours is."""

import numpy as np
import tifffile
from harness import has, pixels_of, run, seconds

PERIODS, COURSES, CLASSES, SAMPLES = 12, 10, 9, 10_000
WIDTHS = (32, 64, 96, 128)


def torch_rate(bench, device, peer, batches_of, sizes):
    """Million pixels a second at the best of the sizes, with the pixels on the device already."""
    import torch

    torch.set_num_threads(bench.threads)
    torch.backends.cuda.matmul.allow_tf32 = torch.backends.cudnn.allow_tf32 = False
    torch.backends.cudnn.benchmark = True
    place = "cuda" if device == "gpu" else "cpu"
    peer.to(place)

    def rate(size):
        batches = [batch.to(place) for batch in batches_of(size)]
        with torch.inference_mode():
            elapsed = seconds(lambda: [peer(batch).argmax(1) for batch in batches][-1].flatten()[0].item())
            return sum(peer(batch)[:, 0].numel() for batch in batches) / elapsed / 1e6

    return max(map(rate, sizes))


def beside_torch(bench, model, words, peer_rate):
    for name, row in bench.kernels("^saved/", "--model", model, *words).items():
        theirs = peer_rate(name.split("/")[-1]) if has("torch") else None
        beside = f"; PyTorch {theirs:.3g}; {row['Mpixel'] / theirs:.1f} times" if theirs else ""
        yield name, f"{row['Mpixel']:.3g} Mpixel/s{beside}"


def tempcnn(bench):
    random = np.random.default_rng(0)
    classes = random.integers(CLASSES, size=SAMPLES)
    rows = random.integers(3000, size=(CLASSES, PERIODS * COURSES))[classes]
    rows += random.integers(9000, size=rows.shape)
    names = ["class", *(f"b{course}_t{period:02}" for period in range(PERIODS) for course in range(COURSES))]
    table, model, scene = (bench.folder / name for name in ("series.csv", "tempcnn.model", "series.tif"))
    np.savetxt(table, np.column_stack([classes, rows]), "%d", ",", header=",".join(names), comments="")
    for device in bench.devices:
        words = ["--samples", table, "--method", "tempcnn", "--device", device, "-o", model, "--overwrite"]
        yield f"training on {SAMPLES:,} samples, {device}", str(run("landsift", "train", *words, repeats=3))

    side = 2048 if bench.has_gpu else 1024
    pixels = np.uint16(rows)[random.integers(SAMPLES, size=(side, side))]
    tifffile.imwrite(scene, pixels, photometric="minisblack", planarconfig="contig")

    def peer_rate(device):
        import torch
        from torch import nn

        peer = nn.Sequential(
            *(nn.Conv1d(COURSES, 32, 3, padding=1), nn.ReLU(True), nn.Conv1d(32, 32, 3, padding=1), nn.ReLU(True)),
            *(nn.Flatten(), nn.Linear(32 * PERIODS, 128), nn.ReLU(True), nn.Linear(128, CLASSES)),
        )
        series = torch.from_numpy(np.float32(pixels[: 512 if device == "gpu" else 128]))
        series = series.reshape(-1, PERIODS, COURSES).transpose(1, 2).contiguous()
        return torch_rate(bench, device, peer, series.split, (16384, 65536, 262144) if device == "gpu" else (512, 4096))

    yield from beside_torch(bench, model, ["--pixels", scene], peer_rate)


def torch_unet(bands):
    from torch import nn

    def hidden(inputs, units, side=3):
        return nn.Sequential(nn.Conv2d(inputs, units, side, padding=side // 2), nn.ReLU(True))

    class Level(nn.Module):
        def __init__(self, inputs, width, *deeper):
            super().__init__()
            self.down = nn.Sequential(hidden(inputs, width), hidden(width, width))
            self.below = None
            if deeper:
                below = [nn.AvgPool2d(2), Level(width, *deeper), nn.Conv2d(deeper[0], width, 1)]
                self.below = nn.Sequential(*below, nn.Upsample(scale_factor=2))
                self.up = hidden(width, width)

        def forward(self, image):
            image = self.down(image)
            return self.up(image + self.below(image)) if self.below else image

    return nn.Sequential(hidden(bands, WIDTHS[0], 1), Level(WIDTHS[0], *WIDTHS), nn.Conv2d(WIDTHS[0], CLASSES, 1))


def unet(bench):
    model = bench.folder / "unet.model"
    training = [bench.args.scene, "--labels", bench.args.labels, "--widths", ",".join(map(str, WIDTHS))]
    run("landsift", "train", *training, "--method", "unet", "--epochs", 1, "-o", model)
    scene = bench.mosaic("landsat", 2048, 2048)

    def peer_rate(device):
        import torch

        image = torch.from_numpy(np.float32(pixels_of(scene))).reshape(1, 2048, 2048, -1).permute(0, 3, 1, 2)

        def tiles_of(layout):
            side, order = layout
            rows = image[:, :, : 2048 if device == "gpu" else 1024].split(side, 2)
            return [tile.contiguous(memory_format=order) for row in rows for tile in row.split(side, 3)]

        sides = (1024, 2048) if device == "gpu" else (256, 1024)
        layouts = [(side, order) for side in sides for order in (torch.contiguous_format, torch.channels_last)]
        return torch_rate(bench, device, torch_unet(image.shape[1]), tiles_of, layouts)

    yield from beside_torch(bench, model, ["--pixels", scene], peer_rate)
