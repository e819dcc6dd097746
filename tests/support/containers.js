// Small files of sound and video in each format, with and without metadata.
import { big, bytes, little, SECRET, wav } from "./clips.js";

const zeros = (count) => Buffer.alloc(count);
const filler = (length) => Buffer.alloc(length, "coded sound ");

const id3 = bytes("ID3", 4, 0, 0, big(SECRET.length), SECRET);
const id3v1 = bytes(`TAG${SECRET}`.padEnd(128));
const ape = bytes(SECRET, "APETAGEX", little(2000), little(32 + SECRET.length), zeros(16));
/** 128 kbit/s at 44.1 kHz makes frames of 417 bytes. */
const mp3Frames = bytes(Array(4).fill(bytes(big(0xfffb9000), filler(413))));

const flac = (...blocks) =>
  bytes("fLaC", blocks.length ? 0 : 0x80, big(34, 3), filler(34), ...blocks, 0xff, 0xf8, filler(50));

export function oggPage(number, flags, lacing, body) {
  const page = bytes("OggS", 0, flags, zeros(8), little(77), little(number), zeros(4), lacing.length, lacing, body);
  let sum = 0;
  for (const byte of page) {
    sum ^= byte << 24;
    for (let bit = 0; bit < 8; bit++) sum = (sum << 1) ^ (sum < 0 ? 0x04c11db7 : 0);
  }
  page.writeInt32LE(sum, 22);
  return page;
}
const [vorbisStart, opusStart] = ["\x01vorbis.", "OpusHead"].map((start) => oggPage(0, 2, [8], start));
const oggEnd = (number) => oggPage(number, 4, [40], filler(40));
const books = bytes("\x05vorbis", filler(293));

export const box = (name, ...body) => bytes(big(8 + bytes(...body).length), name, ...body);
/** With `clean`, whatever should not be served is blank. */
export function mp4(handler, codec, { clean = false, settings = "" } = {}) {
  const text = clean ? zeros(SECRET.length) : bytes(SECRET);
  const extra = (whole) => (clean ? box("free", zeros(whole.length - 8)) : whole);
  const table = (name, ...numbers) => box(name, zeros(4), ...numbers.map((number) => big(number)));
  const track = (handler, ...tables) =>
    box(
      "trak",
      box(
        "mdia",
        box("hdlr", zeros(8), handler, zeros(12), text),
        box("minf", box("stbl", box("stsd", zeros(4), big(1), box(codec, settings)), ...tables)),
      ),
    );
  const samples = box("mdat", filler(30), text, filler(7)); // from byte 24
  const movie = box(
    "moov",
    table("mvhd", clean ? 0 : 3e9, clean ? 0 : 3e9, 600, 600),
    track(
      handler,
      table("stsc", 2, 1, 2, 1, 2, 1, 1),
      table("stsz", 0, 3, 10, 20, 7),
      table("stco", 2, 24, 54 + text.length),
    ),
    extra(track("meta", table("stsc", 1, 1, 1, 1), table("stsz", text.length, 1), table("stco", 1, 54))),
    extra(box("udta", box("\xa9xyz", SECRET))),
  );
  return bytes(box("ftyp", "isom", zeros(4)), samples, movie, extra(box("uuid", SECRET)));
}

const ebml = (id, ...body) => bytes(Buffer.from(id, "hex"), big(0x4000 + bytes(...body).length, 2), ...body);
export function webm(codec, { clean = false } = {}) {
  const blank = (length) =>
    bytes(
      0xec,
      length < 128 ? 0x80 + length - 2 : bytes(1, big(length - 9, 7)),
      zeros(length - (length < 128 ? 2 : 9)),
    );
  const extra = (id, text = SECRET) => (clean ? blank(ebml(id, text).length) : ebml(id, text));
  return bytes(
    ebml("1a45dfa3", ebml("4282", "webm")),
    ebml(
      "18538067",
      ebml("1549a966", extra("7ba9")),
      ebml("1654ae6b", ebml("ae", ebml("86", codec), extra("536e"))),
      extra("1941a469", SECRET.repeat(20)),
      ebml("1f43b675", ebml("a3", filler(20))),
    ),
    clean ? "" : SECRET,
  );
}

/** By name: the media type, the file, and the file as it should be served. */
export const examples = {
  "猫 #1.wav": ["audio/wav", wav(440), wav(440, { tagged: false })],
  "joined.mp3": ["audio/mpeg", bytes(id3, mp3Frames, id3v1, id3, mp3Frames, ape, id3v1), bytes(mp3Frames, mp3Frames)],
  "a.flac": ["audio/flac", bytes(id3, flac(0x84, big(SECRET.length, 3), SECRET), ape, id3v1), flac()],
  "vorbis.ogg": [
    "audio/ogg",
    bytes(
      vorbisStart,
      oggPage(1, 0, [255], `\x03vorbis${SECRET}`.padEnd(255)),
      oggPage(2, 1, [0, 255], books.subarray(0, 255)),
      oggPage(3, 1, [45], books.subarray(255)),
      oggEnd(4),
    ),
    bytes(
      vorbisStart,
      oggPage(1, 0, [16], bytes("\x03vorbis", zeros(8), 1)),
      oggPage(2, 0, [255, 45], books),
      oggEnd(3),
    ),
  ],
  "a.opus": [
    "audio/ogg",
    bytes(opusStart, oggPage(1, 0, [8 + SECRET.length], `OpusTags${SECRET}`), oggEnd(2)),
    bytes(opusStart, oggPage(1, 0, [16], bytes("OpusTags", zeros(8))), oggEnd(2)),
  ],
  "sound.mp4": ["audio/mp4", mp4("soun", "mp4a"), mp4("soun", "mp4a", { clean: true })],
  "film.MOV": ["video/mp4", mp4("vide", "avc1"), mp4("vide", "avc1", { clean: true })],
  "sound.webm": ["audio/webm", webm("A_OPUS"), webm("A_OPUS", { clean: true })],
  "no extension": ["video/webm", webm("V_VP9"), webm("V_VP9", { clean: true })],
};
