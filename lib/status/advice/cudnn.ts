import type { AdviceTable } from '../types';
import { addToSearchPath, allowGrowth, checkInstallation, findEarlierFault } from './sentences';

const readLog = 'With cuDNN 9, set CUDNN_LOGLEVEL_DBG=2 and CUDNN_LOGDEST_DBG=stderr to see the check that failed.';

export const cudnn: AdviceTable<'cudnn'> = {
  CUDNN_STATUS_NOT_INITIALIZED: {
    category: 'installation',
    description: 'the library is not initialized',
    hint:
      `${checkInstallation} Usually cudnnCreate could not start, because GPU memory is full, there is no usable GPU ` +
      'or driver, or this cuDNN was built for a newer CUDA than the driver supports. Otherwise a handle was used ' +
      'that had not been created.',
    calls: {
      cudnnCreate:
        `${checkInstallation} The GPU's memory is full, there is no visible GPU, or the driver is missing or too old ` +
        'for this cuDNN build.',
    },
  },
  CUDNN_STATUS_SUBLIBRARY_VERSION_MISMATCH: {
    category: 'installation',
    description: 'the parts of cuDNN differ in version',
    hint:
      'Keep a single cuDNN on the library search path: the process loaded its parts from different releases, ' +
      'typically one from the system and one from pip or conda. On Linux, check LD_LIBRARY_PATH, and see which files ' +
      'load with LD_DEBUG=libs. On Windows, check PATH.',
  },
  CUDNN_STATUS_SERIALIZATION_VERSION_MISMATCH: {
    category: 'installation',
    description: 'the saved data comes from another cuDNN version',
    hint:
      'A serialized plan or cache is valid only for the version that wrote it. Delete it and build it again, and ' +
      "put the cuDNN version in the cache's key.",
  },
  CUDNN_STATUS_DEPRECATED: {
    category: 'unsupported',
    description: 'the function is deprecated',
    hint:
      "This is a notice, mostly seen in cuDNN's log, that the code uses an interface due for removal. Move to the " +
      'replacement in the cuDNN reference, or update the framework that makes the call.',
  },
  CUDNN_STATUS_LICENSE_ERROR: {
    category: 'installation',
    description: 'the license check failed',
    hint:
      'Current cuDNN releases are not expected to need a license at run time. Check which cuDNN the process ' +
      'loads, and replace an old one with a current release.',
  },
  CUDNN_STATUS_RUNTIME_IN_PROGRESS: {
    category: 'not-ready',
    description: 'the kernels are still running',
    hint:
      'Nothing failed: a query for run-time errors came before the work had finished. Ask again later, or ' +
      'synchronize the stream first.',
  },
  CUDNN_STATUS_RUNTIME_FP_OVERFLOW: {
    category: 'invalid-usage',
    description: 'a number overflowed during the computation',
    hint:
      'Values outgrew their type inside a kernel, as can happen in the persistent mode of batch normalization. ' +
      'Scale the input down, or use CUDNN_BATCHNORM_SPATIAL.',
  },
  CUDNN_STATUS_SUBLIBRARY_LOADING_FAILED: {
    category: 'installation',
    description: 'a part of cuDNN could not be loaded',
    hint:
      'Install the whole of one cuDNN release for your CUDA major version, since one of its libraries, or a ' +
      'dependency such as cuBLAS or NVRTC, was not found. On Linux, put its folder on LD_LIBRARY_PATH, and rerun ' +
      'with LD_DEBUG=libs to see which file is missing. On Windows, put its folder on PATH.',
  },
  CUDNN_STATUS_BAD_PARAM: {
    category: 'invalid-usage',
    description: 'an argument is not valid',
    hint:
      'Usually the tensors disagree with each other or the operation in shape, stride or data type, or a dimension ' +
      "is zero because the batch is empty. Compare the input's channels with the filter's, and check the output's " +
      `size. ${readLog}`,
  },
  CUDNN_STATUS_INVALID_VALUE: {
    category: 'invalid-usage',
    description: 'a value is not valid',
    hint:
      'This is an older way of reporting a bad argument, such as an unknown mode or a size out of range. Check the ' +
      `enum values against the header of the cuDNN that is loaded. ${readLog}`,
  },
  CUDNN_STATUS_BAD_PARAM_NULL_POINTER: {
    category: 'invalid-usage',
    description: 'a required pointer is null',
    hint:
      'A descriptor, tensor or workspace pointer is missing, often because an allocation failed or a tensor is ' +
      `empty. Check the statuses of the calls that made them. ${readLog}`,
  },
  CUDNN_STATUS_BAD_PARAM_MISALIGNED_POINTER: {
    category: 'invalid-usage',
    description: 'a pointer is not aligned',
    hint:
      'A tensor or workspace starts at an address less aligned than the plan needs, commonly 16 bytes, as happens ' +
      'with a slice of a larger buffer. Copy it to its own allocation, or declare its true alignment.',
  },
  CUDNN_STATUS_BAD_PARAM_NOT_FINALIZED: {
    category: 'invalid-usage',
    description: 'a descriptor has not been finalized',
    hint:
      'A backend descriptor was used before it was completed. Call cudnnBackendFinalize on it after setting its ' +
      'attributes, and check that status.',
  },
  CUDNN_STATUS_BAD_PARAM_OUT_OF_BOUND: {
    category: 'invalid-usage',
    description: 'a value is out of bounds',
    hint:
      'An index, dimension or count lies outside the range that the call takes, such as an engine index past the ' +
      `last engine. ${readLog}`,
  },
  CUDNN_STATUS_BAD_PARAM_SIZE_INSUFFICIENT: {
    category: 'invalid-usage',
    description: 'a buffer is too small',
    hint:
      'A workspace or output array is smaller than the operation needs. Query the size again for these exact ' +
      'shapes and this plan, and allocate at least that.',
  },
  CUDNN_STATUS_BAD_PARAM_STREAM_MISMATCH: {
    category: 'invalid-usage',
    description: 'the stream does not match the handle',
    hint:
      'The stream belongs to another GPU or context than the cuDNN handle does. Keep one handle per GPU, and give ' +
      'cudnnSetStream only streams made on that GPU.',
  },
  CUDNN_STATUS_BAD_PARAM_SHAPE_MISMATCH: {
    category: 'invalid-usage',
    description: 'the tensor shapes do not agree',
    hint:
      "The dimensions of the inputs, weights and output do not fit together. Recompute the output's size from the " +
      `padding, stride and dilation, and compare the channel counts. ${readLog}`,
  },
  CUDNN_STATUS_BAD_PARAM_DUPLICATED_ENTRIES: {
    category: 'invalid-usage',
    description: 'an entry appears twice',
    hint:
      "A list that needs distinct entries repeats one, typically a tensor's unique id. Give each tensor its own " +
      'id, and list it once in the variant pack.',
  },
  CUDNN_STATUS_BAD_PARAM_ATTRIBUTE_TYPE: {
    category: 'invalid-usage',
    description: 'an attribute has the wrong type',
    hint:
      'The type tag given for a backend attribute is not the one that the attribute has. Look it up in the cuDNN ' +
      'reference, and correct the call to cudnnBackendSetAttribute or cudnnBackendGetAttribute.',
  },
  CUDNN_STATUS_BAD_PARAM_CUDA_GRAPH_MISMATCH: {
    category: 'invalid-usage',
    description: 'the CUDA graph does not match the plan',
    hint:
      'The CUDA graph is not in the state that the call expects, as when updating one that another plan filled. ' +
      'Fill an empty graph with cudnnBackendPopulateCudaGraph, and update it only with the same plan.',
  },
  CUDNN_STATUS_BAD_PARAM_DESCRIPTOR_TYPE: {
    category: 'invalid-usage',
    description: 'a descriptor has the wrong type',
    hint:
      'One kind of backend descriptor was passed where another belongs, which the compiler cannot catch because ' +
      'they share a C type. Check the kind given to cudnnBackendCreateDescriptor, and the order of the arguments.',
  },
  CUDNN_STATUS_NOT_SUPPORTED: {
    category: 'unsupported',
    description: 'the operation is not supported',
    hint:
      'cuDNN has no kernel for this mix of shape, layout, data type and algorithm; non-contiguous tensors and ' +
      'those over 2^31 elements are common causes. As a warning while a framework tries several plans, it is ' +
      "harmless. Make the tensors contiguous, use a smaller batch, or let cuDNN's heuristics pick the algorithm.",
  },
  CUDNN_STATUS_NOT_SUPPORTED_GRAPH_PATTERN: {
    category: 'unsupported',
    description: 'the graph pattern is not supported',
    hint:
      'The engine cannot fuse this sequence of operations. Try the other engines that the heuristics offer, split ' +
      'the graph into smaller ones, or update cuDNN.',
  },
  CUDNN_STATUS_NOT_SUPPORTED_SHAPE: {
    category: 'unsupported',
    description: 'the tensor shape is not supported',
    hint:
      'The engine cannot handle these dimensions, and many need channel or head sizes that are multiples of 8. Pad ' +
      `the tensors or try another engine. ${readLog}`,
  },
  CUDNN_STATUS_NOT_SUPPORTED_DATA_TYPE: {
    category: 'unsupported',
    description: 'the data type is not supported',
    hint:
      'The engine has no kernel for this mix of storage and compute types on this GPU. Use float as the compute ' +
      'type, and check that the GPU supports bfloat16 or FP8 before choosing them.',
  },
  CUDNN_STATUS_NOT_SUPPORTED_LAYOUT: {
    category: 'unsupported',
    description: 'the tensor layout is not supported',
    hint:
      'The engine cannot work with these strides, and many fused ones need packed tensors with channels last. ' +
      'Convert the tensors to contiguous NHWC, or try another engine.',
  },
  CUDNN_STATUS_NOT_SUPPORTED_INCOMPATIBLE_CUDA_DRIVER: {
    category: 'installation',
    description: 'the CUDA driver does not suit this cuDNN',
    hint:
      'The operation needs a different NVIDIA driver, nearly always a newer one. Update the driver, or install the ' +
      'cuDNN build for the CUDA version that nvidia-smi shows.',
  },
  CUDNN_STATUS_NOT_SUPPORTED_INCOMPATIBLE_CUDART: {
    category: 'installation',
    description: 'the CUDA runtime does not suit this cuDNN',
    hint:
      'The operation needs another CUDA runtime version than the one in use. Compare cudnnGetCudartVersion with ' +
      'your CUDA version, and install the cuDNN build that matches.',
  },
  CUDNN_STATUS_NOT_SUPPORTED_ARCH_MISMATCH: {
    category: 'unsupported',
    description: "the GPU's architecture is not supported",
    hint:
      "The operation needs a newer GPU, or this cuDNN release does not cover the GPU's generation. Get the " +
      'capability from `nvidia-smi --query-gpu=compute_cap --format=csv`, and choose a release whose support ' +
      'matrix lists it.',
  },
  CUDNN_STATUS_NOT_SUPPORTED_RUNTIME_PREREQUISITE_MISSING: {
    category: 'installation',
    description: 'a library needed at run time is missing',
    hint:
      'Install NVRTC for the same CUDA major version, since it is usually the library that cuDNN lacks to compile ' +
      `kernels on the fly. ${addToSearchPath}`,
  },
  CUDNN_STATUS_NOT_SUPPORTED_SUBLIBRARY_UNAVAILABLE: {
    category: 'installation',
    description: 'the part of cuDNN for this operation is unavailable',
    hint:
      'The operation lives in a cuDNN library that this installation leaves out, as the reduced configurations do. ' +
      'Install the full cuDNN package, and check that no trimmed copy comes first on the library path.',
  },
  CUDNN_STATUS_NOT_SUPPORTED_SHARED_MEMORY_INSUFFICIENT: {
    category: 'unsupported',
    description: 'the GPU has too little shared memory for this engine',
    hint:
      'The kernel needs more on-chip memory per block than this GPU has, so freeing device memory does not help. ' +
      'Try the next engine that the heuristics offer, or smaller tile or head sizes.',
  },
  CUDNN_STATUS_NOT_SUPPORTED_PADDING: {
    category: 'unsupported',
    description: 'the padding is not supported',
    hint:
      'The engine cannot apply this padding, which may be uneven or large for the filter. Pad the input in a ' +
      'separate step, or try another engine.',
  },
  CUDNN_STATUS_NOT_SUPPORTED_BAD_LAUNCH_PARAM: {
    category: 'unsupported',
    description: 'the engine cannot launch a problem of this size',
    hint: "These shapes would need a grid or block beyond the GPU's limits. Split the batch, or try another engine.",
  },
  CUDNN_STATUS_NOT_SUPPORTED_CUDA_GRAPH_NATIVE_API: {
    category: 'unsupported',
    description: 'the engine cannot build a CUDA graph directly',
    hint:
      'Only some engines can fill in or update a CUDA graph themselves. Choose one with ' +
      'CUDNN_BEHAVIOR_NOTE_SUPPORTS_CUDA_GRAPH_NATIVE_API, or record the execution with stream capture.',
  },
  CUDNN_STATUS_NOT_SUPPORTED_INVALID_DYNAMIC_SHAPE: {
    category: 'unsupported',
    description: 'the dynamic shape is not supported',
    hint:
      'The shapes given at run time are not ones that this plan can take. Build a separate plan for them. ' +
      `${readLog}`,
  },
  CUDNN_STATUS_INTERNAL_ERROR: {
    category: 'internal',
    description: 'the library failed internally',
    hint:
      `Free GPU memory or use a smaller batch, since most often cuDNN cannot get memory of its own. ${allowGrowth} ` +
      'If nvidia-smi shows plenty free, check for mixed cuDNN versions, and rerun with CUDA_LAUNCH_BLOCKING=1 to ' +
      'find an earlier kernel fault.',
    calls: {
      cudnnCreate:
        `Free some GPU memory, since cuDNN most likely found no room for its handle. ${allowGrowth} If nvidia-smi ` +
        'shows plenty free, check that cuDNN was built for this CUDA version.',
    },
  },
  CUDNN_STATUS_INTERNAL_ERROR_COMPILATION_FAILED: {
    category: 'compilation',
    description: 'run-time compilation of a kernel failed',
    hint:
      'cuDNN could not build a kernel with NVRTC, which may be too old for this GPU or from another CUDA major ' +
      `version. Update NVRTC or try another engine. ${readLog}`,
  },
  CUDNN_STATUS_INTERNAL_ERROR_UNEXPECTED_VALUE: {
    category: 'internal',
    description: 'the library met an unexpected value',
    hint:
      "One of cuDNN's own consistency checks failed, which suggests a bug in it or corrupted host memory. Update " +
      `cuDNN, and check that threads do not share a handle. ${readLog}`,
  },
  CUDNN_STATUS_INTERNAL_ERROR_HOST_ALLOCATION_FAILED: {
    category: 'out-of-memory',
    description: 'a memory allocation failed',
    hint:
      'Use a smaller batch, and check both free RAM and `npx gpu-errors health`. In cuDNN 9 this means host memory, ' +
      `while cuDNN 8 and earlier mostly meant GPU memory by its older name, CUDNN_STATUS_ALLOC_FAILED. ${allowGrowth}`,
  },
  CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED: {
    category: 'out-of-memory',
    description: 'out of GPU memory',
    hint:
      'Use a smaller batch or free cached GPU memory, and see who holds it with `npx gpu-errors health`. Often a ' +
      "framework's cache or another process leaves none for cuDNN itself.",
  },
  CUDNN_STATUS_INTERNAL_ERROR_BAD_LAUNCH_PARAM: {
    category: 'internal',
    description: 'the library chose launch parameters that are not valid',
    hint:
      'cuDNN worked out a grid, block or shared memory size that the GPU refuses, possibly for an unusually large ' +
      'shape. Split the batch or try another engine, and update cuDNN.',
  },
  CUDNN_STATUS_INTERNAL_ERROR_TEXTURE_CREATION_FAILED: {
    category: 'internal',
    description: 'a texture could not be created',
    hint:
      'cuDNN could not set up its access to GPU memory. Under the older name, CUDNN_STATUS_MAPPING_ERROR, this ' +
      `often followed an earlier kernel fault or tensors on different GPUs. ${findEarlierFault}`,
  },
  CUDNN_STATUS_EXECUTION_FAILED: {
    category: 'kernel-fault',
    description: 'the operation could not run on the GPU',
    hint:
      'Check free memory with nvidia-smi, and rerun with CUDA_LAUNCH_BLOCKING=1 or under compute-sanitizer to find ' +
      'the first failure. The cause is often elsewhere: an earlier kernel fault, full GPU memory, buffers smaller ' +
      'than their descriptors, or a cuDNN too old for this GPU. After a fault the process must be restarted.',
  },
  CUDNN_STATUS_EXECUTION_FAILED_CUDA_DRIVER: {
    category: 'kernel-fault',
    description: 'a CUDA driver call failed during the operation',
    hint:
      "The driver refused to load or launch one of cuDNN's kernels, possibly after an earlier fault or because it " +
      `is too old. Read the driver's status from cudnnGetLastErrorString. ${findEarlierFault}`,
  },
  CUDNN_STATUS_EXECUTION_FAILED_CUBLAS: {
    category: 'kernel-fault',
    description: 'a cuBLAS call failed during the operation',
    hint:
      'cuDNN passed the work to cuBLAS, which failed, possibly for lack of GPU memory or because it comes from ' +
      'another CUDA release. Check nvidia-smi and the library path, and read the details from ' +
      'cudnnGetLastErrorString.',
  },
  CUDNN_STATUS_EXECUTION_FAILED_CUDART: {
    category: 'kernel-fault',
    description: 'a CUDA runtime call failed during the operation',
    hint:
      'A launch or copy inside cuDNN failed, commonly after an earlier fault, with GPU memory full, or with no ' +
      `code for this GPU. Read the CUDA status from cudnnGetLastErrorString. ${findEarlierFault}`,
  },
  CUDNN_STATUS_EXECUTION_FAILED_CURAND: {
    category: 'kernel-fault',
    description: 'random number generation failed during the operation',
    hint:
      'The generator that cuDNN uses, as for dropout, could not run. Check that the state buffer is live device ' +
      `memory of the size that cudnnDropoutGetStatesSize reports. ${findEarlierFault}`,
  },
};
