"""Compares every layer that Tercet names with PyTorch's, from the image files on. Prints a row for each case."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import timm
import torch
import transformers
from huggingface_hub import hf_hub_download
from network_reference import IMAGENET, TIMM_NAMES, build, prepare, save_random, usual_input
from PIL import Image, ImageDraw
from safetensors.torch import load_file
from timm.models.vision_transformer import checkpoint_filter_fn

TERCET, KIND = sys.argv[1:]
PRETRAINED = {
    "vgg19": ["timm/vgg19.tv_in1k"],
    "resnet18": ["timm/resnet18.tv_in1k", "timm/resnet18.a1_in1k"],
    "resnet50": ["timm/resnet50.tv_in1k", "timm/resnet50.a1_in1k"],
    "vit": ["google/vit-base-patch16-224"],
    "clip": ["timm/vit_base_patch32_clip_224.openai"],
}


def draw_images(folder):
    """A grey drawing, a wide photograph of noise, and a small tall drawing on nothing."""
    chance = np.random.default_rng(1)
    folder.mkdir()
    for name, mode, size, paper in (("a", "L", (525, 525), 255), ("c", "RGBA", (97, 160), (0, 0, 0, 0))):
        image = Image.new(mode, size, paper)
        for ink in ("black", "#ff000080", "blue"):
            ImageDraw.Draw(image).line(chance.uniform(0, size, (8, 2)).ravel().tolist(), ink, 3)
        image.save(folder / f"{name}.png")
    noise = Image.fromarray(chance.integers(0, 256, (30, 40, 3), dtype=np.uint8))
    noise.resize((641, 430), Image.BICUBIC).save(folder / "b.jpg")


def features(*words):
    command = [TERCET, "features", "--kind", KIND, "--no-cache", "--json", *map(str, words)]
    done = subprocess.run(command, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return json.loads(done.stdout)


def outputs(model, pixels):
    """Of every module. A block's ReLU is `relu` at its last call, and `relu1` and `relu2` before."""
    calls = {}
    hooks = [
        module.register_forward_hook(lambda _, __, out, name=name: calls.setdefault(name, []).append(out.clone()))
        for name, module in model.named_modules()
    ]
    with torch.inference_mode():
        model(pixels)
    for hook in hooks:
        hook.remove()
    found = {name: values[-1] for name, values in calls.items()}
    return found | {f"{name}{i + 1}": out for name, values in calls.items() for i, out in enumerate(values[:-1])}


def error(got, want):
    """The worst image's."""
    want = want.flatten(1).double().numpy()
    assert got.shape == want.shape
    return float(max(np.linalg.norm(got - want, axis=1) / np.linalg.norm(want, axis=1)))


def check(label, model, words, work, look=usual_input(KIND), short_side=256):
    paths = sorted((work / "images").iterdir())
    want = outputs(model, torch.stack([prepare(path, *look) for path in paths]))
    layers = features("--list-layers", *words)["layers"]
    usual = next(layer["layer"] for layer in layers if layer["default"])
    errors = {}

    def take(names, *more):
        result = features(work / "images", "--layer", names, "-o", work / "x.npy", *words, *more)
        for layer in result["layers"]:
            yield layer, np.load(layer["file"])
            Path(layer["file"]).unlink()

    for layer, got in take(",".join(layer["layer"] for layer in layers), "--pooling", "none"):
        errors[layer["layer"]] = error(got, want[layer["layer"]])
        assert np.prod(layer["shape"]) == got.shape[1]
    assert len(errors) == len(layers)
    # With fewer layers asked for, more steps are fused.
    for layer, got in take("all", "--pooling", "mean"):
        whole = want[layer["layer"]]
        mean = whole.mean((2, 3)) if whole.ndim == 4 else whole[:, 1:].mean(1) if whole.ndim == 3 else whole
        errors[f"mean of {layer['layer']}"] = error(got, mean)
    for framing in ("pad", "crop", "stretch"):
        pixels = torch.stack([prepare(path, *look, framing, short_side) for path in paths])
        [(_, got)] = take("default", "--framing", framing)
        errors[f"{usual}, {framing}"] = error(got, outputs(model, pixels)[usual])
    worst = max(errors, key=lambda name: np.nan_to_num(errors[name], nan=np.inf))
    return {"weights": label, "layers": len(layers), "worst": worst, "error": errors[worst]}


