import { missingLibrary, problem, type ToolRecords } from './rule';
import { otherVersion } from './shared';

const PACKAGE = 'onnxruntime-node 1.31';

const downloadProvider =
  'onnxruntime-node downloads its CUDA provider in its install script, on Linux x64 only, so --ignore-scripts, Bun ' +
  'and pnpm can leave it out. Run `node node_modules/onnxruntime-node/script/install.js`, or install again with ' +
  'scripts allowed.';
const matchVersions =
  'The provider needs CUDA and cuDNN in the major versions that it was built for, on the library path: CUDA 12 and ' +
  'cuDNN 9 for onnxruntime-node 1.21 to 1.26. On Linux, `npx gpu-errors doctor --scan node_modules` names the ' +
  'libraries that it lacks.';
const skipDownload =
  'Set ONNXRUNTIME_NODE_INSTALL=skip (ONNXRUNTIME_NODE_INSTALL_CUDA=skip before 1.22) to install for the CPU only. ' +
  'A package that can do without it should make it an optional dependency.';
const providersByPlatform =
  "onnxruntime-node has 'cuda' and 'tensorrt' on Linux x64, 'dml' on Windows, 'coreml' on macOS, and in recent " +
  "versions 'webgpu'.";
const newerBuild =
  'This onnxruntime build does not include the GPU. Try another version of the package, or build the provider with ' +
  `your GPU in CMAKE_CUDA_ARCHITECTURES.`;

