// What a failure in a supervised process is said to be, and what follows it.
const { existsSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const { CudaException, ProblemError, retryOnOutOfMemory } = require('gpu-errors');
const { mockGpu } = require('gpu-errors/mock');
const { scratch } = require('./support/files');
const { needs, vendor } = require('./support/machine');
const { inChild, until } = require('./support/processes');
const { isAlive, MODULE, rejection, supervised } = require('./support/supervised');

const OUT_OF_MEMORY = 'Returning 2 (CUDA_ERROR_OUT_OF_MEMORY) from cuMemAlloc';
const FAULT = 'Returning 700 (CUDA_ERROR_ILLEGAL_ADDRESS) from cuCtxSynchronize';
const GGML_OUT_OF_MEMORY =
  'ggml_backend_cuda_buffer_type_alloc_buffer: allocating 4096.00 MiB on device 0: cudaMalloc failed: out of memory';
const ABORT = { kill: 'SIGABRT' };

const failureOf = (...steps) => rejection(supervised().call('perform', ...steps));
const posix = needs('linux');

describe('a death', () => {
  needs('nvidia', 'no GPU')("after cuInit on NVIDIA's driver is named from the driver's log alone", async () => {
    const source = `() => {
      require('koffi').load(${JSON.stringify(vendor.driver)}).func('int cuInit(uint)')(0);
      require('koffi').load('libc.so.6').func('void abort()')();
    }`;
    const error = await rejection(supervised().call('evaluate', source));
    expect(error).toBeInstanceOf(CudaException);
    expect(error).toMatchObject({ name: 'CUDA_ERROR_NO_DEVICE', call: 'cuInit', mock: false, signal: 'SIGABRT' });
    expect(error.log).toMatch(/^\S+ Returning 100 \(CUDA_ERROR_NO_DEVICE\) from cuInit$/);
  });

  posix.each(['stdout', 'stderr', 'console', 'driver'])('is named from what went to %s', async (place) => {
    expect(await failureOf({ [place]: FAULT }, ABORT)).toMatchObject({
      code: 700,
      fatal: true,
      message: expect.stringMatching(/^The process of module.cjs was killed by SIGABRT during perform: cuCtxSync/),
      log: expect.stringContaining(FAULT),
    });
  });

  posix('is put down to the fatal failure, and not to one that was handled before it', async () => {
    const steps = [{ driver: OUT_OF_MEMORY }, { stderr: 'ggml-cuda.cu:111: CUDA error' }, { driver: FAULT }];
    expect(await failureOf(...steps, ABORT)).toMatchObject({ code: 700, fatal: true });
  });

  posix("is put down to the driver's last failure, and not to a lack of memory that was handled", async () => {
    const last = 'Returning 209 (CUDA_ERROR_NO_BINARY_FOR_GPU) from cuLaunchKernel';
    expect(await failureOf({ driver: OUT_OF_MEMORY }, { driver: last }, ABORT)).toMatchObject({ code: 209 });
  });

  posix.each([
    ['SIGABRT', false],
    ['SIGSEGV', true],
  ])('by %s after a failure that is not fatal doubts that cause: %s', async (kill, doubts) => {
    const { code, hint } = await failureOf({ driver: OUT_OF_MEMORY }, { kill });
    expect([code, hint.includes('may also have survived')]).toEqual([2, doubts]);
  });

  posix('is not put down to old output because a stream was left open', async () => {
    const model = supervised();
    await model.stream('count', 5).next();
    await model.call('perform', { driver: OUT_OF_MEMORY });
    expect(await rejection(model.call('perform', ABORT))).toMatchObject({ problem: 'process/crashed' });
  });

  posix('with no cause has the signal and the last output, and blames no GPU', async () => {
    const error = await failureOf({ stderr: 'ggml_vulkan: No devices found.\nlast words' }, { kill: 'SIGSEGV' });
    expect(error).toBeInstanceOf(ProblemError);
    expect(error).toMatchObject({ problem: 'process/crashed', category: 'unknown', signal: 'SIGSEGV' });
    expect(error.log).toMatch(/last words$/);
    expect(`${error.message} ${error.hint}`).not.toMatch(/GPU|CUDA|driver/);
  });

  posix.each([
    [{ kill: 'SIGKILL' }, { hint: expect.stringMatching(/^That signal usually comes from outside/) }],
    [{ exit: 0 }, { exitCode: 0, message: expect.stringContaining('exited with status 0 during perform') }],
  ])('by %j says so', async (step, expected) => {
    expect(await failureOf(step)).toMatchObject({ problem: 'process/crashed', ...expected });
  });

  posix.each(['stdout', 'stderr', 'driver'])('is not put down to what an earlier call wrote to %s', async (place) => {
    const model = supervised();
    for (let round = 0; round < 200; round++) {
      await model.call('perform', { [place]: OUT_OF_MEMORY });
      expect((await rejection(model.call('perform', { error: 'plain' }))).constructor).toBe(Error);
    }
    await model.call('perform', { [place]: OUT_OF_MEMORY });
    const error = await rejection(model.call('perform', ABORT));
    expect([error.problem, error.log]).toEqual(['process/crashed', undefined]);
  });

  posix('rejects every call in flight, with what was written since the oldest began', async () => {
    const model = supervised();
    const oldest = rejection(model.call('perform', { driver: FAULT }, { sleep: 60_000 }));
    await model.call('echo');
    expect([await rejection(model.call('perform', ABORT)), await oldest]).toMatchObject([{ code: 700 }, { code: 700 }]);
  });

  posix('keeps its cause in the middle of a flood', async () => {
    const error = await failureOf({ flood: 2 }, { stderr: GGML_OUT_OF_MEMORY }, { flood: 5 }, ABORT);
    expect(error).toMatchObject({ category: 'out-of-memory', facts: { requestedBytes: 2 ** 32 } });
    expect([error.log.includes(GGML_OUT_OF_MEMORY), error.log.length < 9000]).toEqual([true, true]);
  });

  posix('of an idle process is reported, and the next call works', async () => {
    const model = supervised();
    const pid = await model.call('perform', { stderr: OUT_OF_MEMORY });
    process.kill(pid, 'SIGKILL');
    await until(() => model.restarts.length === 1);
    expect(model.restarts[0].error).toMatchObject({
      problem: 'process/crashed',
      message: expect.stringMatching(/idle/),
    });
    expect(await model.call('perform')).not.toBe(pid);
  });

  test('is labelled where the child ran on the mock', async () => {
    const gpu = mockGpu();
    const model = supervised({ env: gpu.env() });
    gpu.restore();
    expect(await rejection(model.call('perform', { stderr: FAULT }, { exit: 1 }))).toMatchObject({ mock: true });
  });

  posix('follows a write to the channel', async () => {
    const call = supervised().call('evaluate', "() => require('node:fs').writeSync(3, 'a line that is no frame\\n')");
    await expect(call).rejects.toThrow(/wrote to descriptor 3/);
  });
});

describe('a hang', () => {
  test('past the timeout ends the process, and has the cause where there is one', async () => {
    const model = supervised({ timeoutMs: 2000 });
    const pid = await model.call('perform');
    expect(await rejection(model.call('perform', { hang: true }))).toMatchObject({
      problem: 'process/timeout',
      message: expect.stringContaining('timed out after 2000 ms during perform'),
    });
    const stream = model.stream('count', 1, { driver: FAULT }, { hang: true });
    await stream.next();
    expect([isAlive(pid), await rejection(stream.next())]).toMatchObject([false, { code: 700 }]);
  });

  test('while loading is one too', async () => {
    const file = join(scratch({ 'model.mjs': 'await new Promise(() => {});' }), 'model.mjs');
    await expect(supervised({ timeoutMs: 50 }, file).call('any')).rejects.toThrow(
      /timed out after 50 ms while loading/,
    );
  });

  test('of the parent is none of the child', async () => {
    const model = supervised({ timeoutMs: 2000 });
    await model.call('echo');
    const answer = model.call('echo', 1);
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2500);
    expect(await answer).toBe(1);
  });
});

