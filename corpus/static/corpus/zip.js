// Packs files without compression. A zip keeps a folder's paths, and a server accepts only a few
// files in one request.
const CRC_TABLE = Int32Array.from({ length: 256 }, (_, value) => {
  for (let bit = 0; bit < 8; bit++) value = value & 1 ? 0xedb88320 ^ (value >>> 1) : value >>> 1;
  return value;
});
const VERSION = 20;
const UTF8_NAMES = 0x800;
const FIRST_DATE = 0x21;
const READ_AT_ONCE = 64;

function crc32(bytes) {
  let crc = -1;
  for (let at = 0; at < bytes.length; at++) crc = CRC_TABLE[(crc ^ bytes[at]) & 255] ^ (crc >>> 8);
  return ~crc;
}

// Records are written as little-endian 16-bit words.
const long = (value) => [value & 0xffff, value >>> 16];
const words = (...values) => Uint8Array.from(values.flat().flatMap((word) => [word & 255, word >>> 8]));

export async function zip(files, pathOf, name) {
  const bodies = [];
  const directory = [];
  let offset = 0;
  for (let first = 0; first < files.length; first += READ_AT_ONCE) {
    const some = files.slice(first, first + READ_AT_ONCE);
    const contents = await Promise.all(some.map((file) => file.arrayBuffer()));
    contents.forEach((content, index) => {
      const path = new TextEncoder().encode(pathOf(some[index]));
      const size = long(content.byteLength);
      const crc = long(crc32(new Uint8Array(content)));
      const shared = [VERSION, UTF8_NAMES, 0, 0, FIRST_DATE, crc, size, size, path.length, 0];
      const header = words(long(0x04034b50), ...shared);
      bodies.push(header, path, content);
      directory.push(words(long(0x02014b50), VERSION, ...shared, 0, 0, 0, long(0), long(offset)), path);
      offset += header.length + path.length + content.byteLength;
    });
  }
  const count = Math.min(files.length, 0xffff);
  const length = directory.reduce((sum, part) => sum + part.length, 0);
  const end = words(long(0x06054b50), 0, 0, count, count, long(length), long(offset), 0);
  return new File([...bodies, ...directory, end], name);
}
