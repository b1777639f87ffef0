const { readFileSync } = require('node:fs');
const {
  cuda,
  CudaException,
  explain,
  fromError,
  GpuError,
  ProblemError,
  reviveError,
  VulkanError,
} = require('gpu-errors');
const lines = require('./fixtures/explain/lines.json');
const { thrown } = require('./support/thrown');

const all = (input) => explain(input, { problems: true });
const summary = (input) => all(input).map((found) => found.id ?? found.name ?? found.file);
const hint = (pattern) => expect.stringMatching(pattern);

test.each([
  ['vk::Device::waitForFences: ErrorDeviceLost', { library: 'vulkan', code: -4, fatal: true }],
  ['vkCreateDevice failed -3', { library: 'vulkan', code: -3 }],
  [
    'ggml_vulkan: Device memory allocation of size 2147483648 failed.\nggml_vulkan: vk::Device::allocateMemory: ErrorOutOfDeviceMemory',
    {
      library: 'vulkan',
      code: -2,
      facts: { requestedBytes: 2 ** 31 },
      hint: hint(/^The allocation needs 2\.0 GiB\. Lower the context/),
    },
  ],
  ['ROCm error: out of memory', { library: 'hip', code: 2 }],
  ['Present failed: DXGI_ERROR_DEVICE_REMOVED (0x887A0005)', { id: 'direct3d/device-removed', fatal: true, count: 1 }],
  [
    'InsufficientMemoryError: A context size of 32768 is too large for the available VRAM',
    { type: 'problem', category: 'out-of-memory', hint: hint(/context length.*fewer layers/) },
  ],
  [
    'allocating 4096.00 MiB on device 1: cudaMalloc failed: out of memory\nllama_init_from_model: failed to allocate buffer for kv cache',
    {
      library: 'cudart',
      code: 2,
      facts: { requestedBytes: 2 ** 32, device: 1 },
      hint: hint(/^(?!.*garbage).*context length/),
    },
  ],
  [
    'CUDA out of memory. Tried to allocate 512.00 MiB. GPU 0 has a total capacity of 23.64 GiB of which 301.50 MiB is free.',
    {
      code: 2,
      facts: { requestedBytes: 2 ** 29, freeBytes: 316145664, totalBytes: 25383256719, device: 0 },
      hint: hint(/^The allocation needs 512 MiB on device 0, and 301 MiB of 23\.6 GiB are free\./),
    },
  ],
  [
    'BFCArena::AllocateRawInternal Failed to allocate memory for requested buffer of size 805306368',
    { id: 'onnxruntime/out-of-memory', category: 'out-of-memory', facts: { requestedBytes: 805306368 } },
  ],
  ['NoBinaryFoundError', { id: 'node-llama-cpp/no-binary', hint: hint(/doctor --scan/) }],
  [
    'The prebuilt binary for platform "win" "x64" with CUDA support is not compatible with the current system, falling back to using no GPU',
    { id: 'node-llama-cpp/cpu-fallback', description: hint(/runs on the CPU/) },
  ],
  [
    'OrtSessionOptionsAppendExecutionProvider_TensorRT: Failed to load shared library',
    { type: 'missing-library', hint: hint(/--ignore-scripts.*major versions/) },
  ],
  ['Failed to get a WebGPU adapter', { id: 'webgpu/no-adapter', category: 'no-device' }],
  ['ggml-cuda.cu:111: CUDA error', { id: 'ggml/abort', fatal: true, hint: hint(/CUDA_LOG_FILE/) }],
  [
    'Failed to detect CUDA version from `nvcc --version`: Unsupported CUDA version: 13',
    { id: 'onnxruntime/installer-too-old', facts: { found: '13' } },
  ],
  ['could not select device driver "nvidia" with capabilities: [[gpu]]', { id: 'container/no-toolkit' }],
  [
    'nvidia-container-cli: requirement error: unsatisfied condition: cuda>=12.6',
    { facts: { required: '12.6' }, hint: hint(/driver 560/) },
  ],
  [
    'with CUDA capability sm_100 is not compatible with the current PyTorch installation',
    { facts: { computeCapability: '10.0' }, hint: hint(/^sm_100 needs a build for CUDA 12\.8 or later\. Install/) },
  ],
  ["nvcc fatal : Unsupported gpu architecture 'compute_61'", { hint: hint(/^sm_61 needs CUDA 12\.9 or earlier\./) }],
  [
    'libcusparse.so.12: undefined symbol: __nvJitLinkAddData_12_1, version libnvJitLink.so.12',
    { id: 'cuda/nvjitlink-too-old', facts: { required: '12.1' } },
  ],
  ["libggml-vulkan.so: version `GLIBCXX_3.4.32' not found", { id: 'system/libstdcxx-too-old' }],
  [
    'Driver does not support the required nvenc API version. Required: 13.0 Found: 12.1',
    { facts: { required: '13.0', found: '12.1' } },
  ],
  [
    "NVRM: API mismatch: the client 'node' (pid 7)\nNVRM: has the version 580.65.06, but this kernel module has\nNVRM: the version 575.51.03.  Please",
    { id: 'nvrm/version-mismatch', facts: { required: '580.65.06', found: '575.51.03', blame: 'driver' } },
  ],
  [
    'NVRM: Xid (PCI:0000:17:00): 171, pid=4',
    { id: 'xid/171', facts: { xid: 171, blame: 'unclear' }, hint: hint(/Xid 171/) },
  ],
  ['cuCtxCreate_v2: 2', { library: 'cuda', code: 2 }],
  ['加载 Whisper（cpu） | 未找到 cublas64_12.dll，已回退 CPU', { file: 'cublas64_12.dll' }],
  ['libNVVM cannot be found', { type: 'missing-library' }],
  [
    'Error: The specified module could not be found.\nC:\\app\\node_modules\\@tensorflow\\tfjs-node\\lib\\napi-v8\\tfjs_binding.node',
    { type: 'missing-library', hint: hint(/^tensorflow\.dll is not beside the addon(?!.*CUDA)/) },
  ],
  [
    'GPU process exited unexpectedly: exit_code=-1073741515',
    { id: 'chromium/gpu-process-dll', hint: hint(/^(?!.*CUDA)/) },
  ],
  [
    'Error: The specified module could not be found.\nC:\\app\\node_modules\\gl\\build\\Release\\webgl.node',
    { type: 'missing-library', hint: hint(/^Windows could not find a DLL that webgl\.node needs(?!.*CUDA)/) },
  ],
  ['Process exited with code 3221225781', { type: 'missing-library', file: null, hint: hint(/^(?!.*CUDA)/) }],
  ['{"level":50,"msg":"cuInit failed","status":100}', { library: 'cuda', code: 100 }],
  ['level=error msg="CUDA error" code=700 id=4', { code: 700 }],
  ['level=error msg="NVML init failed" error="Driver Not Loaded"', { library: 'nvml', code: 9 }],
])('%s', (text, first) => {
  expect(all(text)[0]).toMatchObject(first);
});