describe('a plain error', () => {
  test('of the system stays what it is after a failed start', async () => {
    const source = `() => {
      require('node:fs').appendFileSync(process.env.CUDA_LOG_FILE, 'Returning 100 (CUDA_ERROR_NO_DEVICE) from cuInit\\n');
      require('node:fs').readFileSync('no-such-model.gguf');
    }`;
    expect(await rejection(supervised().call('evaluate', source))).toMatchObject({ code: 'ENOENT' });
  });

  test.each([
    ['its own words', [{ error: 'CUDA error: out of memory' }], { category: 'out-of-memory' }],
    ['the output', [{ stderr: GGML_OUT_OF_MEMORY }, { error: 'Failed' }], { facts: { requestedBytes: 2 ** 32 } }],
    ["the driver's log", [{ driver: FAULT }, { error: 'Failed' }], { code: 700, fatal: true }],
    [
      'a failed start',
      [{ driver: 'Returning 100 (CUDA_ERROR_NO_DEVICE) from cuInit' }, { error: 'Failed' }],
      { code: 100 },
    ],
    [
      'the output, where its words are vague',
      [{ driver: OUT_OF_MEMORY }, { error: 'llama: Failed to create context' }],
      { code: 2 },
    ],
  ])('is typed by %s', async (_, steps, expected) => {
    const error = await failureOf(...steps);
    expect(error).toMatchObject(expected);
    expect([error.cause.constructor, error.cause.message]).toEqual([Error, steps.at(-1).error]);
    expect(error.stack).toMatch(/^\w+: .*\n +at .*module\.cjs/);
  });

  test.each([
    [Error, [{ driver: 'Returning 1 (CUDA_ERROR_INVALID_VALUE) from cuMemcpyHtoD' }, { error: 'No such user' }]],
    [Error, [{ stderr: 'ggml_vulkan: No devices found.' }, { error: 'No such user' }]],
    [TypeError, [{ driver: OUT_OF_MEMORY }, { typeError: 'CUDA error: out of memory' }]],
  ])('stays a %p after %j', async (errorClass, steps) => {
    expect((await failureOf(...steps)).constructor).toBe(errorClass);
  });

  test('that shows a lack of memory is retried with a smaller size', async () => {
    const model = supervised();
    const failing = [{ stderr: GGML_OUT_OF_MEMORY }, { error: 'Failed to load model' }];
    const load = (size) => model.call('answer', size, ...(size > 8 ? failing : []));
    expect([await retryOnOutOfMemory(load, { start: 32 }), model.restarts]).toEqual([8, []]);
  });
});

