// The real packages, each with an exporter that keeps what it is given.
const { join } = require('node:path');
const { needs, vendor } = require('../../test/support/machine');
const { inChild } = require('../../test/support/processes');

const withPackages = (fn) =>
  inChild({ NODE_PATH: join(vendor.root, 'telemetry/node_modules') }, fn, join(__dirname, 'telemetry.js'));
const attributes = { 'gpu.error.code': 2, 'gpu.error.hint': expect.stringContaining('smaller model') };

needs('telemetry')('pino gets a failure that was handled, and has all fields of a logged error by itself', () => {
  const lines = withPackages(({ cuda }, example) => {
    const written = [];
    const logger = require('pino')({}, { write: (line) => written.push(JSON.parse(line)) });
    require(example).logEveryFailure(logger);
    logger.error(cuda.result(2, null, 'cuMemAlloc').error);
    return written;
  });
  expect(lines).toMatchObject([
    { ...attributes, msg: expect.stringMatching(/^cuMemAlloc failed/) },
    { err: { type: 'CudaException', code: 2, hint: attributes['gpu.error.hint'] } },
  ]);
});

needs('telemetry')("Sentry's event has the hint and a tag, and another error's is unchanged", () => {
  const [gpuEvent, other] = withPackages(async ({ cuda }, example) => {
    const Sentry = require('@sentry/node');
    const events = [];
    const send = async ([, items]) =>
      events.push(...items.filter(([{ type }]) => type === 'event').map(([, event]) => event));
    const transport = () => ({ send, flush: async () => true });
    Sentry.init({ dsn: 'https://key@sentry.invalid/1', transport, beforeSend: require(example).beforeSend });
    for (const error of [cuda.result(2, null, 'cuMemAlloc').error, new Error('No such user')]) {
      Sentry.captureException(error);
      await Sentry.flush();
    }
    return events;
  });
  expect(gpuEvent).toMatchObject({ contexts: { gpu: attributes }, tags: { 'gpu.category': 'out-of-memory' } });
  expect(other.contexts.gpu).toBeUndefined();
});

needs('telemetry')("OpenTelemetry's span has the attributes, and the status's name as the exception's type", () => {
  const span = withPackages(({ cuda }, example) => {
    const { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } = require('@opentelemetry/sdk-trace-base');
    const exporter = new InMemorySpanExporter();
    const provider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
    const started = provider.getTracer('test').startSpan('load');
    require(example).recordFailure(started, cuda.result(2, null, 'cuMemAlloc').error);
    started.end();
    const [{ attributes, events }] = exporter.getFinishedSpans();
    return { attributes, events };
  });
  expect(span).toMatchObject({
    attributes,
    events: [{ attributes: { 'exception.type': 'CUDA_ERROR_OUT_OF_MEMORY' } }],
  });
});
