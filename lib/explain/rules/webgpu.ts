import { problem, type ToolRecords } from './rule';
import { otherVersion, passGpuIn, updateDriver, webgpuNeeds } from './shared';

const WEB_LLM = 'mlc-ai/web-llm src/error.ts';

const DAWN = 'The npm package webgpu 0.6';

const webgpuNearby = /webgpu|wgpu|dawn|\bGPU[A-Z]|web-?llm|tvm|onnxruntime|transformers/i;

export const webgpu: ToolRecords = {
  title: 'WebGPU: Dawn, wgpu, Deno and web-llm',
  workaround: `To get going, use a WASM, WebGL or CPU back end. ${otherVersion}`,
  rules: [
    {
      id: 'webgpu/adapter-refused',
      keywords: ['While initializing adapter'],
      pattern: /- While initializing adapter \(backend=/,
      // Dawn also says this of one GPU where it goes on with another.
      context: /reading 'requestDevice'|get (?:a )?(?:Web)?GPU adapter|No (?:supported|available) adapters/i,
      result: problem('unsupported', 'WebGPU refused the GPU, because its driver lacks something that it needs', {
        rank: 'cause',
      }),
      advice: `The line above names what is lacking. ${updateDriver} On Linux, that is Mesa for AMD, Intel and lavapipe.`,
      source: DAWN,
      matches: [
        "Warning: Vulkan shaderUniform*ArrayDynamicIndexing required.\n - While initializing adapter (backend=BackendType::Vulkan)\nTypeError: Cannot read properties of null (reading 'requestDevice')",
      ],
      ignores: [' - While initializing adapter (backend=BackendType::Vulkan)'],
    },
    {
      id: 'webgpu/no-adapter',
      keywords: ['adapter', 'find a compatible GPU', 'requestDevice'],
      pattern:
        /(?:Failed|Unable) to (?:get|request|find|acquire|create) (?:an? |the )?(?:Web)?GPU ?adapter|No (?:(?:available|supported|suitable|compatible|appropriate) (?:(?:Web)?GPU ?|graphics )adapters?|WebGPU adapter|available adapters|supported adapters)|Cannot find adapter that matches|requestAdapter(?:\(\))? (?:returned null|failed)|Unable to find a compatible GPU|of null \(reading 'requestDevice'\)/i,
      result: problem('no-device', 'WebGPU found no GPU that it can use', { rank: 'failed-start' }),
      advice: `${updateDriver} ${webgpuNeeds} ${passGpuIn} Without a GPU, install a software driver such as Mesa's lavapipe.`,
      source: 'onnxruntime-node 1.31',
      matches: [
        'Failed to get a WebGPU adapter: No supported adapters',
        'Error: Failed to get GPU adapter.',
        "TypeError: Cannot read properties of null (reading 'requestDevice')",
      ],
      ignores: [
        "Cannot read properties of undefined (reading 'requestDevice')",
        'No suitable adapter for the database',
        'Failed to get network adapter',
      ],
    },
    {
      id: 'webgpu/adapter-used',
      keywords: ['adapter is consumed', 'adapter cannot be reused'],
      pattern: /adapter is "?consumed|adapter cannot be reused/,
      result: problem('invalid-usage', 'A WebGPU adapter was asked for a second device', { blame: 'application' }),
      advice: 'Call requestAdapter again for each device, or share the first device.',
      source: DAWN,
      matches: [
        'DOMException [OperationError]: adapter is "consumed": it has already been used to create a device',
        'The adapter cannot be reused, as it has been invalidated by a device creation',
      ],
      ignores: ['The adapter is consuming messages'],
    },
    {
      id: 'webgpu/unavailable',
      keywords: [
        'WebGPU is not',
        'WebGPU not',
        'navigator.gpu',
        'requestAdapter',
        'GPUTextureUsage',
        'GPUBufferUsage',
        'GPUShaderStage',
        'GPUMapMode',
      ],
      pattern:
        /WebGPU (?:is )?not (?:supported|available|enabled)|navigator\.gpu (?:is )?(?:undefined|not )|undefined \(reading 'requestAdapter'\)|GPU(?:(?:Texture|Buffer)Usage|ShaderStage|MapMode) is not defined|(?:evaluating '|find variable: )GPU(?:(?:Texture|Buffer)Usage|ShaderStage|MapMode)/i,
      result: problem('unsupported', 'This runtime does not offer WebGPU', { rank: 'failed-start' }),
      advice:
        'Node has no navigator.gpu: install the npm package webgpu and assign its globals. Deno needs ' +
        '--unstable-webgpu, and may need DENO_WEBGPU_BACKEND set to vulkan or dx12. A browser or Electron needs a ' +
        'current version and a secure context, and may need ' +
        '--enable-unsafe-webgpu.',
      source: WEB_LLM,
      matches: [
        'WebGPU is not supported in your current environment',
        "Cannot read properties of undefined (reading 'requestAdapter')",
      ],
      ignores: ['WebGPU is supported'],
    },
    {
      id: 'webgpu/no-f16',
      keywords: ['shader-f16', "extension 'f16'", 'requires f16', 'f16 type used without'],
      pattern:
        /(?:requires?|Unsupported feature|not support\w*).{0,40}shader-f16|shader-f16.{0,40} not (?:enabled|supported|available)|extension 'f16' is not allowed|requires f16 but|'?f16'? type used without/,
      result: problem('unsupported', 'The GPU or the device was set up without 16-bit floats'),
      advice:
        "Use a model or shader in 32 bits (q4f32 in web-llm, `dtype: 'fp32'` or 'q4' in transformers.js). Where the " +
        "adapter has it, ask for 'shader-f16' in requiredFeatures.",
      source: WEB_LLM,
      matches: ['This model requires WebGPU extension shader-f16, which is not enabled in this browser.'],
      ignores: ['features: shader-f16, timestamp-query'],
    },
    {
      id: 'webgpu/limit',
      keywords: [
        'exceed',
        'cannot factorize',
        'larger than the maximum',
        'greater than the maximum',
        'better than allowed',
        'greater than the supported limit',
      ],
      pattern:
        /requested max\w+ exceeds limit|(?:[Ww]orkgroup|Binding size|Buffer (?:size|binding)|storage (?:buffers|textures)|Dispatch|Texture size).{0,120}(?:exceed(?:s|ed)? (?:the )?`?max|(?:larger|greater) than the maximum)|Limit '\w+' value \d+ is better than allowed|Required limit \(\d+\) is greater than the supported limit|WebGPU: cannot factorize big gridDim/,
      result: problem('unsupported', 'The work exceeds a limit of the WebGPU device'),
      advice:
        'Ask for the higher limit in `requiredLimits` of requestDevice, up to what adapter.limits has. Otherwise ' +
        'split the work, or use a smaller model or input, or a newer browser or runtime.',
      source: 'gfx-rs/wgpu#6221',
      matches: [
        'Buffer size 640000000 is greater than the maximum buffer size (268435456)',
        'Required limit (1125899906842624) is greater than the supported limit (1073741824).',
        'Texture size ([Extent3D width:100000, height:1, depthOrArrayLayers:1]) exceeded maximum texture size',
        'The total number of workgroup invocations (512) exceeds the maximum allowed (256).',
      ],
      ignores: ['File size exceeds the maximum'],
    },
    {
      id: 'webgpu/out-of-memory',
      keywords: ['GPUOutOfMemoryError', 'Not enough memory left'],
      pattern: /GPUOutOfMemoryError|Not enough memory left(?! \w)/,
      result: problem('out-of-memory', 'WebGPU ran out of memory'),
      advice: 'Use a smaller model or input, and call destroy() on the buffers and textures that are no longer needed.',
      source: 'gpuweb/gpuweb#872',
      matches: ['wgpu error: Validation Error: Not enough memory left.'],
      ignores: ['Not enough memory left on the disk'],
    },
    {
      id: 'webgpu/mapped-buffer',
      keywords: ['createBuffer failed'],
      pattern: /createBuffer failed(?:, size (?:\(\d+\) )?is too large| to allocate a buffer mapped)/,
      result: problem('out-of-memory', 'A mapped WebGPU buffer could not be allocated'),
      advice:
        'Use a smaller model or input, and free the buffers that are no longer needed. A small buffer fails like ' +
        'this when memory is full or the device is lost.',
      source: 'playcanvas/engine#6676',
      matches: [
        "Failed to execute 'createBuffer' on 'GPUDevice': createBuffer failed, size (1024) is too large for the implementation when mappedAtCreation == true",
        'RangeError: createBuffer failed to allocate a buffer mapped at creation.',
      ],
      ignores: ['createBuffer failed, usage is 0'],
    },
    {
      id: 'webgpu/device-lost',
      keywords: ['device was lost', 'device is lost', 'device lost', 'external Instance reference', 'GPUDeviceLost'],
      pattern: /\bDevice\]? (?:was |is )?lost|external Instance reference no longer exists|GPUDeviceLostInfo/i,
      context: new RegExp(
        `${webgpuNearby.source}|Parent device|\\[Device|external Instance|Device was lost|DOMException|GPU connection`,
        'i',
      ),
      unless: /reason\W{1,4}destroyed|was destroyed/,
      result: problem('internal', 'WebGPU lost the device', { fatal: true, rank: 'consequence' }),
      advice:
        'This is usually a lack of GPU memory or work that took too long, so use a smaller model, context or input. ' +
        `Request a new adapter and device, and create everything again. ${updateDriver}`,
      source: WEB_LLM,
      matches: ['The WebGPU device was lost while loading the model.', 'Parent device is lost'],
      ignores: ['bluetooth: device lost', 'WebGPU device lost, reason: destroyed'],
    },
    {
      id: 'webgpu/shader-compiler-dll',
      keywords: ['DynamicLib.Open'],
      pattern: /DynamicLib\.Open: (?:d3dcompiler_47|dxil|dxcompiler)\.dll/,
      result: problem('installation', "Dawn cannot load Direct3D's shader compiler", { rank: 'cause' }),
      advice:
        'Put the DLL that the message names beside the addon or the executable, outside app.asar, or update the ' +
        'package.',
      source: 'dawn-gpu/node-webgpu#10',
      matches: ['DOMException [OperationError]: DynamicLib.Open: d3dcompiler_47.dll Windows Error: 87'],
      ignores: ['Loaded d3dcompiler_47.dll'],
    },
    {
      id: 'webgpu/shader',
      keywords: ['parsing WGSL', 'WGSL reader failure', 'create_shader_module', 'WebGPU compute pipeline'],
      pattern:
        /Error while parsing WGSL|Tint WGSL reader failure|In Device::create_shader_module|Failed to create a WebGPU compute pipeline/,
      result: problem('compilation', 'A WebGPU shader did not compile'),
      advice:
        'Fix the shader at the line that the message gives. If a library generated it, update that library and the ' +
        'runtime, or try another data type.',
      source: 'huggingface/transformers.js#1290',
      matches: ["Error while parsing WGSL: :28:18 error: no matching constructor for 'i32(vec4<u32>)'"],
      ignores: ['Finished parsing WGSL'],
    },
    {
      id: 'webgpu/validation',
      keywords: [
        'GPUValidationError',
        'WebGPU validation',
        'wgpu error',
        'GPUPipelineError',
        'While calling',
        'is invalid',
        'uncaptured error',
        'While encoding',
        "on 'GPU",
      ],
      pattern:
        /GPU(?:Validation|Pipeline)Error|WebGPU validation (?:error|failed)|wgpu error: Validation|- While (?:calling|encoding) \[(?:Device|Queue|Buffer|Texture|\w+Encoder)|\[Invalid (?:Buffer|Texture|BindGroup|ShaderModule|\w+Pipeline|CommandBuffer)[^\]]{0,80}\] is invalid|WebGPU\]? uncaptured error|Failed to execute '\w+' on 'GPU[A-Z]/,
      result: problem('invalid-usage', 'WebGPU refused a call', { rank: 'report' }),
      advice:
        'Fix the first such error, because an invalid object makes every later use of it fail. If a library made the ' +
        'call, update it, or try a smaller model or another data type.',
      source: 'playcanvas/splat-transform#18',
      matches: [
        'An uncaught WebGPU validation error was raised: usage is 0',
        ' - While calling [Device].CreateBuffer([BufferDescriptor]).',
        ' - While calling [Buffer (unlabeled)].MapAsync(MapMode::Read, 0, 16, ...).',
      ],
      ignores: ['ValidationError: name is required'],
    },
    {
      id: 'webgpu/panic',
      keywords: ['panicked at', 'wgpu_core', 'Assertion failure at'],
      pattern:
        /panicked at .{0,400}(?:[\\/](?:deno_)?webgpu|[\\/]wgpu|[\\/]glow-|[\\/]naga)|wgpu_core.{0,200} is not present in GothamState|Assertion failure at \S{0,300}dawn[\\/]native/,
      result: problem('internal', 'wgpu or Dawn hit an error of its own', { fatal: true, rank: 'report' }),
      advice:
        'Try another version of the package, and of Node or Deno, and request an adapter before any other WebGPU ' +
        'call. Choose another back end ' +
        `with DENO_WEBGPU_BACKEND or WGPU_BACKEND (vulkan, dx12 or metal). ${updateDriver}`,
      source: 'denoland/deno#26144',
      matches: ["thread 'main' panicked at ext\\webgpu\\lib.rs:444:5:"],
      ignores: ["thread 'main' panicked at ext\\http\\lib.rs:444:5:"],
    },
  ],
};