describe('the process', () => {
  test.each([
    ['thrown', [{ check: 700 }]],
    ['shown by the output', [{ driver: FAULT }, { error: 'Failed' }]],
    ['caught by the module', [{ swallow: 700 }]],
  ])('is retired after a fatal error that was %s, and has gone before the next starts', async (_, steps) => {
    const model = supervised();
    const [pid, runs] = [await model.call('perform'), join(scratch(), 'runs')];
    await Promise.allSettled([model.call('perform', { note: runs }, ...steps)]);
    const sawOld = await model.call(
      'evaluate',
      `() => { try { return process.kill(${pid}, 0); } catch { return false; } }`,
    );
    expect([sawOld, readFileSync(runs, 'utf8')]).toEqual([false, `${pid}\n`]);
    expect(model.restarts).toMatchObject([{ error: { code: 700 }, restarts: 1, fallback: undefined }]);
  });

  test('is retired after a fatal error between calls', async () => {
    const model = supervised();
    const pid = await model.call('perform', { later: [{ swallow: 700 }] });
    await until(() => !isAlive(pid));
    expect(model.restarts).toMatchObject([{ error: { code: 700 } }]);
  });

  test('that is retired lets the other calls end by themselves, or says why they cannot', async () => {
    const model = supervised();
    const steps = [{ sleep: 60_000 }, { fatal: 'first' }, { fatal: 'second' }];
    const errors = await Promise.all(steps.map((step) => rejection(model.call('perform', step))));
    expect(errors.map(({ message }) => message.replace(/: an illegal.*/, ''))).toEqual([
      'The process of module.cjs was retired during this call: first',
      'first',
      'second',
    ]);
    expect([errors[0].fatal, errors[0].cause, model.restarts.length]).toEqual([true, errors[1], 1]);
  });

  test('that hangs after a fatal error is closed too, while the next one waits for it', async () => {
    const [model, file] = [supervised(), join(scratch(), 'poisoned')];
    const hung = rejection(model.call('perform', { swallow: 700 }, { note: file }, { hang: true }));
    await until(() => existsSync(file));
    await sleep(100);
    const waiting = rejection(model.call('echo'));
    await model.close();
    expect([(await hung).code, (await waiting).code]).toEqual(Array(2).fill('ERR_GPU_SUPERVISOR_CLOSED'));
  });

  test('stays after any other error', async () => {
    const model = supervised();
    const pid = await model.call('perform');
    for (const step of [{ check: 2 }, { check: 100 }, { error: 'a' }]) await rejection(model.call('perform', step));
    expect(await model.call('perform')).toBe(pid);
  });
});