describe('nothing is found', () => {
  const ordinary = readFileSync(require.resolve('./fixtures/explain/ordinary.log'), 'utf8');

  test('in ordinary service, build and system logs that name a GPU, together or line by line', () => {
    expect(ordinary.split('\n').filter((line) => all(line).length > 0)).toEqual([]);
    expect(all(ordinary)).toEqual([]);
  });

  test('in the lookalikes, but for a library of the wrong version', () => {
    const found = lines.filter(({ none }) => none).flatMap(({ text }) => summary(text));
    expect(found).toEqual(['cuda/mixed-versions', 'cuda/driver-lacks-symbol']);
  });
});

describe('a problem', () => {
  test('is returned only where it is asked for', () => {
    expect([explain('NoBinaryFoundError'), explain('NoBinaryFoundError', { problems: false })]).toEqual([[], []]);
  });

  test('has just these fields, and facts only where some are known', () => {
    expect(Object.keys(all('NoBinaryFoundError')[0])).toEqual([
      'type',
      'id',
      'description',
      'category',
      'fatal',
      'hint',
      'line',
      'count',
    ]);
  });

  test('sharpens the hint of its status also where it is not returned', () => {
    const log =
      'GPU with CUDA capability sm_120 is not compatible with the current\nCUDA error: no kernel image is available';
    expect(summary(log)).toEqual(['cudaErrorNoKernelImageForDevice', 'pytorch/gpu-not-supported']);
    expect(explain(log)).toMatchObject([{ facts: { computeCapability: '12.0' }, hint: hint(/^sm_120 needs/) }]);
  });

  test('gives its size to no allocation that failed much later', () => {
    const log = `Device memory allocation of size 4096 failed.${'\n'.repeat(60)}clCreateBuffer failed: -4`;
    expect(explain(log)[0]).not.toHaveProperty('facts');
  });

  test.each([
    [
      'a status before the abort that reports it',
      ['ggml-cuda.cu:111: CUDA error', 'CUDA error: misaligned address'],
      'cudaErrorMisalignedAddress',
    ],
    [
      'a named file before the tool that lacks it',
      ['NoBinaryFoundError', 'libcublas.so.13: cannot open shared object file'],
      'libcublas.so.13',
    ],
    [
      "the card's fault before the application's",
      ['NVRM: Xid (PCI:0000:17:00): 31, pid=400', 'NVRM: Xid (PCI:0000:17:00 GPU-I:03): 48, pid=1'],
      'xid/48',
    ],
    [
      'a lost card before the status that follows from it',
      ['cudaErrorLaunchFailure', 'NVRM: Xid (PCI:0000:17:00): 79, pid=1'],
      'xid/79',
    ],
    [
      'an Xid before the one that only follows it',
      ['NVRM: Xid (PCI:0000:17:00): 45, pid=1', 'NVRM: Xid (PCI:0000:17:00): 13, pid=1'],
      'xid/13',
    ],
  ])('leaves %s', (_, log, first) => {
    const found = summary(log.join('\n'));
    expect([found[0], found.length]).toEqual([first, 2]);
  });
});

