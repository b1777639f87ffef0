/** What a GPU library's file name says about it. */
export interface LibraryFile {
  /** The name that people know it by. */
  readonly title: string;
  /** What installs it. `separate` is an NVIDIA library with a download of its own. */
  readonly from: 'driver' | 'toolkit' | 'cudnn' | 'nccl' | 'tensorrt' | 'opencl' | 'separate' | 'vulkan' | 'rocm';
  /** The CUDA version that the name implies, such as `'12'`, `'10.1'` or `'12 or 13'`. */
  readonly cuda?: string;
  /** What to install. */
  readonly hint: string;
}

interface Family {
  /** The file name without `lib`, the word size, the version and the extension. */
  readonly stem: RegExp;
  readonly title: string;
  readonly from: LibraryFile['from'];
  /** The CUDA version by the file's major version, where the two differ. `null` implies none. */
  readonly cudaByMajor?: Readonly<Record<string, string | null>>;
  /** The ROCm version by the file's major version, where that is known. */
  readonly rocmByMajor?: Readonly<Record<string, string>>;
  /** The file is versioned apart from CUDA, so that its number implies nothing. */
  readonly ownVersions?: true;
  /** The file changes its name with each minor release. */
  readonly exact?: true;
}

const HIP_RUNTIME = 'HIP runtime';

const families: readonly Family[] = [
  { stem: /^(nv)?cuda$/, title: 'CUDA driver', from: 'driver' },
  { stem: /^(nvidia-ml|nvml)$/, title: 'NVML', from: 'driver' },
  { stem: /^(nvcuvid|nvidia-encode|nvencodeapi)$/, title: 'NVIDIA video codec', from: 'driver' },
  { stem: /^nvidia-(ptxjitcompiler|fatbinaryloader|nvvm|gpucomp)$/, title: 'NVIDIA JIT compiler', from: 'driver' },
  { stem: /^(nvidia-opencl|nvopencl)$/, title: 'NVIDIA OpenCL driver', from: 'driver' },
  { stem: /^(nvoptix|nvapi|nvidia-(cfg|opticalflow))$/, title: 'NVIDIA driver', from: 'driver' },
  { stem: /^cudart$/, title: 'CUDA runtime', from: 'toolkit' },
  { stem: /^(cublas(lt)?|nvblas)$/, title: 'cuBLAS', from: 'toolkit' },
  { stem: /^cufftw?$/, title: 'cuFFT', from: 'toolkit', cudaByMajor: { 10: '10 or 11', 11: '12', 12: '13' } },
  { stem: /^curand$/, title: 'cuRAND', from: 'toolkit', cudaByMajor: { 10: null } },
  {
    stem: /^cusolver(mg)?$/,
    title: 'cuSOLVER',
    from: 'toolkit',
    cudaByMajor: { 10: '10 or 11', 11: '11 or 12', 12: '13' },
  },
  { stem: /^cusparse$/, title: 'cuSPARSE', from: 'toolkit', cudaByMajor: { 12: '12 or 13' } },
  { stem: /^nvrtc$/, title: 'NVRTC', from: 'toolkit' },
  { stem: /^nvrtc-builtins$/, title: 'NVRTC', from: 'toolkit', exact: true },
  { stem: /^nvjitlink$/, title: 'nvJitLink', from: 'toolkit' },
  { stem: /^nvfatbin$/, title: 'nvFatbin', from: 'toolkit' },
  { stem: /^nvjpeg$/, title: 'nvJPEG', from: 'toolkit' },
  { stem: /^npp(c|s|i[a-z]{0,3})$/, title: 'NPP', from: 'toolkit' },
  { stem: /^cupti$/, title: 'CUPTI', from: 'toolkit', exact: true },
  { stem: /^nvtoolsext$/, title: 'NVTX', from: 'toolkit', ownVersions: true },
  { stem: /^nvvm$/, title: 'NVVM', from: 'toolkit', ownVersions: true },
  { stem: /^cufile(_rdma)?$/, title: 'cuFile', from: 'toolkit', ownVersions: true },
  { stem: /^cudnn(_[a-z_]+)?$/, title: 'cuDNN', from: 'cudnn' },
  { stem: /^nccl$/, title: 'NCCL', from: 'nccl' },
  { stem: /^(nvinfer(_[a-z_]+)?|nv(onnx|caffe_)?parsers?)$/, title: 'TensorRT', from: 'tensorrt' },
  { stem: /^cusparselt$/, title: 'cuSPARSELt', from: 'separate' },
  { stem: /^cutensor(mg)?$/, title: 'cuTENSOR', from: 'separate' },
  { stem: /^cudss$/, title: 'cuDSS', from: 'separate' },
  { stem: /^nvshmem(_host)?$/, title: 'NVSHMEM', from: 'separate' },
  { stem: /^opencl$/, title: 'OpenCL loader', from: 'opencl' },
  { stem: /^vulkan$/, title: 'Vulkan loader', from: 'vulkan' },
  { stem: /^amdhip$/, title: HIP_RUNTIME, from: 'rocm', rocmByMajor: { 5: '5', 6: '6', 7: '7' } },
  { stem: /^hiprtc(-builtins)?$/, title: 'hipRTC', from: 'rocm' },
  { stem: /^(hsa-runtime|hsakmt)$/, title: 'HSA runtime', from: 'rocm' },
  { stem: /^amd_comgr$/, title: 'AMD code object manager', from: 'rocm' },
  { stem: /^rocblas$/, title: 'rocBLAS', from: 'rocm', rocmByMajor: { 3: '5', 4: '6', 5: '7' } },
  { stem: /^(lib)?hipblas$/, title: 'hipBLAS', from: 'rocm', rocmByMajor: { 1: '5', 2: '6', 3: '7' } },
  { stem: /^(lib)?hipblaslt$/, title: 'hipBLASLt', from: 'rocm' },
  { stem: /^(roc|hip)(fft|rand|solver|sparse)$/, title: 'ROCm math library', from: 'rocm' },
  { stem: /^miopen$/, title: 'MIOpen', from: 'rocm' },
  { stem: /^migraphx(_[a-z_]+)?$/, title: 'MIGraphX', from: 'rocm' },
  { stem: /^rccl$/, title: 'RCCL', from: 'rocm' },
  { stem: /^(rocm|amd)_smi$/, title: 'AMD SMI', from: 'rocm' },
  { stem: /^(roctx|roctracer|rocprofiler-register)$/, title: 'ROCm profiling library', from: 'rocm' },
];

