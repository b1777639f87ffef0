// What the layer adds to a real call, and whether a call of the mock slows down among many objects.
import koffi from 'koffi';
import { compare, execute, node, perTurn, type Row, root } from './measure';

const { mockGpu } = require(`${root}/dist/mock`) as typeof import('../lib/mock');

/** Prints the nanoseconds of the cheapest OpenCL call there is, at its best. */
const TIME_A_CALL = `const library = require('koffi').load('libOpenCL.so.1');
  const [platform, size] = [[0], Buffer.alloc(8)];
  library.func('int clGetPlatformIDs(uint, _Out_ uint64 *, void *)')(1, platform, null);
  const ask = library.func('int clGetPlatformInfo(uint64, uint, size_t, void *, void *)');
  const times = Array.from({ length: 30 }, () => {
    const start = performance.now();
    for (let turn = 0; turn < 20000; turn++) if (ask(platform[0], 0x902, 0, null, size) !== 0) process.exit(1);
    return (performance.now() - start) * 50;
  });
  console.log(Math.min(...times));`;

function measureInject(what: string, fault: string, must?: number): Row {
  const command = ['dist/cli.js', 'inject', '--fail', fault, '--', process.execPath, '-e', TIME_A_CALL];
  const layered = () => Number(execute(process.execPath, command).stdout);
  const direct = () => Number(node(TIME_A_CALL).stdout);
  return { what, baseline: 'a direct call', must, ...compare(15, 'ns', layered, direct) };
}

function measureCrowd(): Row[] {
  const gpu = mockGpu();
  const library = koffi.load(gpu.libraryPath);
  const [allocate, pin] = ['cuMemAlloc_v2', 'cuMemAllocHost_v2'].map((name) =>
    library.func(`int ${name}(_Out_ uint64 *, size_t)`),
  );
  const [free, unpin] = ['cuMemFree_v2', 'cuMemFreeHost'].map((name) => library.func(`int ${name}(uint64)`));
  const fill = library.func('int cuMemsetD8_v2(uint64, uint8, size_t)');
  if (!allocate || !pin || !free || !unpin) return [];
  const must = (status: number) => {
    if (status !== 0) throw new Error(`The mock returned ${status}`);
  };
  must(library.func('int cuInit(uint)')(0));
  must(library.func('int cuCtxCreate_v2(_Out_ void **, uint, int)')([null], 0, 0));

  const slot = [0];
  const live: number[] = [];
  const among = (count: number, call: (turn: number) => void) => () => {
    while (live.length > count) must(free(live.pop()));
    while (live.length < count) live.push(allocate(slot, 256) === 0 ? (slot[0] ?? 0) : 0);
    return perTurn(20_000, (turns) => {
      for (let turn = 0; turn < turns; turn++) call(turn);
    })();
  };
  const calls: Record<string, (turn: number) => void> = {
    'allocate and free': () => must(allocate(slot, 256) || free(slot[0])),
    'the same, pinned': () => must(pin(slot, 256) || unpin(slot[0])),
    'fill one of them': () => must(fill(live[5], 0, 256)),
  };
  // This one also walks through megabytes that the processor has not cached, which ten objects cannot show.
  const scattered = (turn: number) => must(fill(live[(turn * 7919) % live.length], 0, 256));
  const rows = Object.entries({ ...calls, 'fill each in turn': scattered }).map(([what, call]) => ({
    what: `mock with 10,000 objects: ${what}`,
    baseline: 'with ten',
    must: call === scattered ? undefined : 1.5,
    ...compare(30, 'ns', among(10_000, call), among(10, call)),
  }));
  gpu.restore();
  return rows;
}

export const measureMock = (): Row[] => [
  measureInject('a call through inject, with no fault on it', 'clFinish=-5', 1.2),
  measureInject('the same, with a fault that never strikes', 'clGetPlatformInfo=-5,after=1000000000'),
  ...measureCrowd(),
];