describe('a hint fits the system that the log shows', () => {
  const hintAt = (path) => explain(`cuInit failed: unknown error\n    at start (${path})`)[0].hint;

  test.each([
    ['libggml-metal.dylib', /outside app\.asar/],
    ['libMoltenVK.dylib', /outside app\.asar/],
    ['libvulkan.1.dylib', /brew install/],
    ['libOpenCL.dylib', /-framework OpenCL/],
    ['libcudart.10.0.dylib', /^Use a Metal or CPU build/],
  ])('and gives a Mac that lacks %s advice for a Mac', (file, advice) => {
    const [found] = all(`dyld[812]: Library not loaded: @rpath/${file}`);
    expect(found).toMatchObject({ file, hint: hint(advice) });
    expect(found.hint).not.toMatch(/LD_LIBRARY_PATH|Debian/);
  });

  test('and has no Linux command for a Windows path', () => {
    expect(hintAt('C:\\app\\main.js:3:1')).toMatch(/^(?!.*(?:modprobe|On Linux))Reload/);
    expect(hintAt('/home/app/main.js:3:1')).toMatch(/modprobe/);
  });

  test("also where only an error's stack shows it", () => {
    const error = Object.assign(new Error('cuInit returned 999'), { stack: 'Error\n    at D:\\app\\main.js:1:1' });
    expect(fromError(error).hint).not.toMatch(/modprobe/);
  });
});

