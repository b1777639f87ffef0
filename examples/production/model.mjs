// The GPU's side of server.js. It is ordinary node-llama-cpp code, and runs in a process of its own.
import { retryOnOutOfMemory } from 'gpu-errors';
import { getLlama } from 'node-llama-cpp';

const llama = await getLlama({ build: 'never' });
const model = await llama.loadModel({ modelPath: process.env.MODEL });

export const backEnd = () => llama.gpu || 'cpu';

export async function* complete(prompt, maxTokens) {
  const sizes = { start: 4096, min: 256 };
  const context = await retryOnOutOfMemory((contextSize) => model.createContext({ contextSize }), sizes);
  try {
    let left = maxTokens;
    for await (const token of context.getSequence().evaluate(model.tokenize(prompt))) {
      yield model.detokenize([token], true);
      if (--left === 0) break;
    }
  } finally {
    await context.dispose();
  }
}
