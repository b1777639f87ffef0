// Patterns and sentences that the rules of several tools use.
import { anyOf } from '../patterns';

/** A keyword with each digit in the place of `#`, for words that are too common without the number. */
export const withDigit = (keyword: string) => [...'0123456789'].map((digit) => keyword.replace('#', digit));

/** A package or library that runs on a GPU. */
export const gpuSoftware =
  /cuda|cudnn|cublas|nvidia|vulkan|rocm|opencl|directml|webgpu|\bdawn|ggml|llama|whisper|sherpa|onnx|tensorflow|tfjs|torch|headless-gl|webgl/i;

/** Words in the names of the packages and addons that bind a GPU API. */
export const GPU_ADDONS = ['cuda', 'opencl', 'webcl', 'vulkan', 'webgpu', 'dawn', 'webgl', 'nodegl', 'glfw'];
export const gpuAddonFile = new RegExp(`${anyOf(GPU_ADDONS)}[\\w.-]{0,30}\\.node\\b`, 'i');

/** A model that cannot be read, which makes a runner fail in the same words as a GPU does. */
export const badModelFile =
  /invalid magic|unknown (?:model )?architecture|unknown pre-tokenizer|missing tensor|wrong number of tensors|has wrong shape|corrupted or incomplete|not within the file bounds|failed to open GGUF|key not found in model/i;

export const otherVersion = 'Try the newest version, or the one before if it began with an update.';

export const turnGpuOff = `To get going, choose the CPU in the program's settings. ${otherVersion}`;

export const drawWithoutGpu =
  'To get going, use a WASM or CPU back end where the library has one, or --disable-gpu in Electron. ' +
  `${otherVersion}`;

export const webgpuNeeds =
  'On Linux, WebGPU needs a Vulkan driver for the GPU. Chromium and Electron need hardware acceleration on, and may ' +
  'need --enable-unsafe-webgpu and --enable-features=Vulkan.';

export const webglNeeds =
  'In Chromium, turn hardware acceleration on or take --disable-gpu out, and pass --use-gl=angle, with ' +
  '--use-angle=swiftshader and --enable-unsafe-swiftshader where there is no GPU (--gl=angle or swangle in ' +
  'Remotion). On Linux, headless-gl needs Mesa and a display: `xvfb-run -s "-ac -screen 0 1280x1024x24" node app.js`. ' +
  'Plain Node has no WebGL, so use tfjs-node or a WASM back end there.';

export const updateDriver = "Update the graphics driver from the GPU vendor's own site.";

export const passGpuIn =
  'In a container, pass the GPU in: `--gpus all` with NVIDIA_DRIVER_CAPABILITIES=all for NVIDIA, or ' +
  '`--device /dev/dri` for AMD and Intel.';

export const installVulkanDriver =
  "Install or update the GPU vendor's driver, which includes Vulkan. On Linux, AMD and Intel GPUs need Mesa's " +
  `Vulkan drivers (mesa-vulkan-drivers), and \`vulkaninfo --summary\` shows what Vulkan sees. ${passGpuIn}`;

export const toolkitForThisGpu =
  '{sm} needs a build for CUDA {firstToolkit} or later. {sm} needs a build for CUDA {lastToolkit} or earlier.';

export const buildForThisGpu = `${toolkitForThisGpu} Install a build that includes this GPU, or compile one for it (CMAKE_CUDA_ARCHITECTURES).`;
