// How the children of probe() and smokeTest() are run, and who is blamed when one fails.
const fc = require('fast-check');
const { MessageReader } = require('../lib/process/messages');
const { driverThat } = require('./support/files');
const { needs } = require('./support/machine');
const { inChild } = require('./support/processes');

const cudaOn = (statements) =>
  inChild({ GPU_ERRORS_CUDA_LIBRARY: driverThat(statements) }, ({ probe }) => probe()).cuda;

describe("a child's output", () => {
  needs('compiler').each(['stdout', 'stderr'])(
    'on %s keeps its first and last lines, and marks what is cut',
    (stream) => {
      const { log } = cudaOn(`fputs("the cause\\n", ${stream});
      for (int line = 0; line < 100000; line++) fputs("123456789\\n", ${stream});
      fputs("the end\\n", ${stream}); raise(SIGABRT); return 0;`).error;
      const [, head, dropped, tail] = /^(the cause\n.*)\n\[(\d+) characters truncated\]\n(.*the end)$/s.exec(log);
      expect(head.length + Number(dropped) + tail.length).toBe(1_000_017);
      expect(log.length).toBeLessThan(8300);
    },
  );

  needs('compiler')('with no line end does not disturb the result', () => {
    expect(
      cudaOn('fputs("\\x1e{\\"type\\":\\"done\\"}\\nhalf a line", stdout); fflush(stdout); return 100;'),
    ).toMatchObject({
      reason: 'no-device',
      error: { log: '{"type":"done"}\nhalf a line' },
    });
  });

  test('is separated from its messages wherever the pipe cuts them', () => {
    const text = fc.string({ unit: fc.constantFrom('a', '\n', '\x1e', '{', 'gpu-errors ') });
    const property = fc.property(
      fc.array(fc.tuple(text, fc.string())),
      fc.integer({ min: 1, max: 40 }),
      (pairs, size) => {
        const stream = pairs.map(([noise, value]) => `${noise}\x1egpu-errors ${JSON.stringify({ value })}\n`).join('');
        const [messages, texts] = [[], []];
        const reader = new MessageReader(
          (message) => messages.push(message.value),
          (part) => texts.push(part),
        );
        for (let at = 0; at < stream.length; at += size) reader.write(stream.slice(at, at + size));
        expect([messages, texts.join('')]).toEqual([
          pairs.map(([, value]) => value),
          pairs.map(([noise]) => noise).join(''),
        ]);
      },
    );
    fc.assert(property, { seed: 10, numRuns: 300 });
  });
});

describe('the driver is blamed only on evidence', () => {
  needs('compiler').each([
    ['SIGSEGV', /^The driver took its process down/],
    ['SIGKILL', /^That signal comes from outside the driver/],
    ['SIGTERM', /^That signal comes from outside the driver/],
  ])('after %s', (signal, hint) => {
    expect(cudaOn(`raise(${signal}); pause(); return 0;`)).toMatchObject({
      reason: 'crashed',
      error: { hint: expect.stringMatching(hint) },
    });
  });

  needs('linux')('and not for an environment that is too large', () => {
    const errors = inChild({}, async ({ probe, smokeTest }) => {
      process.env.HUGE = 'x'.repeat(200_000);
      return [(await probe()).cuda.error, (await smokeTest()).targets[0].error];
    });
    const error = { message: expect.stringContaining('E2BIG'), hint: expect.stringContaining('environment variables') };
    expect(errors).toMatchObject([error, error]);
  });

  test('and not for a GPU_ERRORS_NODE that does not exist', () => {
    expect(inChild({ GPU_ERRORS_NODE: '/no/such/node' }, ({ probe }) => probe()).cuda).toMatchObject({
      reason: 'error',
      error: { hint: expect.stringMatching(/^Check that GPU_ERRORS_NODE \(.*such.node\)/) },
    });
  });
});

needs('compiler').each([
  ['is terminated at any moment', Array.from({ length: 20 }, (_, index) => 5 * index)],
  ['is terminated while the driver hangs', [1000]],
  ['ends by itself', [null]],
])('a worker that %s leaves no zombie', (_, delays) => {
  const env = {
    GPU_ERRORS_CUDA_LIBRARY: driverThat('for (;;) pause();'),
    GPU_ERRORS_MOCK: delays[0] === null ? 'always' : 'off',
  };
  const children = async (__, waits) => {
    const { once } = require('node:events');
    const fs = require('node:fs');
    const source = `const { probe } = require('gpu-errors');
      require('node:worker_threads').parentPort.postMessage('');
      probe();`;
    for (const wait of waits) {
      const worker = new (require('node:worker_threads').Worker)(source, { eval: true });
      if (wait !== null) worker.once('message', () => setTimeout(() => worker.terminate(), wait));
      await once(worker, 'exit');
    }
    return fs.readdirSync('/proc').filter((id) => {
      try {
        return fs.readFileSync(`/proc/${id}/status`, 'utf8').includes(`PPid:\t${process.pid}\n`);
      } catch {
        return false;
      }
    });
  };
  expect(inChild(env, children, delays)).toEqual([]);
});
