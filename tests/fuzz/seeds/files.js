import { bytes, wav } from "../../support/clips.js";
import { box, examples, mp4 } from "../../support/containers.js";
import { filesIn, parts } from "./parts.js";

const svg = `<?xml version="1.0"?><!DOCTYPE svg [<!ENTITY e "red">]><!-- note -->
<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" xmlns:i="urn:i" width="2cm" viewBox="0 0 4,3" i:name="n">
<title>T</title><metadata><i:a/></metadata><style><![CDATA[a{fill:url(#g)}]]></style><script>a()</script>
<use xlink:href="#a" onload="a()" fill="&e;"/><text xml:space="preserve">a &lt; b</text>
<image href="data:image/png;base64,${filesIn("tests/fixtures/images")["turned.png"].toString("base64")}"/></svg>`;

export const media = [
  ...Object.values(filesIn("tests/fixtures/images")),
  svg,
  wav(440, { seconds: 0.002 }),
  ...Object.values(examples).map(([, file]) => file),
  bytes(mp4("vide", "avc1", { settings: box("avcC", 1, 100, 0, 30) }), box("moof", box("traf", box("trun")))),
];

function safetensors(header) {
  const text = JSON.stringify(header);
  return bytes(Buffer.from(BigUint64Array.of(BigInt(text.length)).buffer), text);
}
const timm = { input_size: [3, 224, 224], mean: [0, 0.5, 1], std: 1, crop_pct: 0.875, interpolation: "bicubic" };
const set = { set: "a", n: 10, accuracy: 0.5, low: 0.2, high: 0.8 };
const result = { model: "vit", transfer: "all", preset: "p", labels: ["b", "a"], validation: set };
const json = (name, value) => parts({ [name]: JSON.stringify(value) });

export const weights = [
  ...Object.values(filesIn("tests/fixtures/weights")),
  safetensors({ __metadata__: { preprocessing: JSON.stringify(timm) } }),
  json("config.json", { architecture: "vit_clip_quickgelu", pretrained_cfg: timm }),
  json("config.json", { vision_config: { hidden_act: "quick_gelu", hidden_size: 768, num_attention_heads: 12 } }),
  json("open_clip_config.json", { model_cfg: { quick_gelu: true }, preprocess_cfg: timm }),
  json("preprocessor_config.json", { size: { shortest_edge: 256 }, crop_size: 224, resample: 3, rescale_factor: 1 }),
  json("result.json", result),
  json("result.json", { ...result, tables: { sets: [set] } }),
  parts({ shelf: Buffer.alloc(100, 1) }),
];
