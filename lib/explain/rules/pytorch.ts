import { problem, status, type ToolRecords } from './rule';
import { buildForThisGpu, turnGpuOff } from './shared';

export const pytorch: ToolRecords = {
  title: 'PyTorch',
  recognisedBy: /torch|Tried to allocate/,
  advice: {
    'out-of-memory':
      'Lower the batch size or the input size, and close other programs that hold GPU memory. Where much is ' +
      'reserved but unallocated, set PYTORCH_CUDA_ALLOC_CONF=expandable_segments:True.',
  },
  workaround: turnGpuOff,
  rules: [
    {
      id: 'pytorch/out-of-memory',
      keywords: ['out of memory', 'Allocation on device'],
      pattern:
        /(?:CUDA|HIP|XPU) out of memory\. Tried to allocate (?<requested>[\d.]+ \w+)|MPS backend out of memory|Error: Allocation on device|Allocation on device \d would exceed/,
      facts: [
        /GPU (?<device>\d+)(?: has|;)/,
        /total capac\w+ of (?<total>[\d.]+ \w+)|(?<total2>\b[\d.]{1,12} \w+) total capacity/,
        /(?<free>\b[\d.]+ (?:[KMG]iB|bytes)) (?:is )?free/,
      ],
      result: problem('out-of-memory', 'GPU memory ran out in PyTorch'),
      source: 'pytorch/pytorch',
      matches: [
        'CUDA out of memory. Tried to allocate 512.00 MiB. GPU 0 has a total capacity of 23.64 GiB of which 301.50 MiB is free.',
        'torch.OutOfMemoryError: Allocation on device',
      ],
      ignores: ['JavaScript heap out of memory'],
    },
    {
      id: 'pytorch/gpu-not-supported',
      keywords: ['with CUDA capability', 'of cuda capability'],
      pattern: /with CUDA capability sm_(?<sm>\d+)[af]? is not compatible|which is of cuda capability (?<sm2>\d+\.\d)/,
      result: problem('unsupported', 'This PyTorch build does not include the GPU', {
        rank: 'cause',
        explains: ['cudaErrorNoKernelImageForDevice'],
      }),
      advice: buildForThisGpu,
      source: 'pytorch/pytorch',
      matches: ['NVIDIA B200 with CUDA capability sm_100 is not compatible with the current PyTorch installation.'],
      ignores: ['Found a GPU with CUDA capability sm_100'],
    },
    {
      id: 'pytorch/cpu-only',
      keywords: [
        'Torch not compiled with',
        'Torch is not able to use GPU',
        'not linked with support',
        'with arguments from the',
        'torch._C has no attribute _cuda',
        'without ATen_cuda',
        'requires CUDA support',
        'have NCCL built in',
        'without MPS backend',
        'dummy base class',
      ],
      pattern:
        /Torch not compiled with (?:CUDA|XPU) enabled|Torch is not able to use GPU|PyTorch is not linked with support for (?:cuda|mps|xpu)|Could not run '[\w:.]+' with arguments from the '(?:CUDA|MPS|XPU|HIP)' backend|'torch\._C' has no attribute '_cuda_|without ATen_cuda library|torch\.cuda\.\w+ requires CUDA support|doesn't have NCCL built in|Cannot execute \w+\(\) without MPS backend|instantiate dummy base class (?:Event|Stream|_?Cuda|CUDA)/,
      result: problem('installation', 'This PyTorch is not a build for this GPU', { rank: 'cause' }),
      advice:
        'Install the build of PyTorch for your GPU (CUDA, ROCm or XPU) from its own package index and check the ' +
        "driver, or choose the device 'cpu' or 'mps'.",
      source: 'pinokiofactory/wan#14',
      matches: [
        'AssertionError: Torch not compiled with CUDA enabled',
        "Could not run 'aten::empty_strided' with arguments from the 'CUDA' backend.",
        "AttributeError: module 'torch._C' has no attribute '_cuda_setDevice'",
        'RuntimeError: Cannot get CUDA generator without ATen_cuda library.',
        'RuntimeError: torch.cuda.Stream requires CUDA support',
        "RuntimeError: Distributed package doesn't have NCCL built in",
        'RuntimeError: Cannot execute emptyCache() without MPS backend.',
        'RuntimeError: Tried to instantiate dummy base class Event',
      ],
      ignores: ['Torch compiled with CUDA enabled'],
    },
    {
      id: 'pytorch/no-such-build',
      keywords: ['no version of torch', 'requirement torch', 'distribution found for torch'],
      pattern: /(?:no version of|satisfies the requirement|distribution found for) torch\w*==[\w.]+\+(?:cu|rocm|xpu)/,
      result: problem('installation', 'That GPU build of PyTorch is not in the package index', { rank: 'cause' }),
      advice:
        "Use PyTorch's index for that build (its address ends in the part after +), and a version of Python and a " +
        'platform that the release supports.',
      source: 'Comfy-Org/desktop#1522',
      matches: ['Because there is no version of torch==2.9.1+cu130 and you require'],
      ignores: ['No matching distribution found for torch==2.9.1+cpu'],
    },
    {
      id: 'pytorch/no-cuda',
      keywords: ['deserialize object on a CUDA'],
      pattern: /deserialize object on a CUDA device but torch\.cuda\.is_available\(\) is False/,
      result: problem('no-device', 'The model was saved on a GPU, and PyTorch sees none here'),
      advice: "Install the CUDA build of PyTorch and check that nvidia-smi works, or load with `map_location='cpu'`.",
      source: 'pytorch/pytorch',
      matches: ['Attempting to deserialize object on a CUDA device but torch.cuda.is_available() is False.'],
      ignores: ['torch.cuda.is_available() is True'],
    },
    {
      id: 'pytorch/no-accelerator',
      keywords: ['Cannot access accelerator device'],
      pattern: /Cannot access accelerator device when none is available/,
      result: problem('no-device', 'PyTorch needs a GPU for this, and sees none'),
      advice: 'Install the build of PyTorch for your GPU and check its driver, or turn pin_memory off.',
      source: 'PyTorch 2.14',
      matches: ['RuntimeError: Cannot access accelerator device when none is available.'],
      ignores: ['Cannot access device when none is plugged in'],
    },
    {
      id: 'pytorch/no-such-device-type',
      keywords: ['at start of device string'],
      pattern: /device type at start of device string: (?:gpu|nvidia|amd|rocm|metal|dml|directml|CUDA)/,
      result: problem('invalid-usage', 'PyTorch has no device of that name', { blame: 'application' }),
      advice: "Name the device 'cuda' for NVIDIA and AMD, 'mps' for Apple silicon, or 'xpu' for Intel, in lower case.",
      source: 'PyTorch 2.14',
      matches: ['RuntimeError: Expected one of cpu, cuda, privateuseone device type at start of device string: gpu'],
      ignores: ['RuntimeError: Expected one of cpu, cuda, privateuseone device type at start of device string: disk'],
    },
    {
      id: 'pytorch/no-half-precision',
      keywords: ['not implemented for', 'does not support bfloat16', 'Bfloat16 is only supported'],
      pattern:
        /" not implemented for '(?:Half|BFloat16)'|CUDA Device does not support bfloat16|Bfloat16 is only supported on GPUs/,
      result: problem('unsupported', 'The device cannot run this operation in 16-bit floats'),
      advice:
        'Turn half precision (FP16 or BF16) off. This often happens on the CPU, so check too that PyTorch is using ' +
        'the GPU.',
      source: 'chaiNNer-org/chaiNNer#2216',
      matches: [`"slow_conv2d_cpu" not implemented for 'Half'`],
      ignores: [`"add_cpu" not implemented for 'Bool'`],
    },
    {
      id: 'pytorch/mps-unsupported',
      keywords: ['MPS device', 'supported on MPS', 'MPS framework', 'MPS backend', 'MPS does not'],
      pattern:
        /not currently implemented for the MPS device|not supported on MPS|MPS (?:framework doesn't|does not) support|to the MPS backend but it does not have support|not supported at the MPS device/,
      result: problem('unsupported', "PyTorch's Metal back end lacks an operation or a data type"),
      advice: 'Set PYTORCH_ENABLE_MPS_FALLBACK=1, use a model in fp16 or fp32, and update PyTorch and macOS.',
      source: 'pytorch/pytorch',
      matches: ["The operator 'aten::_fft_r2c' is not currently implemented for the MPS device."],
      ignores: ['Using the MPS device'],
    },
    {
      id: 'pytorch/mixed-devices',
      keywords: ['to be on the same device', 'should be the same', 'device type tensor to numpy'],
      pattern:
        /Expected all tensors to be on the same device|(?:Input|weight) type \((?:torch\.cuda\.|MPS|CUDA)\w+\).{0,80}should be the same|convert (?:cuda|mps):\d device type tensor to numpy/,
      result: problem('invalid-usage', 'The tensors of one operation differ in device or type', {
        blame: 'application',
      }),
      advice:
        'Move the model and its inputs to one device. In an app, update it and its plug-ins, and turn off offloading ' +
        'to the CPU.',
      source: 'pytorch/pytorch',
      matches: ['Expected all tensors to be on the same device, but found at least two devices, cuda:0 and cpu!'],
      ignores: ['The two passwords should be the same'],
    },
    {
      id: 'pytorch/nvrtc',
      keywords: ['nvrtc compilation'],
      // It says so for any status of the compiler.
      pattern: /nvrtc compilation (?:failed|error)(?<!nvrtc: error.*)(?!.*nvrtc: error)/i,
      result: status('nvrtc', 'NVRTC_ERROR_COMPILATION', { doubtful: true }),
      source: 'pytorch/pytorch',
      matches: ['NVRTC compilation failed: blur.cu(4): expected a ";"'],
      ignores: ['nvrtc: error: invalid value for --std nvrtc compilation failed:'],
    },
  ],
};
