const { libraryIds } = require('../lib/status/catalogue');
const { describeStatus, interpret, nameOf, vendorTextOf } = require('../lib/status/describe');
const { codesOf } = require('../lib/status/codes');
const { advice } = require('../lib/status/generated/prose');

const CATEGORIES = [
  'out-of-memory',
  'no-device',
  'installation',
  'invalid-usage',
  'compilation',
  'kernel-fault',
  'hardware',
  'unsupported',
  'not-ready',
  'internal',
  'unknown',
];
const FATAL_IN_CUDA = [214, 220, 226, 700, 702, 710, 714, 715, 716, 717, 718, 719, 721, 810, 911];
const FATAL = { cuda: FATAL_IN_CUDA, cudart: FATAL_IN_CUDA, nccl: [1, 2, 3, 5, 6], nvml: [15, 16], opencl: [-1121] };

const failuresOf = (library) =>
  [...new Set(Object.values(codesOf(library)))]
    .filter((code) => code !== 0)
    .map((code) => describeStatus(library, code));

/** Every hint of a library, those for single calls included. */
const hintsOf = (library) =>
  Object.entries(advice[library]).flatMap(([name, { hint, calls = {} }]) =>
    [hint, ...Object.values(calls)].map((text) => ({ name, text })),
  );

const wordsOf = (text) => text.toLowerCase().match(/[a-z]+/g);

describe.each(libraryIds)('the advice for %s', (library) => {
  const failures = failuresOf(library);
  const hints = hintsOf(library);

  test('stands under the first name of every failure, and under no alias or success', () => {
    expect(Object.keys(advice[library]).sort()).toEqual(failures.map(({ name }) => name).sort());
  });

  test('gives every failure a category', () => {
    expect(failures.filter(({ name }) => !CATEGORIES.includes(advice[library][name].category))).toEqual([]);
  });

  test('describes a failure exactly where the vendor has no text for it', () => {
    const wrong = failures.filter(
      ({ code, name }) => Boolean(vendorTextOf(library, code)) === Boolean(advice[library][name].description),
    );
    expect(wrong).toEqual([]);
  });

  test('has descriptions that fit into the middle of a message', () => {
    const phrase = library === 'nvml' ? /^[^.]{5,70}$/ : /^[a-z][^.]{5,70}$/;
    expect(
      Object.values(advice[library]).filter(({ description }) => description && !phrase.test(description)),
    ).toEqual([]);
  });

  test('has hints that say more than the name and the description', () => {
    const thin = hints.filter(({ name, text }) => {
      const known = new Set(wordsOf(`${name} ${describeStatus(library, name).description}`));
      return new Set(wordsOf(text).filter((word) => !known.has(word))).size < 10;
    });
    expect(thin).toEqual([]);
  });

  test('keeps each hint to three whole sentences on one line', () => {
    const wrong = hints.filter(
      ({ text }) => text.length > 450 || text.split('. ').length > 3 || !/^\S.*\.$/.test(text) || / {2}/.test(text),
    );
    expect(wrong).toEqual([]);
  });

  test('gives no two failures the same hint', () => {
    expect(new Set(failures.map(({ hint }) => hint)).size).toBe(failures.length);
  });

  test('marks as fatal exactly the statuses that lose the context', () => {
    expect(failures.filter(({ fatal }) => fatal).map(({ code }) => code)).toEqual(FATAL[library] ?? []);
  });

  test('says how to start over after a fatal status', () => {
    expect(failures.filter(({ fatal, hint }) => fatal && !/restart|reboot|create a new/i.test(hint))).toEqual([]);
  });

  test('reaches every hint that is written for a call', () => {
    for (const { code, name, hint } of failures) {
      for (const [call, text] of Object.entries(advice[library][name].calls ?? {})) {
        expect(text).not.toBe(hint);
        expect(interpret(library, code, call).hint).toBe(text);
      }
    }
  });
});

test.each([
  ['cuda', 2, 'out-of-memory'],
  ['cuda', 34, 'installation'],
  ['cuda', 100, 'no-device'],
  ['cuda', 600, 'not-ready'],
  ['cuda', 700, 'kernel-fault'],
  ['cuda', 803, 'installation'],
  ['cuda', 804, 'installation'],
  ['cudart', 35, 'installation'],
  ['cudart', 100, 'no-device'],
  ['cudart', 600, 'not-ready'],
  ['nvml', 18, 'installation'],
  ['nvrtc', 6, 'compilation'],
  ['opencl', -1, 'no-device'],
  ['opencl', -11, 'compilation'],
  ['opencl', -1001, 'no-device'],
])('%s status %i counts as %s', (library, code, category) => {
  expect(describeStatus(library, code).category).toBe(category);
});

test.each([
  ['cuda', 1, 'cuInit', 'cuInit(0)'],
  ['cuda', 1, 'cuLaunchKernel_ptsz', 'validateLaunch()'],
  ['cuda', 1, 'cuMemcpyHtoD_v2', 'destination comes first'],
  ['cuda', 1, 'cuMemFree_v2', 'freed already'],
  ['cuda', 2, 'cuCtxCreate_v4', 'A context needs'],
  ['cuda', 500, 'cuModuleGetFunction', 'nvrtcGetLoweredName'],
  ['cuda', 999, 'cuInit', 'modprobe'],
  ['cudart', 2, 'cudaMallocHost', 'page-locked'],
  ['cusparse', 1, 'cusparseCreate', 'no visible GPU'],
  ['cublas', 1, 'cublasCreate_v2', 'CUDA_LAUNCH_BLOCKING=1'],
  ['opencl', -5, 'clFinish', 'not to a lack of memory'],
  ['opencl', -5, 'clWaitForEvents', 'not to a lack of memory'],
  ['opencl', -5, 'clEnqueueReadBuffer', 'not to a lack of memory'],
  ['opencl', -5, 'clEnqueueNDRangeKernel', 'CL_KERNEL_WORK_GROUP_SIZE'],
  ['opencl', -36, 'clFinish', 'Recreate the context'],
])('%s status %i from %s gets a hint of its own', (library, code, call, phrase) => {
  expect(interpret(library, code, call).hint).toContain(phrase);
  expect(interpret(library, code).hint).not.toContain(phrase);
});

test('a call without a hint of its own gets the general one', () => {
  expect(interpret('opencl', -5, 'clCreateSampler').hint).toBe(describeStatus('opencl', -5).hint);
});

test.each(['cuda', 'cudart'])('a kernel fault in %s is traced to an earlier launch', (library) => {
  for (const code of [700, 702, 710, 714, 715, 716, 717, 718, 719, 721]) {
    expect(describeStatus(library, code).hint).toContain('earlier launch');
  }
});

test('runtime users are never sent to a function or constant of the driver API', () => {
  expect(hintsOf('cudart').filter(({ text }) => /\b(cu[A-Z]|CU_)/.test(text))).toEqual([]);
  const calls = Object.values(advice.cudart).flatMap((entry) => Object.keys(entry.calls ?? {}));
  expect(calls.filter((call) => !call.startsWith('cuda'))).toEqual([]);
});

test("cuDNN 8's allocation failure points at GPU memory, by its name and by its old number", () => {
  const name = 'CUDNN_STATUS_ALLOC_FAILED';
  expect(nameOf('cudnn', 2)).toBeUndefined();
  expect(describeStatus('cudnn', name).hint).toContain('GPU memory');
  expect(interpret('cudnn', 2, undefined, { name }).hint).toContain('GPU memory');
});
