import { amdIntel } from './amd-intel';
import { bindings } from './bindings';
import { builds } from './builds';
import { chromium } from './chromium';
import { containers } from './containers';
import { cudaLibraries } from './cuda-libraries';
import { direct3d } from './direct3d';
import { ffmpeg } from './ffmpeg';
import { general } from './general';
import { ggml } from './ggml';
import { llamaCpp } from './llama-cpp';
import { llmApps } from './llm-apps';
import { mesa } from './mesa';
import { metal } from './metal';
import { nativeCrashes } from './native-crashes';
import { ncnn } from './ncnn';
import { nodeLlamaCpp } from './node-llama-cpp';
import { nvidiaKernel } from './nvidia-kernel';
import { ollama } from './ollama';
import { onnxruntime } from './onnxruntime';
import { opengl } from './opengl';
import { pythonServers } from './python-servers';
import { pytorch } from './pytorch';
import type { ToolRecords } from './rule';
import { sherpaOnnx } from './sherpa-onnx';
import { supervise } from './supervise';
import { system } from './system';
import { tensorflow } from './tensorflow';
import { vulkan } from './vulkan';
import { webgpu } from './webgpu';
import { whisper } from './whisper';

/** Where several tools show near a failure, the first one's advice counts, so a tool comes before what it is built on. */
export const records: readonly ToolRecords[] = [
  containers,
  nodeLlamaCpp,
  ollama,
  whisper,
  llamaCpp,
  ggml,
  sherpaOnnx,
  onnxruntime,
  tensorflow,
  pythonServers,
  pytorch,
  ffmpeg,
  chromium,
  direct3d,
  metal,
  webgpu,
  opengl,
  mesa,
  ncnn,
  vulkan,
  amdIntel,
  nvidiaKernel,
  cudaLibraries,
  bindings,
  builds,
  system,
  nativeCrashes,
  llmApps,
  supervise,
  general,
];
