// Files that are small to make but huge to read.
import { constants, deflateRawSync, deflateSync, gzipSync } from "node:zlib";

export const MIB = 1 << 20;
const LARGEST_CHECKED = 128 * MIB;

const checksum = (bytes) => gzipSync(bytes, { level: 1 }).subarray(-8, -4);
const little = (size, ...values) =>
  Buffer.concat(values.map((value) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer, 0, size)));

/** `head`, then `unit` so many times, then `tail`, in pieces of about a MiB. Equal pieces are the same buffer. */
export function* repeated(head, unit, times, tail = "") {
  const each = Math.ceil(MIB / unit.length);
  const piece = Buffer.from(unit.repeat(Math.min(each, times)));
  yield Buffer.from(head);
  for (let left = times; left > 0; left -= each) yield left >= each ? piece : Buffer.from(unit.repeat(left));
  yield Buffer.from(tail);
}

/** For `archive`. A large one has no true checksum, which a reader would meet only at its end. */
export function packed(pieces) {
  const all = [...pieces];
  const size = all.reduce((sum, piece) => sum + piece.length, 0);
  const finishFlush = constants.Z_FULL_FLUSH;
  const blocks = new Map([...new Set(all)].map((piece) => [piece, deflateRawSync(piece, { finishFlush })]));
  const data = Buffer.concat([...all.map((piece) => blocks.get(piece)), deflateRawSync("")]);
  return { data, size, crc: size > LARGEST_CHECKED ? little(4, 0) : checksum(Buffer.concat(all)) };
}

/** A ZIP64 of [name, packed] pairs. */
export function archive(entries) {
  const [files, listing] = [[], []];
  let offset = 0;
  for (const [name, { data, size, crc }] of entries) {
    const sizes = [little(2, 1, 16), little(8, size, data.length)];
    const fields = [little(2, 45, 0, 8, 0, 33), crc, little(4, 2 ** 32 - 1, 2 ** 32 - 1), little(2, name.length, 20)];
    const file = Buffer.concat([Buffer.from("PK\x03\x04"), ...fields, Buffer.from(name), ...sizes, data]);
    listing.push(
      Buffer.from("PK\x01\x02-\0"),
      ...fields,
      Buffer.alloc(10),
      little(4, offset),
      Buffer.from(name),
      ...sizes,
    );
    files.push(file);
    offset += file.length;
  }
  const directory = Buffer.concat(listing);
  const count = entries.length;
  const end = [
    Buffer.from("PK\x06\x06"),
    little(8, 44),
    little(2, 45, 45),
    little(8, 0, count, count, directory.length, offset),
  ];
  const locator = [Buffer.from("PK\x06\x07"), little(4, 0), little(8, offset + directory.length), little(4, 1)];
  const oldEnd = [Buffer.from("PK\x05\x06\0\0\0\0"), Buffer.alloc(12, 255), little(2, 0)];
  return Buffer.concat([...files, directory, ...end, ...locator, ...oldEnd]);
}

export const plain = (contents) => packed([Buffer.from(contents)]);

export function workbook(sheet, strings = plain("<sst/>")) {
  const link = (id, type, target) =>
    `<Relationship Id="${id}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/${type}" Target="${target}"/>`;
  const links = link("a", "worksheet", "sheet.xml") + link("b", "sharedStrings", "sharedStrings.xml");
  return archive([
    ["xl/workbook.xml", plain('<workbook xmlns:r="r"><sheets><sheet name="one" r:id="a"/></sheets></workbook>')],
    ["xl/_rels/workbook.xml.rels", plain(`<Relationships>${links}</Relationships>`)],
    ["xl/sheet.xml", sheet],
    ["xl/sharedStrings.xml", strings],
  ]);
}

/** A black PNG of one pixel, whatever size it declares. */
export function png(width, height) {
  const big = (...values) => Buffer.concat(values.map((value) => little(4, value).reverse()));
  const chunk = (type, ...data) => {
    const body = Buffer.concat([Buffer.from(type), ...data]);
    return [big(body.length - 4), body, checksum(body).reverse()];
  };
  return Buffer.concat([
    Buffer.from("\x89PNG\r\n\x1a\n", "latin1"),
    ...chunk("IHDR", big(width, height), Buffer.from([8, 0, 0, 0, 0])),
    ...chunk("IDAT", deflateSync(Buffer.alloc(2))),
    ...chunk("IEND"),
  ]);
}

/** The header of an array, with no numbers after it. */
export function npy(rows, columns) {
  const header = `{'descr': '<f4', 'fortran_order': False, 'shape': (${rows}, ${columns}), }`.padEnd(117) + "\n";
  return Buffer.concat([Buffer.from("\x93NUMPY\x01\0", "latin1"), little(2, header.length), Buffer.from(header)]);
}
