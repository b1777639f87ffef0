// Lists the GPU code that nvcc embeds. Nothing is decompressed, and little but headers is read, so size does not matter.
//
// The layout is little-endian and not documented by NVIDIA. The tests hold it against cuobjdump.
//   A section is a run of containers, one for each source file, each aligned to 8 bytes.
//   Container: u32 magic at 0, u16 header size at 6, u64 size of its entries at 8.
//   Entry: u16 kind at 0, u32 header size at 4, u64 payload size at 8, u16 minor and major version of the payload's
//   format at 24 and 26, u32 SM number at 28, u64 flags at 40, u64 size of a compressed payload's contents at 56.
import { type BinaryFile, DamagedFile, type Region, uint64 } from '../../native/binary-file';

const MAGIC = 0xba55ed50;
const CONTAINER_BYTES = 16;
const ENTRY_BYTES = { least: 48, usual: 64 };
const KINDS: Record<number, Image['kind']> = { 1: 'ptx', 2: 'cubin', 8: 'lto' };
const FLAG = { lz4: 0x2000, zstd: 0x8000, architecture: 0x100000, family: 0x200000 };
// cuBLASLt, among the largest, has about 6,000 entries in 30 kinds of container.
const MAX_ENTRIES = 500_000;
const MAX_DISTINCT_IMAGES = 20_000;
const MAX_PADDING_BYTES = 4096;
/** From nvcc 12.9 and 13.2, cubins without a kernel had 870 to 2,240 bytes, and those with one at least 2,340. */
const EMPTY_CUBIN_BYTES = { least: 512, most: 2300, mostBeforeTuring: 1800, worthReading: 8192 };

/** The code of one source file for one target. */
export interface Image {
  /** `lto` is input for the linker, which no driver runs. */
  kind: 'cubin' | 'ptx' | 'lto' | 'unknown';
  /** 86 for compute capability 8.6. */
  sm: number;
  /** `a` runs on that capability alone, and `f` in its family. */
  suffix: '' | 'a' | 'f';
  /** The version of PTX, or of the cubin format. */
  major: number;
  minor: number;
  zstd: boolean;
}

/** The containers that hold the same set of images. The driver takes one image from each container. */
export interface ModuleGroup {
  images: Image[];
  count: number;
  /** They hold no kernel, as the one that nvcc adds when it links, often for its default architecture alone. */
  empty: boolean;
}

export const isFatBinary = (start: Buffer) => start.length >= 4 && start.readUInt32LE() === MAGIC;

const damaged = () => new DamagedFile('damaged fat binary');

function toImage(entry: Buffer): Image {
  const flags = entry.readUInt32LE(40);
  const kind = KINDS[entry.readUInt16LE(0)] ?? 'unknown';
  const sm = entry.readUInt32LE(28);
  if (kind !== 'unknown' && (sm < 10 || sm > 999)) throw damaged();
  return {
    kind,
    sm,
    suffix: flags & FLAG.architecture ? 'a' : flags & FLAG.family ? 'f' : '',
    major: entry.readUInt16LE(26),
    minor: entry.readUInt16LE(24),
    zstd: (flags & FLAG.zstd) !== 0,
  };
}

/** A compressed cubin is judged by its size alone. */
function isEmptyCubin(file: BinaryFile, entry: Buffer, payload: Region, { sm }: Image): boolean {
  const { least, most, mostBeforeTuring, worthReading } = EMPTY_CUBIN_BYTES;
  if (entry.readUInt32LE(40) & (FLAG.lz4 | FLAG.zstd)) {
    const size = entry.length >= ENTRY_BYTES.usual ? uint64(entry, 56) : 0;
    return size >= least && size < (sm < 75 ? mostBeforeTuring : most);
  }
  if (payload.size < least || payload.size > worthReading) return false;
  const cubin = file.read(payload.offset, payload.size);
  return cubin.includes('.shstrtab') && !cubin.includes('.text.');
}

/** Throws for a damaged section. */
export function readFatBinary(file: BinaryFile, section: Region): ModuleGroup[] {
  const end = section.offset + section.size;
  if (end > file.size) throw new DamagedFile('truncated');
  const groups = new Map<string, ModuleGroup>();
  let entries = 0;
  let kept = 0;

  function readContainer(from: number, to: number): void {
    const images = new Map<string, Image>();
    let empty: boolean | undefined;
    for (let offset = from; offset < to; ) {
      const entry = file.readUpTo(offset, ENTRY_BYTES.usual);
      if (entry.length < ENTRY_BYTES.least || entry.readUInt32LE(4) < ENTRY_BYTES.least) throw damaged();
      const payload = { offset: offset + entry.readUInt32LE(4), size: uint64(entry, 8) };
      offset = payload.offset + payload.size;
      if (offset > to) throw damaged();
      const image = toImage(entry);
      if (image.kind === 'cubin' && empty !== false) empty = isEmptyCubin(file, entry, payload, image);
      images.set(Object.values(image).join(), image);
      if (++entries > MAX_ENTRIES || kept + images.size > MAX_DISTINCT_IMAGES) throw damaged();
    }
    const key = [empty, ...images.keys()].join(' ');
    const group = groups.get(key) ?? { images: [...images.values()], count: 0, empty: empty ?? false };
    if (group.count++ === 0) kept += images.size;
    if (images.size > 0) groups.set(key, group);
  }

  for (let offset = section.offset; offset < end; ) {
    if (++entries > MAX_ENTRIES) throw damaged();
    const header = file.readUpTo(offset, Math.min(CONTAINER_BYTES, end - offset));
    if (header.length === CONTAINER_BYTES && isFatBinary(header)) {
      const from = offset + header.readUInt16LE(6);
      const to = from + uint64(header, 8);
      if (from < offset + CONTAINER_BYTES || to > end) throw damaged();
      readContainer(from, to);
      offset = to;
    } else {
      // A linker fills the gaps between containers with zeros.
      const next = file.readUpTo(offset, Math.min(MAX_PADDING_BYTES + 1, end - offset));
      const padding = next.findIndex((byte) => byte !== 0);
      if (padding === 0 || (padding < 0 && next.length > MAX_PADDING_BYTES)) throw damaged();
      offset += padding < 0 ? next.length : padding;
    }
  }
  return [...groups.values()];
}

/** The targets of one kind of image, oldest first, such as `sm_86` and `sm_120a`. */
export function targetsOf(modules: ModuleGroup[], kind: Image['kind']): string[] {
  const images = modules.flatMap((group) => group.images).filter((image) => image.kind === kind);
  images.sort((a, b) => a.sm - b.sm || a.suffix.localeCompare(b.suffix));
  return [...new Set(images.map(({ sm, suffix }) => `sm_${sm}${suffix}`))];
}
