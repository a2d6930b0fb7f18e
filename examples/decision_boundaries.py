"""Draws how three classifiers divide (1, 1) and (5, 5) from (1, 5) and (5, 1).

Run it with the picture's path: python examples/decision_boundaries.py boundaries.png
"""

import sys

import numpy as np
from matplotlib.figure import Figure

from phil.classify import GaussianSumOfProducts, MultinomialProductOfSums, MultinomialSumOfProducts

MODELS = {
    "Product of sums (naive Bayes)": MultinomialProductOfSums(n_hidden=2),
    "Multinomial sum of products": MultinomialSumOfProducts(n_hidden=2),
    "Gaussian sum of products": GaussianSumOfProducts(n_hidden=2),
}
COLOURS = ["#0072b2", "#d55e00"]

corners = np.repeat([[1, 1], [5, 5], [1, 5], [5, 1]], 40, axis=0)
points = corners + np.random.default_rng(0).normal(0, 0.25, corners.shape)
classes = np.repeat([0, 1], 80)

figure = Figure(figsize=(10, 4), layout="constrained")
for axes, (name, model) in zip(figure.subplots(1, 3, sharey=True), MODELS.items(), strict=True):
    accuracy = model.fit(points, classes).score(points, classes)
    across, up = np.meshgrid(*[np.linspace(0, 6, 400)] * 2)
    regions = model.predict(np.column_stack([across.ravel(), up.ravel()])).reshape(up.shape)
    axes.contourf(across, up, regions, [-0.5, 0.5, 1.5], colors=COLOURS, alpha=0.18)
    for label, marker in enumerate("o^"):
        axes.scatter(*points[classes == label].T, s=12, color=COLOURS[label], marker=marker)
    axes.set(title=name, xlabel=f"{accuracy:.0%} right", aspect="equal")
figure.savefig(sys.argv[1], dpi=90)