// The optional hash is what a Python wheel adds to a library that it bundles.
const unixName =
  /^lib(?<stem>[a-z_-]+?)(?:64)?(?:-[0-9a-f]{8})?\.(?:so(?:\.(?<version>\d[\d.]*))?|(?:[\d.]+\.)?dylib)$/;
// ROCm writes its release into some names, as in hiprtc0602.dll, and Vulkan's loader is vulkan-1.dll.
const windowsName = /^(?<stem>[a-z_-]+?)(?:32|64|0\d{3}|(?<=vulkan)-1)?(?:_(?<version>\d+)[\d_.]*)?\.dll$/;

/** Windows runs the two numbers together: 110 is 11.0 and 92 is 9.2, but 12 is 12. */
function dotted(digits: string): string {
  return Number(digits) >= 50 && digits.length <= 3 ? `${digits.slice(0, -1)}.${digits.slice(-1)}` : digits;
}

function cudaVersion(family: Family, version: string | undefined): string | undefined {
  if (family.from !== 'toolkit' || family.ownVersions || !version) return undefined;
  const [major = '', minor, patch] = version.split('.');
  if (Number(major) < 5 || Number(major) > 99) return undefined;
  // Until CUDA 10 each minor release had file names of its own.
  if (minor && !patch && (Number(major) <= 10 || family.exact)) return `${major}.${minor}`;
  const mapped = family.cudaByMajor?.[major];
  return mapped === undefined ? major : (mapped ?? undefined);
}

interface Facts {
  readonly title: string;
  readonly cuda: string | undefined;
  readonly rocm: string | undefined;
  /** The title with the file's major version, where it has one. */
  readonly release: string;
  readonly windows: boolean;
}

const addToPath = (windows: boolean) => `add the folder that holds it to ${windows ? 'PATH' : 'LD_LIBRARY_PATH'}`;