def vit_from_transformers(repository, path, work):
    """Tercet's layers have timm's names, so the weights move to timm's model, which must then agree with their own."""
    state, model = load_file(path), build("vit")
    moved = {"cls_token": state["vit.embeddings.cls_token"], "pos_embed": state["vit.embeddings.position_embeddings"]}
    names = {
        "patch_embed.proj": ["vit.embeddings.patch_embeddings.projection"],
        "norm": ["vit.layernorm"],
        "head": ["classifier"],
    }
    block = {
        "norm1": ["layernorm_before"],
        "attn.qkv": [f"attention.attention.{part}" for part in ("query", "key", "value")],
        "attn.proj": ["attention.output.dense"],
        "norm2": ["layernorm_after"],
        "mlp.fc1": ["intermediate.dense"],
        "mlp.fc2": ["output.dense"],
    }
    for i in range(12):
        names |= {f"blocks.{i}.{new}": [f"vit.encoder.layer.{i}.{part}" for part in old] for new, old in block.items()}
    for new, old in names.items():
        for end in ("weight", "bias"):
            moved[f"{new}.{end}"] = torch.cat([state[f"{part}.{end}"] for part in old])
    model.load_state_dict(moved)
    own = transformers.ViTForImageClassification.from_pretrained(repository).eval()
    for module in model.modules():
        if isinstance(module, torch.nn.LayerNorm):
            module.eps = own.config.layer_norm_eps
    square = work / "images/a.png"
    pixels = transformers.AutoImageProcessor.from_pretrained(repository, backend="pil")(
        Image.open(square).convert("RGB"), return_tensors="pt"
    ).pixel_values
    with torch.inference_mode():
        assert error(model(prepare(square, *usual_input("vit"))[None]).numpy(), own(pixels).logits) < 1e-5
    return model


def check_pretrained(repository, work):
    try:
        path = hf_hub_download(repository, "open_clip_model.safetensors" if KIND == "clip" else "model.safetensors")
    except OSError:
        return {"weights": repository, "skipped": "cannot be downloaded"}
    words = ["--model", repository]
    if KIND == "vit":
        return check(repository, vit_from_transformers(repository, path, work), words, work, short_side=224)
    model, state = build(KIND), load_file(path)
    if KIND == "clip":
        model.load_state_dict(checkpoint_filter_fn(state, model))
        return check(repository, model, words, work, short_side=224)
    for old, new in (("pre_logits.fc1", "classifier.0"), ("pre_logits.fc2", "classifier.3"), ("head.fc", "classifier.6")):
        state = {name.replace(old, new): values for name, values in state.items()}
    model.load_state_dict({name: values.flatten(1) if "classifier" in name and values.ndim == 4 else values for name, values in state.items()})
    config = timm.get_pretrained_cfg(repository.removeprefix("timm/"))
    look = (IMAGENET, Image.Resampling[config.interpolation.upper()])
    return check(repository, model, words, work, look, int(224 / config.crop_pct))


with tempfile.TemporaryDirectory() as scratch:
    work = Path(scratch)
    draw_images(work / "images")
    rows = [check_pretrained(repository, work) for repository in PRETRAINED.get(KIND, [])]
    if KIND in TIMM_NAMES or all("skipped" in row for row in rows):
        path = work / "random.safetensors"
        short_side = 224 if KIND in TIMM_NAMES else 256
        rows.append(check("random", save_random(KIND, path), ["--weights", path], work, short_side=short_side))
    print(json.dumps(rows))