describe('restarts', () => {
  const fail = (model, step = { exit: 1 }) => rejection(model.call('perform', step));

  test('go through the fallbacks, and then calls reject at once with the last cause', async () => {
    const fallbacks = [{ GPU: 'vulkan', EXTRA: '1' }, { GPU: 'none' }];
    const model = supervised({ env: { GPU: 'cuda', KEPT: 'kept' }, maxRestarts: 1, fallbacks });
    const source =
      "() => { console.log(process.env.GPU, process.env.KEPT, process.env.EXTRA ?? ''); process.exit(1); }";
    const errors = [];
    for (let call = 0; call < 7; call++) errors.push(await rejection(model.call('evaluate', source)));
    const logs = ['cuda kept', 'vulkan kept 1', 'none kept'].flatMap((log) => [log, log]);
    expect(errors.slice(0, 6).map(({ log }) => log)).toEqual(logs);
    expect(errors[6]).toBe(errors[5]);
    const used = [undefined, fallbacks[0], fallbacks[0], fallbacks[1], fallbacks[1]];
    expect(model.restarts).toEqual(used.map((fallback, at) => ({ error: errors[at], restarts: at + 1, fallback })));
  });

  test('are three by default, and back off', async () => {
    const model = supervised();
    const gaps = [];
    for (let call = 0; call < 5; call++) {
      const start = performance.now();
      await fail(model);
      gaps.push(performance.now() - start);
    }
    expect(model.restarts).toHaveLength(3);
    expect([gaps[1] > 45, gaps[2] > 95, gaps[3] > 195]).toEqual([true, true, true]);
  });

  test('are counted again after a successful call, and not after part of a stream', async () => {
    const model = supervised({ maxRestarts: 2 });
    await fail(model);
    await model.call('echo');
    await fail(model);
    const stream = model.stream('count', 1, { exit: 1 });
    await stream.next();
    await rejection(stream.next());
    expect(model.restarts.map(({ restarts }) => restarts)).toEqual([1, 1, 2]);
  });

  test('lead to a fallback also where the GPU does not start', async () => {
    const model = supervised({ maxRestarts: 0, fallbacks: [{ CPU: '1' }] });
    const step = { unless: ['CPU', [{ error: 'NoBinaryFoundError' }]] };
    expect(await fail(model, step)).toMatchObject({ problem: 'node-llama-cpp/no-binary' });
    expect(await model.call('answer', 'ok', step)).toBe('ok');
  });

  test('lead to a fallback also where the module does not load', async () => {
    const source = "if (!process.env.CPU) throw new Error('no luck'); exports.one = () => 1;";
    const model = supervised({ maxRestarts: 0, fallbacks: [{ CPU: '1' }] }, join(scratch({ 'a.js': source }), 'a.js'));
    await expect(model.call('one')).rejects.toThrow('no luck');
    expect([await model.call('one'), model.restarts[0].error]).toEqual([1, expect.any(ProblemError)]);
  });

  test('survive an onRestart that throws or that calls the module', () => {
    const outcome = inChild(
      {},
      async ({ supervise }, file) => {
        const seen = [];
        process.on('warning', ({ message }) => seen.push(message));
        const model = supervise(file, {
          async onRestart() {
            throw new Error(await model.call('echo', 'warm'));
          },
        });
        await model.call('perform', { exit: 1 }).catch(() => {});
        await model.call('perform', { sleep: 20 });
        return seen;
      },
      MODULE,
    );
    expect(outcome).toEqual(['onRestart threw Error: warm']);
  });
});
