// A small node-llama-cpp app. It answers on the GPU where it can, and on the CPU where there is none or the model does
// not fit. `node llama-app.js MODEL` prints what it ran on.
async function answer(gpu, modelPath) {
  const { getLlama } = await import(require.resolve('node-llama-cpp'));
  const llama = await getLlama({ gpu, build: 'never', skipDownload: true });
  try {
    if (gpu && (await llama.getGpuDeviceNames()).length === 0) throw new Error('There is no GPU');
    const model = await llama.loadModel({ modelPath, gpuLayers: gpu ? 'max' : 0 });
    const context = await model.createContext({ contextSize: 256 });
    const tokens = [];
    for await (const token of context.getSequence().evaluate(model.tokenize('Once upon a time'))) {
      if (tokens.push(token) === 4) break;
    }
    return { backend: llama.gpu || 'cpu', tokens: tokens.length };
  } finally {
    await llama.dispose();
  }
}

const modelPath = process.argv[2];
answer('cuda', modelPath)
  .catch(async (error) => ({ ...(await answer(false, modelPath)), because: error.message }))
  .then((result) => console.log(JSON.stringify(result)));