const hints: Readonly<Record<LibraryFile['from'], (facts: Facts) => string>> = {
  driver: ({ windows }) =>
    'This file comes with the NVIDIA driver, not with the CUDA toolkit. ' +
    (windows
      ? 'Install or repair the driver. On a machine without an NVIDIA GPU, use a CPU build of the package.'
      : 'Install the driver, or in a container pass the GPU in (docker run --gpus all). On a machine without an ' +
        'NVIDIA GPU, use a CPU build of the package.'),
  toolkit: ({ title, cuda, windows }) =>
    cuda
      ? `This file is part of ${title} in CUDA ${cuda}. Install the libraries of CUDA ${cuda} and ` +
        `${addToPath(windows)}, or use a build of the package for the CUDA version that you have. A file of ` +
        'another version cannot stand in for it.'
      : `This file is part of ${title} in the CUDA toolkit. Install the CUDA version that the package was built ` +
        `for, and ${addToPath(windows)}.`,
  cudnn: ({ release, windows }) =>
    `This file is part of ${release}, which the CUDA toolkit does not include. Install ${release} for your CUDA ` +
    `version and ${addToPath(windows)}. Another major version of cuDNN cannot stand in for it.`,
  nccl: ({ windows }) =>
    'This file is NCCL, which the CUDA toolkit does not include. Install it for your CUDA version (the libnccl2 ' +
    `package) and ${addToPath(windows)}.`,
  tensorrt: ({ release, windows }) =>
    `This file is part of ${release}, which the CUDA toolkit does not include. Install ${release} and ` +
    `${addToPath(windows)}. Many programs only try TensorRT, and use the GPU without it.`,
  separate: ({ title, windows }) =>
    `This file is part of ${title}, which NVIDIA ships apart from the CUDA toolkit. Install it for your CUDA ` +
    `version and ${addToPath(windows)}.`,
  opencl: ({ windows }) =>
    windows
      ? "This file is the OpenCL loader. Install your GPU vendor's driver, which includes it."
      : 'This file is the OpenCL loader. Install it (ocl-icd-libopencl1 on Debian and Ubuntu, ocl-icd on Fedora) ' +
        "and your GPU vendor's OpenCL driver.",
  vulkan: ({ windows }) =>
    windows
      ? "Install or update your GPU vendor's driver, which includes this file, the Vulkan loader. On a machine " +
        'without a GPU, use a CPU build of the package.'
      : 'Install the Vulkan loader (libvulkan1 on Debian and Ubuntu, vulkan-loader on Fedora) and a Vulkan driver: ' +
        "mesa-vulkan-drivers for AMD and Intel, or NVIDIA's own. On a machine without a GPU, use a CPU build of the package.",
  rocm: ({ title, rocm, windows }) =>
    (windows && title === HIP_RUNTIME
      ? "Install or update AMD's Adrenalin driver, which includes the HIP runtime. "
      : `Install ${windows ? "AMD's HIP SDK for " : ''}${rocm ? `ROCm ${rocm}` : 'the ROCm release that the package was built for'}, ` +
        `which includes this file (${title}), and ${addToPath(windows)}. `) +
    'A file of another major version cannot stand in for it. Without an AMD GPU, use another build of the package.',
};

function hintOnMac(from: LibraryFile['from']): string {
  if (from === 'vulkan')
    return 'Use a Metal build of the package, or install the Vulkan loader and MoltenVK (`brew install vulkan-loader molten-vk`).';
  if (from === 'opencl')
    return 'macOS has OpenCL as a framework and not as this file, so link with `-framework OpenCL`.';
  return `Use a Metal or CPU build of the package, because current macOS has no ${from === 'rocm' ? 'ROCm' : 'CUDA'}.`;
}

/** What a GPU library's file name or path means. Undefined for any other file. */
export function identifyLibraryFile(fileName: string): LibraryFile | undefined {
  const base = fileName.slice(Math.max(fileName.lastIndexOf('/'), fileName.lastIndexOf('\\')) + 1).toLowerCase();
  const windows = base.endsWith('.dll');
  const { stem, version: written } = (windows ? windowsName : unixName).exec(base)?.groups ?? {};
  const family = stem && families.find((candidate) => candidate.stem.test(stem));
  if (!family) return undefined;

  const { title, from } = family;
  const version = windows && written ? dotted(written) : written;
  const cuda = cudaVersion(family, version);
  const release = version ? `${title} ${Number.parseInt(version, 10)}` : title;
  const rocm = family.rocmByMajor?.[Number.parseInt(version ?? '', 10)];
  const unversioned =
    base.endsWith('.so') && from !== 'tensorrt'
      ? ' A name that ends in .so is a link to the versioned file, and often only the development package makes it.'
      : '';
  return {
    title,
    from,
    ...(cuda && { cuda }),
    hint: base.endsWith('.dylib')
      ? hintOnMac(from)
      : hints[from]({ title, cuda, rocm, release, windows }) + unversioned,
  };
}
