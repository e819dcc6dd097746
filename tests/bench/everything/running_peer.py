"""The jobs of networks.part.js. With KIND FILE, it saves random weights instead."""

import csv
import json
import sys
from pathlib import Path

import race  # sets the path for the next two
import network_reference
import networks_peer
import timm  # noqa: F401, so that its import is not timed
import torch
import torchvision
from safetensors.torch import load_file, save_file

BATCH = 16


def features(kind, weights):
    settings = {"channels_last": kind not in ("vit", "clip"), "batch": BATCH}
    networks_peer.run(kind, weights, "images", "out/x.npy", json.dumps(settings))


def labelled(kind):
    with open("images/labels.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    colours = network_reference.usual_input(kind)
    images = torch.stack([network_reference.prepare(Path("images", row["item"]), *colours) for row in rows])
    return images.to(memory_format=torch.channels_last), torch.tensor([int(row["label"] == "inside") for row in rows])


def load(kind, weights):
    tensors = load_file(weights)
    with torch.device("meta"):
        model = torchvision.models.get_model(kind, num_classes=len(tensors["fc.bias"]))
    counts = {name: torch.tensor(0) for name in model.state_dict() if name.endswith("num_batches_tracked")}
    model.load_state_dict(counts | tensors, assign=True)
    return model.to(memory_format=torch.channels_last).eval()


@torch.no_grad()
def apply(model, inputs):
    return torch.cat([model(batch) for batch in inputs.split(BATCH)])


def train(kind, weights, restricted, epochs, batch):
    inputs, labels = labelled(kind)
    model = load(kind, weights)
    learner = last = torch.nn.Linear(model.fc.in_features, 2)
    if restricted:
        model.fc = torch.nn.Identity()
        inputs = apply(model, inputs)
    else:
        learner = model
    model.fc = last
    optimiser = torch.optim.SGD(learner.parameters(), lr=1e-3, momentum=0.9, weight_decay=1e-4, fused=True)
    held = len(labels) // 5
    for _ in range(epochs):
        learner.train()
        for rows in (held + torch.randperm(len(labels) - held)).split(batch):
            optimiser.zero_grad()
            torch.nn.functional.cross_entropy(learner(inputs[rows]), labels[rows]).backward()
            optimiser.step()
        right = apply(learner.eval(), inputs[:held]).argmax(1) == labels[:held]
    save_file({name: tensor.contiguous() for name, tensor in model.state_dict().items()}, "out/weights.safetensors")
    return right.float().mean()


def finished(kind, weights):
    model = load(kind, weights)
    networks_peer.fold_batch_norms(model)
    return model


def test(kind, weights):
    inputs, labels = labelled(kind)
    return (apply(finished(kind, weights), inputs).argmax(1) == labels).float().mean()


def probe(kind, weights, count):
    """Moves a dot over a scene that is drawn already."""
    scene = network_reference.prepare("images/train-00001.png", *network_reference.usual_input(kind))
    inputs = scene.repeat(count, 1, 1, 1).to(memory_format=torch.channels_last)
    for image, (y, x) in zip(inputs, torch.randint(219, (count, 2))):
        image[0, y : y + 5, x : x + 5] = scene.max()
    return apply(finished(kind, weights), inputs).softmax(1)[:, 0].mean()


if sys.argv[1:]:
    network_reference.save_random(*sys.argv[1:])
else:
    race.serve(features, train, test, probe)
