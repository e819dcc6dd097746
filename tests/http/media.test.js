// What /media serves for sound and video, on small containers with and without metadata.
import assert from "node:assert/strict";
import { test } from "node:test";

import { bytes, SECRET, wav } from "../support/clips.js";
import { box, examples, mp4, oggPage, webm } from "../support/containers.js";
import { serve, wordStudy } from "../support/server.js";
import { tercet } from "../support/tercet.js";

const studyOf = (files) =>
  wordStudy(
    "name: s\nitems: clips/\ntasks: [{type: checklist, trials: 1, features: [a]}]\n",
    0,
    Object.fromEntries(Object.entries(files).map(([name, data]) => [`clips/${name}`, data])),
  );

test("each format is served by its content, without its name or metadata", async (t) => {
  const server = await serve(t, [
    studyOf(Object.fromEntries(Object.entries(examples).map(([name, [, file]]) => [name, file]))),
  ]);
  const { items } = await server.admin("/api/studies/s/items");
  assert.deepEqual(
    items.map(({ item }) => item),
    Object.keys(examples).sort(),
  );
  for (const { item, url } of items) {
    const [type, original, clean] = examples[item];
    assert.match(url, /^\/media\/[0-9a-f]{32}\.\w+$/);
    const reply = await fetch(server.url + url);
    assert.equal(reply.headers.get("content-type"), type);
    assert.ok(original.includes(SECRET) && !clean.includes(SECRET));
    assert.deepEqual(Buffer.from(await reply.arrayBuffer()), clean, item);
  }
});

test("what a browser could not play is refused, with the file and the cause", async () => {
  const scrambled = bytes(examples["a.opus"][1].subarray(0, -1), "?");
  for (const [name, file, cause] of [
    ["adpcm.wav", wav(440, { coding: 2 }), "holds compressed or 64-bit WAV"],
    ["phone.mov", mp4("vide", "hvc1"), "holds HEVC"],
    ["frames.mp4", mp4("vide", "avc1", { settings: box("avcC", 1, 244, 0, 30) }), "holds 10-bit, 4:2:2 or 4:4:4"],
    ["lossless.m4a", mp4("soun", "alac"), 'holds a track coded as "alac"'],
    ["film.mkv", webm("V_MPEG2"), 'holds a WebM or Matroska track coded as "V_MPEG2"'],
    ["film.ogv", oggPage(0, 2, [7], "\x80theora"), "holds an Ogg stream other than"],
    ["scrambled.opus", scrambled, "is damaged (a checksum"],
    ["tone.aiff", "FORM....AIFF", "is damaged, or of a type"],
    ["cut.wav", wav(440).subarray(0, 500), "is damaged (it ends too early"],
    ["cut.webm", webm("V_VP9").subarray(0, -20), "is damaged (it ends too early"],
    ["cut.ogg", examples["vorbis.ogg"][1].subarray(0, -5), "is damaged (it ends too early"],
  ]) {
    const { status, stderr } = await tercet(["check", studyOf({ [name]: file })]);
    assert.equal(status, 1, name);
    assert.ok(stderr.includes(`${name}: ${cause}`), stderr);
  }
});

test("a file is served in byte ranges", async (t) => {
  const file = wav(440, { tagged: false });
  const size = file.length;
  const server = await serve(t, [studyOf({ "a.wav": file })]);
  const url = server.url + (await server.admin("/api/studies/s/items")).items[0].url;
  for (const [range, status, first = 0, end = size] of [
    ["bytes=0-1", 206, 0, 2],
    ["bytes=100-", 206, 100],
    ["bytes=-10", 206, size - 10],
    ["bytes=-99999", 206],
    ["bytes=7-99999999999999999999999", 206, 7],
    [`bytes=${size}-`, 416],
    ["bytes=-0", 416],
    ["bytes=9-3", 200],
    ["bytes=0-1,5-6", 200],
    ["bytes=-", 200],
    ["seconds=0-1", 200],
  ]) {
    const reply = await fetch(url, { headers: { range } });
    const body = Buffer.from(await reply.arrayBuffer());
    const stated = { 200: null, 206: `bytes ${first}-${end - 1}/${size}`, 416: `bytes */${size}` };
    assert.deepEqual([reply.status, reply.headers.get("content-range")], [status, stated[status]], range);
    if (status !== 416) assert.deepEqual(body, file.subarray(first, end));
  }
  const { headers } = await fetch(url, { method: "HEAD" });
  assert.deepEqual([headers.get("accept-ranges"), headers.get("content-length")], ["bytes", String(size)]);
});
