// The mock's memory. It runs the source in this process, so that sanitizers can watch it.
const koffi = require('koffi');
const { mockGpu } = require('../lib/mock');
const { bindMock, made } = require('./support/mock-bindings');

const [MIB, GIB] = [2 ** 20, 2 ** 30];

let gpu;
afterEach(() => gpu.restore());

function start() {
  gpu = mockGpu({ cudaDevices: [{ totalMemory: 256 * GIB }] });
  const cu = bindMock(gpu.libraryPath);
  cu.cuInit(0);
  made(cu.cuCtxCreate, 0, 0);
  const read = (address, size, bytes = Buffer.alloc(size, 0xee)) => cu.cuMemcpyDtoH(bytes, address, size) || bytes;
  return { ...cu, read };
}

test('random writes, fills and overlapping copies leave what they would in a plain buffer', () => {
  const cu = start();
  const SIZE = 200_000;
  const [base, model] = [made(cu.cuMemAlloc, SIZE), Buffer.alloc(SIZE)];
  let seed = 12;
  const below = (limit) => {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed % limit;
  };
  for (let turn = 0; turn < 600; turn++) {
    const size = 4 * (1 + below(turn % 3 ? 50 : 40_000));
    const [at, other, value] = [4 * below((SIZE - size) / 4), below(SIZE - size), below(3) * 0x01020304];
    const data = Buffer.alloc(size, value ? `turn ${turn}` : 0);
    const steps = [
      () => [cu.cuMemcpyHtoD(base + other, data, size), data.copy(model, other)],
      () => [
        cu.cuMemsetD32(base + at, value, size / 4),
        model.fill(Buffer.from(Uint32Array.of(value).buffer), at, at + size),
      ],
      () => [cu.cuMemcpyDtoD(base + at, base + other, size), model.copy(model, at, other, other + size)],
    ];
    expect(steps[below(3)]()[0]).toBe(0);
    expect(cu.read(base + other, size).equals(model.subarray(other, other + size))).toBe(true);
  }
  expect(cu.read(base, SIZE).equals(model)).toBe(true);
});

test('copying and filling 100 GiB takes no memory of the host', () => {
  const cu = start();
  const [from, to] = [made(cu.cuMemAlloc, 100 * GIB), made(cu.cuMemAlloc, 100 * GIB)];
  const before = process.memoryUsage.rss();
  const steps = [
    cu.cuMemcpyDtoD(to, from, 100 * GIB),
    cu.cuMemsetD8(from, 65, 99 * GIB),
    cu.cuMemcpyDtoD(to, from, 100 * GIB),
  ];
  expect([...steps, cu.read(to + 99 * GIB - 2, 4).toString()]).toEqual([0, 0, 0, 'AA\0\0']);
  expect(process.memoryUsage.rss() - before).toBeLessThan(100 * MIB);
});

test('pinned memory that the client still holds stays usable after restore()', () => {
  const slot = [null];
  start().cuMemAllocHost(slot, 8 * MIB);
  const view = new Uint8Array(koffi.view(slot[0], 8 * MIB)).fill(1);
  gpu.restore();
  expect(view.fill(2, 4 * MIB).subarray(4 * MIB - 1, 4 * MIB + 1)).toEqual(Uint8Array.of(1, 2));
});

test('a device pointer in the place of host memory gets a status, freed or not', () => {
  const cu = start();
  const [kept, freed] = [made(cu.cuMemAlloc, 8), made(cu.cuMemAlloc, 8)];
  cu.cuMemFree(freed);
  expect([cu.cudaMemcpy(kept, freed, 8, 1), cu.cudaMemcpy(freed, kept, 8, 4)]).toEqual([1, 1]);
});

test('host memory cannot be registered twice', () => {
  const { cuMemHostRegister: register } = start();
  const bytes = Buffer.alloc(MIB);
  expect([register(bytes.subarray(100), 100, 0), register(bytes, 101, 0), register(bytes, 100, 0)]).toEqual([
    0, 712, 0,
  ]);
});

test('mapped memory works across mappings once it has access, and is held until it is unmapped', () => {
  const cu = start();
  const PART = 2 * MIB;
  const [onDevice, writable] = [
    [1, 0, 1, 0, 0, 0, 0, 0],
    [1, 0, 3],
  ];
  const base = made(cu.cuMemAddressReserve, 3 * PART, 0, 0, 0);
  for (const at of [base, base + PART]) {
    const handle = made(cu.cuMemCreate, PART, onDevice, 0);
    expect([cu.cuMemMap(at, PART, 0, handle, 0), cu.cuMemMap(at, PART, 0, handle, 0), cu.cuMemRelease(handle)]).toEqual(
      [0, 1, 0],
    );
  }
  const write = (at) => cu.cuMemcpyHtoD(at - 2, Buffer.from('span'), 4);
  const used = () => 256 * GIB - made(cu.cuMemGetInfo, null);
  expect([write(base + PART), cu.cuMemSetAccess(base, 2 * PART, writable, 1), write(base + PART)]).toEqual([1, 0, 0]);
  expect([cu.read(base + PART - 2, 4).toString(), write(base + 2 * PART), used()]).toEqual(['span', 1, 2 * PART]);
  expect([cu.cuMemUnmap(base, 2 * PART), used()]).toEqual([0, 0]);
});