export const onnxruntime: ToolRecords = {
  title: 'onnxruntime and transformers.js',
  recognisedBy: /onnxruntime|Non-zero status code returned|OrtSession|ExecutionProvider/i,
  advice: {
    'out-of-memory':
      'Lower the batch size, the sequence length or the image size, or use a quantised model (`dtype` in ' +
      'transformers.js). Release the sessions and dispose of the tensors that are not in use, and run one inference ' +
      'at a time.',
    'missing-library': `${matchVersions}`,
    cudaErrorNoKernelImageForDevice: newerBuild,
  },
  workaround:
    "To get going, use the CPU (`executionProviders: ['cpu']`, or `device: 'cpu'` in transformers.js, and 'wasm' " +
    `in a browser). ${otherVersion}`,
  rules: [
    {
      id: 'onnxruntime/provider-file',
      keywords: ['onnxruntime_providers'],
      pattern: /(?<file>(?:lib)?onnxruntime_providers_\w+\.so): cannot open shared object file/,
      result: missingLibrary(),
      advice: `${downloadProvider} A bundler or a container build may also have left it behind. ${matchVersions}`,
      source: PACKAGE,
      matches: ['with error: libonnxruntime_providers_shared.so: cannot open shared object file: No such file'],
      ignores: ['Failed to load library libonnxruntime_providers_cuda.so with error: libcudnn.so.9: cannot open'],
    },
    {
      id: 'onnxruntime/no-tensorrt',
      keywords: ['Please install TensorRT libraries'],
      pattern: /Please install TensorRT libraries/,
      result: missingLibrary(),
      advice:
        "Install TensorRT in the major version that this onnxruntime was built for, and put its lib folder on the library path. Otherwise take 'tensorrt' out of the providers, since 'cuda' works without it.",
      source: 'facefusion/facefusion-pinokio#17',
      matches: [
        'RegisterTensorRTPluginsAsCustomOps Please install TensorRT libraries as mentioned in the GPU requirements page',
      ],
      ignores: ['Installed TensorRT libraries'],
    },
    {
      id: 'onnxruntime/provider-not-loaded',
      keywords: [
        'Failed to load shared library',
        'ExecutionProvider',
        'able to be loaded',
        'Failed to load library',
        'onnxruntime::Pro',
        'provider bridge failed',
      ],
      pattern:
        /(?:cuda|TensorRT|ROCM): Failed to load shared library|Failed to create (?:CUDA|Tensorrt)ExecutionProvider|onnxruntime::ProviderLibrary(?:::(?:Get|Load|Ensure)\(\))?\W{0,3}(?:$|")|provider_bridge_ort\.cc:\d+ onnxruntime::Provider& [\w:]{0,40}$|Failed to load library \S{0,300}onnxruntime_providers_\w+\.so\W{0,3}(?:$|")|CUDA wasn'?t able to be loaded|Init provider bridge failed/i,
      result: missingLibrary(),
      advice: `The provider, or one of the libraries that it needs, is missing. ${downloadProvider} ${matchVersions}`,
      source: 'huggingface/transformers.js#1642',
      matches: ['OrtSessionOptionsAppendExecutionProvider_TensorRT: Failed to load shared library'],
      ignores: ['sqlite: Failed to load shared library'],
    },
    {
      id: 'onnxruntime/out-of-memory',
      keywords: ['for requested buffer of size', 'is smaller than requested bytes'],
      pattern:
        /Failed to allocate memory for requested buffer of size (?<requested>\d+)|Available memory of (?<free>\d+) is smaller than requested bytes of (?<requested2>\d+)/,
      result: problem('out-of-memory', "onnxruntime's memory arena could not grow"),
      source: 'microsoft/onnxruntime#16307',
      matches: ['BFCArena::AllocateRawInternal Failed to allocate memory for requested buffer of size 805306368'],
      ignores: ['Extending BFCArena for Cuda. bin_num:20 num_bytes: 805306368'],
    },
    {
      id: 'onnxruntime/installer-too-old',
      keywords: ['Unsupported CUDA version', 'Downloading "undefined"'],
      pattern: /Unsupported CUDA version: (?<found>\d+)|Downloading "undefined"\.\.\./,
      result: problem('installation', "onnxruntime-node's installer is older than the CUDA toolkit", { rank: 'cause' }),
      advice:
        'This version of the installer does not know CUDA {found}. Update onnxruntime-node, with an override if ' +
        'another package pins it. To install without the CUDA provider set ONNXRUNTIME_NODE_INSTALL_CUDA=skip, and ' +
        'for the CUDA 12 provider set it to v12 and install the CUDA 12 libraries too.',
      source: 'moeru-ai/airi#2244',
      matches: ['Failed to detect CUDA version from `nvcc --version`: Unsupported CUDA version: 13'],
      ignores: ['`nvcc` not found. Assuming CUDA 12.'],
    },
    {
      id: 'onnxruntime/cuda-11',
      keywords: ['CUDA 11 is no longer'],
      pattern:
        /CUDA (?<found>11) is no longer supported\. Please consider using CPU or upgrade to CUDA (?<required>\d+)/,
      result: problem('installation', 'This onnxruntime-node has no provider for CUDA 11', { rank: 'cause' }),
      advice:
        'Install CUDA {required}, or onnxruntime-node 1.21. ONNXRUNTIME_NODE_INSTALL=skip installs for the CPU only.',
      source: PACKAGE,
      matches: ['CUDA 11 is no longer supported. Please consider using CPU or upgrade to CUDA 12.'],
      ignores: ['CUDA 11 is no longer tested'],
    },
    {
      id: 'onnxruntime/download-failed',
      keywords: ['NuGet', 'Failed to download', 'Failed to resolve package'],
      pattern:
        /Failed to (?:find \S{1,200} in|open) NuGet package|Failed to download (?:build list|from \S{1,300} HTTP|the binaries|Nuget index)|Failed to resolve package\. No package exists/,
      context: /onnxruntime|build list|the binaries: \d{3}/i,
      result: problem('installation', 'onnxruntime-node could not download its CUDA provider', { rank: 'cause' }),
      advice: `${skipDownload} For CUDA, let the install script reach NuGet through your proxy, or try another version.`,
      source: 'microsoft/onnxruntime#24770',
      matches: ['Error: Failed to find runtimes/win-x64/native/libonnxruntime_providers_cuda.so in NuGet package'],
      ignores: ['Failed to download the binaries of chromium'],
    },
    {
      id: 'onnxruntime/no-network',
      keywords: ['fetch failed', 'ETIMEDOUT', 'ECONNRESET', 'ENOTFOUND', 'ECONNREFUSED', 'EAI_AGAIN'],
      pattern: /fetch failed|\bE(?:TIMEDOUT|CONNRESET|NOTFOUND|CONNREFUSED|AI_AGAIN)\b/,
      context: /Downloading \S{0,200}onnxruntime[\w.-]{0,20}gpu|onnxruntime-node[\s\S]{0,400}script\/install/i,
      result: problem('installation', "onnxruntime-node's install script cannot reach its CUDA provider", {
        rank: 'cause',
      }),
      advice: `${skipDownload} Behind a proxy, update the package, since older install scripts ignore proxy settings.`,
      source: 'microsoft/onnxruntime#23231',
      matches: ['npm ERR! Downloading "onnxruntime-linux-x64-gpu-1.20.1.tgz"...\nnpm ERR! TypeError: fetch failed'],
      ignores: ['onnxruntime: TypeError: fetch failed'],
    },
    {
      id: 'onnxruntime/install-failed',
      keywords: ['script/install', 'onnxruntime-node'],
      alsoKeywords: ['failed', 'command sh', 'exited'],
      pattern:
        /onnxruntime-node\S{0,20} postinstall\S{0,2} Failed|onnxruntime-node\S{0,20}: Command failed|postinstall script from "onnxruntime-node" exited|(?:ERR!|error) command sh -c node \.\/script\/install/,
      context: /onnxruntime-node/,
      result: problem('installation', "onnxruntime-node's install script, which downloads its CUDA provider, failed", {
        rank: 'report',
      }),
      advice: `${skipDownload} For CUDA, let the install script reach NuGet through your proxy, or try another version.`,
      source: 'Pasta-Devs/Marinara-Engine#557',
      matches: ['onnxruntime-node postinstall: Failed'],
      ignores: ['onnxruntime-node postinstall: Done'],
    },
    {
      id: 'onnxruntime/version-clash',
      keywords: ['API version', 'The given version', 'VERS_1.'],
      pattern:
        /requested API version \[\d+\] is not available|The given version \[\d+\] is not supported, only version|version [`']VERS_(?<required>1\.\d+\.\d+)' not found/,
      facts: [/Current ORT Version is: (?<found>[\d.]+\d)/],
      result: problem('installation', 'Another version of the onnxruntime library was loaded', { rank: 'cause' }),
      advice:
        'Version {found} was loaded. Keep one onnxruntime-node in the dependency tree (`npm ls onnxruntime-node`, ' +
        'then an override), and load no second package with its own copy into the process. On Windows, keep the ' +
        "package's onnxruntime.dll beside the addon, or the older one in System32 is used.",
      source: 'microsoft/onnxruntime#27888',
      matches: [
        'The requested API version [23] is not available, only API versions [1, 17] are supported in this build. Current ORT Version is: 1.17.1',
      ],
      ignores: ['The requested API version 2 is not available'],
    },
    {
      id: 'onnxruntime/no-such-provider',
      keywords: [
        'backend not found',
        'is unsupported',
        'Unsupported device',
        'in this build',
        'append execution provider',
        'No execution providers',
        'ExecutionProvider',
      ],
      pattern:
        /\[(?:cuda|tensorrt|dml|directml|coreml|webgpu|webgl|webnn|qnn|gpu)\] backend not found|executionProviders\[\d+\] is unsupported|Unsupported device: "?(?:cuda|gpu|dml|coreml|webgpu|webnn)[\w-]*"?(?:\. Should be one of|\s*(?:$|"))|ExecutionProvider' is not in available provider names|execution provider is not (?:enabled|supported) in this build|Can't append execution provider|No execution providers available|(?:CUDA|Dml|Tensorrt|CoreML|ROCM)ExecutionProvider'? (?:is )?(?:not available|unavailable)/i,
      result: problem('unsupported', 'This onnxruntime build does not have that provider', { rank: 'cause' }),
      advice:
        `Choose one that this platform and version have. ${providersByPlatform} In a browser or a renderer, WebGPU ` +
        `needs navigator.gpu and the onnxruntime-web/webgpu import. In Python, install onnxruntime-gpu in place of onnxruntime.`,
      source: PACKAGE,
      matches: [
        'no available backend found. ERR: [dml] backend not found.',
        'Unsupported device: "cuda". Should be one of: dml, cpu.',
        'CUDAExecutionProvider not available',
      ],
      ignores: ['no available backend found. ERR: [wasm] backend not found.'],
    },
    {
      id: 'onnxruntime/no-binding',
      keywords: ['onnxruntime_binding.node'],
      pattern: /Cannot find module \S{0,300}onnxruntime_binding\.node/,
      result: problem('installation', "onnxruntime-node's addon for this platform is not there", { rank: 'cause' }),
      advice:
        'Keep onnxruntime-node out of the bundle (mark it external), and ship its bin folder outside app.asar. If ' +
        'the ' +
        'package has no folder for your platform and architecture, use a version that does.',
      source: 'abhigyanpatwari/GitNexus#1516',
      matches: ["Cannot find module '../bin/napi-v6/darwin/x64/onnxruntime_binding.node'"],
      ignores: ['Loaded onnxruntime_binding.node'],
    },
    {
      id: 'onnxruntime/no-fp16',
      keywords: ['does not support fp16'],
      pattern: /The device (?:\(\w+\) )?does not support fp16/,
      result: problem('unsupported', 'The GPU has no 16-bit floats in WebGPU'),
      advice: "Use a `dtype` without them, such as 'fp32' or 'q4'.",
      source: '@huggingface/transformers 4.3',
      matches: ['Error: The device (webgpu) does not support fp16.'],
      ignores: ['This model does not support fp16 export'],
    },
    {
      id: 'onnxruntime/cudnn-frontend',
      keywords: ['CUDNN_FE failure'],
      pattern: /CUDNN_FE failure \d+/,
      result: problem('internal', 'cuDNN could not plan or run a convolution', { rank: 'consequence' }),
      advice:
        'Install one complete cuDNN 9 for your CUDA version, and remove other copies from the library path. The ' +
        'newest cuDNN 9 releases no longer support GPUs before the RTX 20 series. A full GPU fails in the same way.',
      source: 'microsoft/onnxruntime#23301',
      matches: ['CUDNN_FE failure 11: CUDNN_BACKEND_API_FAILED ; GPU=0'],
      ignores: ['CUDNN_FE version 1.9'],
    },
    {
      id: 'onnxruntime/tensorrt-engine',
      keywords: ['TensorRT EP', 'has no shape specified'],
      pattern:
        /TensorRT EP (?:could not|failed to) (?:build|create) engine|TensorRT input: \S{1,200} has no shape specified/i,
      result: problem('compilation', 'TensorRT could not build an engine for the model'),
      advice: "Run onnxruntime's symbolic shape inference on the model, or use the 'cuda' provider.",
      source: 'microsoft/onnxruntime#12781',
      matches: ['EP_FAIL : TensorRT EP could not build Engine for fused node: TRTKernel_6'],
      ignores: ['[TensorRT EP] Engine cache is enabled'],
    },
    {
      id: 'onnxruntime/core-ml',
      keywords: [
        'Unable to compute the prediction',
        'model execution plan',
        'Error compiling model',
        'Failed to create MLModel',
      ],
      pattern:
        /Unable to compute the prediction using|Failed to build the model execution plan|Error compiling model.{0,200}(?:mlmodel|CoreML)|Failed to create MLModel/,
      result: problem('unsupported', 'Core ML cannot run this model'),
      advice: `Give the model fixed input shapes, or use 'webgpu' in place of 'coreml'.`,
      source: 'microsoft/onnxruntime#26355',
      matches: ['Error executing model: Unable to compute the prediction using a neural network model.'],
      ignores: ['number of partitions supported by CoreML: 86'],
    },
    {
      id: 'onnxruntime/gpu-kernel',
      keywords: ['[WebGPU] Kernel'],
      pattern: /\[WebGPU\] Kernel "[^"]{1,200}" failed/,
      result: problem('unsupported', "One of the model's operators failed on WebGPU", { rank: 'report' }),
      advice: `Update onnxruntime or transformers.js, and try another \`dtype\`, such as 'fp32'.`,
      source: 'microsoft/onnxruntime#22994',
      matches: ['Error: [WebGPU] Kernel "[Add] /layer.0/Add" failed. Error: Can\'t perform binary op'],
      ignores: ['[WebGPU] Kernel "[Add] /layer.0/Add" took 2 ms'],
    },
    {
      id: 'onnxruntime/provider-start',
      keywords: ['no available backend found'],
      pattern:
        /no available backend found\. ERR: \[(?:webgpu|webgl|webnn|cuda|dml|tensorrt|coreml)\](?!.{0,20}Failed to get GPU adapter)/,
      result: problem('installation', "onnxruntime's GPU back end did not start", { rank: 'report' }),
      advice:
        'The words after ERR are the reason. Update onnxruntime or transformers.js. For WebGPU import ' +
        'onnxruntime-web/webgpu, serve the .wasm and .mjs files of the same version, and use a runtime that has ' +
        'WebGPU.',
      source: 'microsoft/onnxruntime#15796',
      matches: ['no available backend found. ERR: [webgpu] TypeError: r.requestAdapterInfo is not a function'],
      ignores: ['no available backend found. ERR: [wasm] TypeError: Failed to fetch'],
    },
    {
      id: 'onnxruntime/unsupported-operator',
      keywords: ['cannot resolve operator', 'ExecutionProvider', 'Failed to find kernel'],
      pattern:
        /cannot resolve operator '\w+' with opsets|kernel is not supported in (?!CPU)\w+ExecutionProvider|Failed to find kernel for \S{1,100} \(node/,
      result: problem('unsupported', "The provider lacks one of the model's operators"),
      advice:
        'Update onnxruntime, or export the model with other operators or without quantisation. WebGPU has more ' +
        'operators than WebGL, and a model that was optimised for one provider needs that provider.',
      source: 'microsoft/onnxruntime#13800',
      matches: ["cannot resolve operator 'DynamicQuantizeLinear' with opsets: ai.onnx v16"],
      ignores: ['kernel is not supported in CPUExecutionProvider'],
    },
    {
      id: 'onnxruntime/data-on-gpu',
      keywords: ['The data is not on CPU'],
      pattern: /The data is not on CPU\. Use `?getData/,
      result: problem('invalid-usage', 'A tensor that is on the GPU was read as if it were on the CPU'),
      advice: "Await getData() on it, or leave `preferredOutputLocation` at 'cpu'.",
      source: 'huggingface/transformers.js#824',
      matches: ['The data is not on CPU. Use getData() to download GPU data to CPU'],
      ignores: ['The data is on CPU.'],
    },
    {
      id: 'onnxruntime/gpu-provider-failed',
      keywords: ['core/providers/cuda', 'core/providers/webgpu', 'core/providers/tensorrt', 'core/providers/coreml'],
      pattern: /(?:Error|Exception|FAIL|\[E:).{0,400}core[\\/]providers[\\/](?:cuda|webgpu|tensorrt|coreml)[\\/]/,
      result: problem('unknown', "One of onnxruntime's GPU providers failed", { rank: 'exit', vague: true }),
      advice:
        'The end of the message has the reason. Update onnxruntime and the GPU driver, and try another `dtype`, such ' +
        "as 'fp32'.",
      source: 'microsoft/onnxruntime#29756',
      matches: ['Error: /onnxruntime/core/providers/webgpu/buffer_manager.cc:562 mapped_data was false.'],
      ignores: ['Compiling onnxruntime/core/providers/cuda/math/gemm.cc'],
    },
  ],
};
