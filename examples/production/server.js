// A server that outlives its GPU. Run it with MODEL=path/to/model.gguf, and ask /complete?prompt=Hello or /health.
const { createServer } = require('node:http');
const { fatalError, health, printError, supervise } = require('gpu-errors');

const model = supervise(require.resolve('./model.mjs'), {
  timeoutMs: 120_000,
  maxRestarts: 1,
  fallbacks: [{ NODE_LLAMA_CPP_GPU: 'vulkan' }, { NODE_LLAMA_CPP_GPU: 'false' }],
  onRestart: ({ error, fallback }) => console.warn('Restarting the model:', error.message, fallback ?? ''),
});

async function complete(prompt, maxTokens = 16) {
  let text = '';
  for await (const piece of model.stream('complete', prompt, maxTokens)) text += piece;
  return [200, { text }];
}

// health() starts a process, so the endpoint gives the last answer.
let gpus = health();
setInterval(() => {
  gpus = health();
}, 60_000).unref();

async function checkHealth() {
  await complete('Hello', 1);
  const backEnd = await model.call('backEnd');
  const problems = (await gpus).devices.flatMap((device) => device.problems);
  const ok = !fatalError() && problems.length === 0;
  return [ok ? 200 : 503, { ok, backEnd, problems }];
}

const server = createServer(async (request, response) => {
  const [path, query] = request.url.split('?');
  const work = path === '/health' ? checkHealth() : complete(new URLSearchParams(query).get('prompt') || 'Hello');
  const [status, body] = await work.catch((error) => {
    printError(error);
    return [503, { error: error.name, category: error.category }];
  });
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
});

server.listen(process.env.PORT ?? 8080, '127.0.0.1', () => console.log(`Listening on ${server.address().port}`));