describe('a bare number', () => {
  test.each([
    [2, undefined, expect.not.arrayContaining(['hip'])],
    [-4, undefined, ['opencl']],
    [-4, 'vulkan', ['vulkan']],
    [2, 'hip', ['hip']],
    [-1000069000, undefined, ['vulkan']],
    [1052, undefined, ['hip']],
    [5, 'vulkan', []],
  ])('%d with the library %s is of %j', (code, library, libraries) => {
    expect(explain(code, { library }).map((found) => found.library)).toEqual(libraries);
  });
});

describe('fromError', () => {
  const foreign = new Error('nvidia-container-cli: requirement error: unsatisfied condition: cuda>=12.6');

  test('gives a ProblemError, which is stored and read back whole', () => {
    const error = fromError(foreign);
    const fields = {
      problem: 'container/driver-too-old',
      code: 'ERR_GPU_PROBLEM',
      facts: { required: '12.6' },
      fatal: false,
    };
    for (const copy of [error, reviveError(JSON.stringify(error))]) {
      expect([copy instanceof ProblemError, copy instanceof GpuError, copy.cause.message]).toEqual([
        true,
        true,
        foreign.message,
      ]);
      expect(copy).toMatchObject(fields);
      expect(all(copy)).toEqual([{ ...all(foreign)[0], count: 2 }]);
    }
  });

  test.each([
    foreign.message,
    'loading weights: cudaMalloc failed: out of memory',
    'libcufft.so.11: cannot open shared object file',
    'Process exited with code 3221225781',
  ])('keeps the message %j, and starts its stack at the caller', function theCaller(message) {
    const error = fromError(new Error(message));
    expect(error.message).toContain(message);
    expect(error.message).not.toMatch(/unnamed|Tried/);
    expect(error.stack.split('\n').slice(0, 2)).toEqual([
      expect.stringContaining(message),
      expect.stringContaining(__filename),
    ]);
  });

  test("gives Vulkan's call in the vendor's spelling", () => {
    const error = fromError(new Error('vk::Queue::submit: ErrorDeviceLost'));
    expect([error instanceof VulkanError, error.call]).toEqual([true, 'vkQueueSubmit']);
  });

  test('reads the name of an error class whose message is empty', () => {
    expect(fromError(new (class NoBinaryFoundError extends Error {})()).problem).toBe('node-llama-cpp/no-binary');
  });

  test('does not blame a failure on a harmless warning in its output', () => {
    const stderr = '[1:0902/141605.106:ERROR:gpu_init.cc(441)] Passthrough is not supported, GL is disabled';
    expect(summary(stderr)).toEqual(['chromium/gl-disabled']);
    expect(fromError(Object.assign(new Error('Navigation timed out'), { stderr }))).toBeUndefined();
  });
});

describe('facts from the caller of a check', () => {
  const facts = { requestedBytes: 2n ** 32n, freeBytes: 301.5 * 2 ** 20 };
  const expected = {
    facts: { requestedBytes: 2 ** 32, freeBytes: 316145664 },
    hint: hint(/^The allocation needs 4\.0 GiB, and 301 MiB are free\. \w/),
  };

  test('are on the error and start its hint', () => {
    expect(thrown(() => cuda.throwIfFailed(2, { call: 'cuMemAlloc', facts }))).toMatchObject(expected);
    expect(new CudaException(2, { facts })).toMatchObject(expected);
    expect(thrown(() => cuda.wrap(() => 2, { facts: (given) => given })(facts))).toMatchObject(expected);
  });

  test('never take the place of the failure where they are wrong', () => {
    const wrong = [
      { requestedBytes: -1, device: '0; rm', required: 'free text', other: 1 },
      'text',
      () => JSON.parse('{'),
    ];
    for (const given of wrong) {
      const error = thrown(cuda.wrap(() => 2, { facts: given }));
      expect([error.code, 'facts' in error]).toEqual([2, false]);
    }
  });
});

test("a user's folder that is named like a GPU addon makes no GPU failure", () => {
  expect(all('Error: The specified module could not be found.\nC:\\Users\\Dawn\\app\\sharp.node')).toEqual([]);
});
