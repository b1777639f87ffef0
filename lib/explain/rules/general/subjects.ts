// What the general rules speak of.
import { anyOf } from '../../patterns';

export const SOURCE = 'The common wording of many programs';

/** A GPU, or an API that reaches one. */
export const GPU_NAMES = [
  'GPU',
  'CUDA',
  'Vulkan',
  'Metal',
  'ROCm',
  'DirectML',
  'WebGPU',
  'WebGL',
  'OpenGL',
  'NVIDIA',
  'XPU',
];
export const GPU = `(?<![\\w./\\\\=-]|bare )${anyOf(GPU_NAMES)}`;
/** What a program does on a GPU, or the part of it that does so. */
export const WORK = `(?: ${anyOf([
  ...['back ?end', 'provider', 'server', 'runtime', 'engine', 'binary', 'addon', 'driver', 'device', 'mode', 'session'],
  ...['inference', 'transcription', 'embeddings?', 'render(?:ing|er)?', 'compute', 'execution', 'acceleration'],
  ...['(?:en|de)cod(?:ing|er?)', 'offload(?:ing)?', 'model', 'load(?:ing)?', 'warm-?up', 'pipeline', 'shader'],
])})`;
