// Calls every export of the mock. It runs the source in this process, so that sanitizers can watch it.
const koffi = require('koffi');
const { mockGpu } = require('../lib/mock');
const { mockCalls } = require('../lib/mock/generated/calls');
const { mockFunctions } = require('./support/mock-functions');

const NOT_SUPPORTED = { cuda: 801, cudart: 801, cusparse: 10, cublas: 15, nvml: 3, opencl: -59 };
const INJECTED = { cuda: 304, cudart: 304, cusparse: 7, cublas: 14, nvml: 999, opencl: -6 };
const UNRECORDED = /^cuGetError|^cuLogs(Current|DumpToMemory)/;

const dim3 = koffi.struct({ x: 'uint', y: 'uint', z: 'uint' });
const fallible = mockFunctions().filter(({ form }) => form !== 'INFALLIBLE');

let gpu;
afterEach(() => gpu.restore());

/** A mock on which each library is started, and a way to call a function with one number for all that is no pointer. */
function start() {
  gpu = mockGpu();
  const library = koffi.load(gpu.libraryPath);
  library.func('int cudaFree(void *)')(null);
  library.func('int nvmlInit_v2()')();
  return ({ symbol, types = [], form }, number = 0) => {
    const errcode = [1];
    const args = types.map((type, at) => {
      if (form === 'WITH_ERRCODE' && at === types.length - 1) return ['_Inout_ int *', errcode];
      if (type === 'dim3') return [dim3, { x: number, y: number, z: number }];
      // A `void*` is mostly a handle, which is then a made-up one.
      return ['size_t', type.includes('*') && type !== 'void*' ? 0 : number];
    });
    const parameters = args.map(([type]) => (type === '_Inout_ int *' ? koffi.inout('int *') : type));
    const result = library.func(symbol, 'int', parameters)(...args.map(([, value]) => value));
    return form === 'WITH_ERRCODE' ? errcode[0] : result;
  };
}

test('a function that is not simulated answers "not supported", and shows in calls()', () => {
  const call = start();
  const unsimulated = fallible.filter(({ simulated }) => !simulated);
  const before = gpu.calls().length;
  const results = unsimulated.map((entry) => [entry.symbol, call(entry)]);
  expect(unsimulated.length).toBeGreaterThan(2000);
  expect(results).toEqual(
    unsimulated.map(({ symbol, library, form }) => [
      symbol,
      form === 'UNSIMULATED_POINTER' ? 0 : NOT_SUPPORTED[library],
    ]),
  );
  expect(gpu.calls().slice(before)).toEqual(
    unsimulated.map(({ name, library }) => ({ call: name, status: NOT_SUPPORTED[library] })),
  );
});

test.each(Object.keys(INJECTED))(
  'every function of %s that has a status can be failed, by each of its symbols',
  (id) => {
    const call = start();
    for (const name of mockCalls[id]) gpu.fail(name, INJECTED[id]);
    const entries = fallible.filter(({ name }) => mockCalls[id].includes(name));
    expect(new Set(entries.map(({ name }) => name)).size).toBe(mockCalls[id].length);
    expect(entries.filter((entry) => call(entry) !== INJECTED[id]).map(({ symbol }) => symbol)).toEqual([]);
    expect(gpu.calls().filter(({ status }) => status === INJECTED[id])).toHaveLength(
      entries.filter(({ name }) => !UNRECORDED.test(name)).length,
    );
  },
);

test.each([0, 1, 3])('null pointers and %d for every number and handle get a status, and no crash', (number) => {
  const call = start();
  // The runtime would call that made-up function, or write through that made-up address, as the real one does.
  const trusting = /LaunchHostFunc|cuPointerGetAttribute/;
  const simulated = fallible.filter((entry) => entry.simulated && !(number && trusting.test(entry.name)));
  const statuses = simulated.map((entry) => {
    // The call before may have ended the context.
    call({ symbol: 'cudaFree', types: ['void*'] });
    return call(entry, number);
  });
  expect(statuses.filter((status) => status !== 0).length).toBeGreaterThan(300);
});
