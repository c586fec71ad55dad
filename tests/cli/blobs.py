import numpy as np
from sklearn.preprocessing import StandardScaler
from support import write


class Blobs:
    """Three overlapping classes of different sizes and shapes, labelled in the top half of a scene."""

    def __init__(self):
        random = np.random.default_rng(1)
        self.truth = random.choice([1, 2, 3], 3000, p=[0.6, 0.3, 0.1])
        shapes, means = random.normal(0, 12, (4, 4, 4)), random.normal(300, 25, (4, 4))
        self.pixels = np.round(
            means[self.truth] + np.einsum("nij,nj->ni", shapes[self.truth], random.normal(size=(3000, 4)))
        )
        self.samples, self.labels = self.pixels[:1500], self.truth[:1500]
        self.standard = StandardScaler().fit(self.samples).transform(self.pixels)
        write("scene.tif", self.pixels.T.reshape(4, 50, 60).astype(np.uint16))
        write("labels.tif", (self.truth * (np.arange(3000) < 1500)).reshape(50, 60))
