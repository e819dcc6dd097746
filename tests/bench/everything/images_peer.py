"""The jobs of images.part.js. With COUNT WIDTH HEIGHT FORMAT, it draws their input instead."""

import sys
from pathlib import Path

import cv2
import numpy as np
from race import serve
from scipy import fft

SIZE = 450
random = np.random.default_rng(1)


def draw(count, width, height, suffix):
    Path("images").mkdir()
    angle = np.linspace(0, 2 * np.pi, 200)
    for i in range(count):
        radius = 0.27 + sum(random.uniform(0, 0.035) * np.cos(k * angle + random.uniform(0, 7)) for k in range(2, 7))
        points = (width, height) * (0.5 + radius[:, None] * np.c_[np.cos(angle), np.sin(angle)])
        page = np.full((height, width), 255, np.uint8)
        cv2.polylines(page, [points.astype(np.int32)], True, 0, max(2, width // 150))
        if suffix == "jpg":
            page = cv2.cvtColor(cv2.subtract(page, random.integers(12, size=page.shape, dtype=np.uint8)), cv2.COLOR_GRAY2BGR)
        cv2.imwrite(f"images/{i:04}.{suffix}", page, [cv2.IMWRITE_PNG_COMPRESSION, 6] if suffix == "png" else [])


def pages():
    return ((path, cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)) for path in sorted(Path("images").iterdir()))


def grey(page):
    return page * np.float32(1 / 255)


def filtered(page, high):
    height, width = page.shape
    low = fft.fftfreq(height, 1 / height)[:, None] ** 2 + fft.rfftfreq(width, 1 / width) ** 2 < 100.5
    return np.abs(fft.irfft2(fft.rfft2(grey(page), workers=-1) * (low != high), page.shape, workers=-1))


def silhouette(page):
    paper = cv2.threshold(page, 127, 255, cv2.THRESH_BINARY)[1]
    return (cv2.floodFill(paper, None, (0, 0), 1)[1] != 1).astype(np.float32)


MEASURES = {
    "hu": lambda page: cv2.HuMoments(cv2.moments(~page)),
    "hu-root": lambda page: cv2.HuMoments(cv2.moments(~page)),
    "hu-page": lambda page: cv2.HuMoments(cv2.moments(page)),
    "low": lambda page: filtered(page, False),
    "high": lambda page: filtered(page, True),
    "overlap": silhouette,
    "pixels": grey,
}


def features(kind):
    np.save("out/features.npy", np.array([MEASURES[kind](page).ravel() for _, page in pages()]))


def clean():
    for path, scan in pages():
        _, page = cv2.threshold(scan, 0, 255, cv2.THRESH_OTSU)
        x, y, width, height = cv2.boundingRect(255 - page)
        side = max(page.shape)
        square = np.full((side, side), 255, np.uint8)
        top, left = (side - height) // 2, (side - width) // 2
        square[top : top + height, left : left + width] = page[y : y + height, x : x + width]
        cv2.imwrite(f"out/{path.stem}.png", cv2.resize(square, (SIZE, SIZE), interpolation=cv2.INTER_AREA))


def polygons(count, side):
    """One on the left and one on the right, with a red dot on the first."""
    for i in range(count):
        image = np.zeros((side, side, 3), np.uint8)
        centres = side * (random.uniform((0.1, 0.1), (0.4, 0.9), (2, 2)) + [(0, 0), (0.5, 0)])
        for centre, sides in zip(centres, random.choice([3, 4, 5], 2, replace=False)):
            angle = random.uniform(0, 7) + 2 * np.pi * np.arange(sides) / sides
            corners = centre + side * random.uniform(0.05, 0.09) * np.c_[np.cos(angle), np.sin(angle)]
            cv2.fillConvexPoly(image, (16 * corners).astype(np.int32), (255, 255, 255), cv2.LINE_AA, 4)
        cv2.rectangle(image, *((centres[0] + k * side / 100).astype(int) for k in (-1, 1)), (0, 0, 255), cv2.FILLED)
        cv2.imwrite(f"out/{i}.png", image)


def save(path, count):
    image = cv2.imread(path, cv2.IMREAD_UNCHANGED)
    for i in range(count):
        cv2.imwrite(f"out/{i}.png", image)


if sys.argv[1:]:
    draw(*map(int, sys.argv[1:4]), sys.argv[4])
else:
    serve(features, clean, polygons, save)
