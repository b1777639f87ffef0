import type { AdviceTable } from '../types';
import {
  disableHmm,
  driverLog,
  earlierLaunch,
  findFault,
  noPinnedMemory,
  noRoomForContext,
  oldContainerToolkit,
  reportXid,
} from './sentences';

const badLaunch =
  "Usually a grid or block dimension is zero or over the device's limit, or the kernel arguments are not an array " +
  'of pointers to the values. More than 48 KiB of dynamic shared memory also needs ' +
  'CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES raised with cuFuncSetAttribute. Pass the grid and block to ' +
  'validateLaunch() to see whether they break a limit.';

const badCopy =
  'The copy runs past the end of an allocation, or a pointer is null, freed, cut to 32 bits or on the wrong side. ' +
  'Check that the destination comes first, that the size is in bytes, and that an FFI binds the _v2 symbol where ' +
  'there is one.';

const badPtx =
  "Read the compiler's message by loading the PTX with cuModuleLoadDataEx and the options CU_JIT_ERROR_LOG_BUFFER " +
  'and CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES. It is malformed, lacks its closing NUL byte, or has a .target newer than ' +
  'this GPU.';

const noSuchKernel =
  'The loaded code has no kernel with exactly this name, usually because C++ mangled it. Declare the kernel extern ' +
  '"C" __global__, or pass the mangled name from the PTX\'s .entry line or from nvrtcGetLoweredName.';

// The runtime reuses most of these entries, so only those that it replaces may name a driver function.
export const cuda = {
  CUDA_ERROR_INVALID_VALUE: {
    category: 'invalid-usage',
    hint:
      'Check the arguments for a null or wrong kind of pointer, a copy that runs past its allocation, or a block, ' +
      "grid or shared memory size over the device's limit. Through an FFI, check that pointers and sizes are 64 bits " +
      `wide and that you bind the versioned symbol, such as cuMemAlloc_v2. ${driverLog}`,
    calls: {
      cuInit: 'Call cuInit(0). It accepts no flags, so a nonzero or missing argument is refused.',
      cuLaunchKernel: badLaunch,
      cuLaunchKernelEx: badLaunch,
      cuMemcpy: badCopy,
      cuMemcpyAsync: badCopy,
      cuMemcpyHtoD: badCopy,
      cuMemcpyHtoDAsync: badCopy,
      cuMemcpyDtoH: badCopy,
      cuMemcpyDtoHAsync: badCopy,
      cuMemcpyDtoD: badCopy,
      cuMemcpyDtoDAsync: badCopy,
      cuMemFree:
        'The pointer is not the start of a live device allocation: it was freed already, has an offset added, or ' +
        'was cut to 32 bits. Free exactly the value that the allocation returned, once, and use cuMemFreeHost for ' +
        'pinned host memory.',
      cuMemAlloc:
        'The driver refuses a size of zero and a null result pointer. Skip the allocation for empty data, and ' +
        'check that the size did not become 0 or NaN on its way to the call.',
    },
  },
  CUDA_ERROR_OUT_OF_MEMORY: {
    category: 'out-of-memory',
    hint:
      'Use a smaller model or batch, or stop other processes that hold GPU memory, which `npx gpu-errors health` ' +
      "lists. Free buffers explicitly, because JavaScript's garbage collector does not feel GPU memory pressure and " +
      'dropped ones can linger. For a pinned host allocation, it is RAM that has no room.',
    calls: {
      cuCtxCreate: noRoomForContext,
      cuDevicePrimaryCtxRetain: noRoomForContext,
      cuMemAllocHost: noPinnedMemory,
      cuMemHostAlloc: noPinnedMemory,
      cuMemHostRegister: noPinnedMemory,
      cuInit:
        'Check free host memory, and under AddressSanitizer set ASAN_OPTIONS=protect_shadow_gap=0, since the driver ' +
        'reserves a large range of virtual addresses at start-up. On Linux, lift any limit in `ulimit -v`.',
    },
  },
  CUDA_ERROR_NOT_INITIALIZED: {
    category: 'invalid-usage',
    hint:
      'Call cuInit(0) first and check that status, since this one hides the real cause when it failed. Start workers ' +
      'as fresh processes, because a child that was forked after its parent used CUDA gets this status too.',
    calls: {
      cuInit:
        'Try a fresh process, since the driver cannot start in one that was forked after CUDA was used. If that ' +
        `fails too, the kernel driver is probably in a bad state, so reboot. ${disableHmm}`,
    },
  },
  CUDA_ERROR_DEINITIALIZED: {
    category: 'invalid-usage',
    hint:
      'The call came while the process was exiting and CUDA had already shut down, usually from a destructor, ' +
      'finalizer or background thread. That is harmless when freeing, but it can follow another error that caused ' +
      'the exit. Look for an earlier failure, and release GPU objects before exit.',
  },
  CUDA_ERROR_PROFILER_DISABLED: {
    category: 'unsupported',
    hint:
      'Profiling cannot be controlled from inside this run, usually because an external profiler is in charge. Run ' +
      "without that tool, or remove the program's own profiler start and stop calls.",
  },
  CUDA_ERROR_PROFILER_NOT_INITIALIZED: {
    category: 'invalid-usage',
    hint:
      'Drivers older than CUDA 5.0 wanted the profiler set up before it was started or stopped, and newer ones do ' +
      'not. On a current system, check which library the number really came from.',
  },
  CUDA_ERROR_PROFILER_ALREADY_STARTED: {
    category: 'invalid-usage',
    hint:
      'Drivers older than CUDA 5.0 refused to start the profiler twice, and newer ones allow it. Remove the second ' +
      'start, or on a current system check which library the number really came from.',
  },
  CUDA_ERROR_PROFILER_ALREADY_STOPPED: {
    category: 'invalid-usage',
    hint:
      'Drivers older than CUDA 5.0 refused to stop the profiler twice, and newer ones allow it. Remove the second ' +
      'stop, or on a current system check which library the number really came from.',
  },
  CUDA_ERROR_STUB_LIBRARY: {
    category: 'installation',
    hint:
      "Take every stubs folder off the library search path: the process loaded the toolkit's placeholder, which " +
      "exists only for linking, in place of the NVIDIA driver's library. On Linux, check LD_LIBRARY_PATH and the " +
      "binary's run path, and start containers with `docker run --gpus all`. Run `npx gpu-errors doctor` to check " +
      'the result.',
  },
  CUDA_ERROR_CALL_REQUIRES_NEWER_DRIVER: {
    category: 'installation',
    hint:
      'This function is newer than the installed NVIDIA driver, even though the rest of the program runs on it. ' +
      'Update the driver until nvidia-smi shows at least the CUDA version that the program was built with, or ' +
      'avoid the call.',
  },
  CUDA_ERROR_DEVICE_UNAVAILABLE: {
    category: 'no-device',
    hint:
      'Wait for the process that holds the GPU, or choose another with CUDA_VISIBLE_DEVICES. Usually the GPU is in ' +
      'exclusive mode or compute is prohibited on it, which `nvidia-smi -q -d COMPUTE,PIDS` shows. A full or faulty ' +
      'GPU can answer the same way.',
  },
  CUDA_ERROR_NO_DEVICE: {
    category: 'no-device',
    hint:
      'Check that `nvidia-smi -L` lists a GPU, that CUDA_VISIBLE_DEVICES is unset or names one that exists, and that ' +
      'a container was started with `--gpus all` (restart one that has lost its GPU). On Linux, the kernel module ' +
      'must be loaded, and a GPU with MIG on needs an instance (`sudo nvidia-smi mig -cgi PROFILE -C`) or MIG off. ' +
      'Run `npx gpu-errors doctor` to narrow it down.',
  },
  CUDA_ERROR_INVALID_DEVICE: {
    category: 'invalid-usage',
    hint:
      'Use a device index below the number of visible GPUs, and check CUDA_VISIBLE_DEVICES for mistakes and ' +
      'duplicates. CUDA numbers the GPUs from 0 after applying that variable, so with CUDA_VISIBLE_DEVICES=2 the ' +
      'only valid index is 0.',
  },
  CUDA_ERROR_DEVICE_NOT_LICENSED: {
    category: 'installation',
    hint:
      'This virtual GPU has not obtained a vGPU license, and compute is blocked without one. Read the license ' +
      'status in `nvidia-smi -q`, and check that the guest can reach its license server.',
  },
  CUDA_ERROR_INVALID_IMAGE: {
    category: 'compilation',
    hint:
      'The bytes given as a module are not a cubin, fatbin or PTX that this driver can load: they may be ' +
      'truncated, CUDA C++ source, or from a newer toolkit than the driver knows. Read binaries without text ' +
      'decoding, end PTX with a NUL byte, and inspect the file with cuobjdump.',
  },
  CUDA_ERROR_INVALID_CONTEXT: {
    category: 'invalid-usage',
    hint:
      'The calling thread has no current context, or the context was destroyed. A context is current per thread, ' +
      'so worker threads and asynchronous FFI calls, which run on a thread pool, do not inherit it; binding ' +
      'cuMemAlloc in place of cuMemAlloc_v2 gives this status too. Call cuCtxSetCurrent on the thread that makes ' +
      'the call, and bind the versioned symbols.',
  },
  CUDA_ERROR_CONTEXT_ALREADY_CURRENT: {
    category: 'invalid-usage',
    hint:
      'Drivers older than CUDA 3.2 refused to push the context that was already current, and newer ones allow it. ' +
      'Drop the extra cuCtxPushCurrent, or on a current system check which library the number really came from.',
  },
  CUDA_ERROR_MAP_FAILED: {
    category: 'invalid-usage',
    hint:
      "A graphics resource or another process's memory could not be mapped into this context. Check that both " +
      'sides use the same GPU, and for an IPC handle that the exporting process is still alive and has not freed ' +
      'the memory.',
  },
  CUDA_ERROR_UNMAP_FAILED: {
    category: 'invalid-usage',
    hint:
      'A shared resource could not be unmapped or unregistered, often because its owner has already destroyed it. ' +
      'Unmap and unregister it before deleting the graphics object or its context.',
  },
  CUDA_ERROR_ARRAY_IS_MAPPED: {
    category: 'invalid-usage',
    hint:
      'The array still belongs to a mapped graphics resource, so it cannot be freed. Unmap that resource, and ' +
      'leave arrays that came from a mapping to their owner.',
  },
  CUDA_ERROR_ALREADY_MAPPED: {
    category: 'invalid-usage',
    hint:
      'The resource was mapped twice with no unmap in between, often because an early return skipped the unmap. ' +
      'Pair each map with one unmap, on error paths too.',
  },
  CUDA_ERROR_NO_BINARY_FOR_GPU: {
    category: 'compilation',
    hint:
      "Install a build that covers this GPU's compute capability, or recompile for it, as in `nvcc -arch=sm_86` for " +
      '8.6. This one holds no code for it, which is typical of a GPU newer or much older than the build. Get the ' +
      'capability from `nvidia-smi --query-gpu=compute_cap --format=csv`.',
  },
  CUDA_ERROR_ALREADY_ACQUIRED: {
    category: 'invalid-usage',
    hint:
      'A shared resource was acquired while it was still held from last time. Release the previous frame or ' +
      'resource before acquiring it again.',
  },
  CUDA_ERROR_NOT_MAPPED: {
    category: 'invalid-usage',
    hint:
      'A graphics resource was used or unmapped while CUDA did not have it mapped, and registering alone does not ' +
      'map it. Map it before each use, and fetch its pointer or array again after each map.',
  },
  CUDA_ERROR_NOT_MAPPED_AS_ARRAY: {
    category: 'invalid-usage',
    hint:
      'The graphics resource is a buffer, and only textures and images map to arrays. Ask for its mapped device ' +
      'pointer instead.',
  },
  CUDA_ERROR_NOT_MAPPED_AS_POINTER: {
    category: 'invalid-usage',
    hint:
      'The graphics resource is a texture or image, and only buffers map to pointers. Ask for its mapped array ' +
      'instead.',
  },
  CUDA_ERROR_ECC_UNCORRECTABLE: {
    category: 'hardware',
    fatal: true,
    hint:
      'GPU memory was corrupted beyond what ECC can repair, which is a hardware fault and no bug in the program. ' +
      'Distrust recent results and restart the process. Check `nvidia-smi -q -d ECC,ROW_REMAPPER`, have the GPU ' +
      'reset, and have it replaced if the fault returns.',
  },
  CUDA_ERROR_UNSUPPORTED_LIMIT: {
    category: 'unsupported',
    hint:
      'This GPU does not have the resource limit that was read or set, as some limits exist only on certain ' +
      "architectures. Check the device's compute capability, and skip that limit where it is missing.",
  },
  CUDA_ERROR_CONTEXT_ALREADY_IN_USE: {
    category: 'invalid-usage',
    hint:
      'The context may be current on only one thread at a time, and another thread has it. Let that thread release ' +
      'it first, or make all GPU calls from one thread.',
  },
  CUDA_ERROR_PEER_ACCESS_UNSUPPORTED: {
    category: 'unsupported',
    hint:
      "Fall back to ordinary copies: these two GPUs cannot reach each other's memory directly, because of the model, " +
      'the PCIe layout or virtualization. On Linux, `nvidia-smi topo -p2p r` shows which pairs can.',
  },
  CUDA_ERROR_INVALID_PTX: {
    category: 'compilation',
    hint:
      "Rebuild for this GPU's architecture, or run `ptxas -arch=sm_XX` on the PTX to see why the driver could not " +
      'compile it. It is malformed, targets a newer architecture than this GPU, or asks for more resources than the ' +
      'GPU has. PTX passed from memory must end in a NUL byte.',
    calls: {
      cuModuleLoadData: badPtx,
      cuModuleLoadDataEx: badPtx,
    },
  },
  CUDA_ERROR_INVALID_GRAPHICS_CONTEXT: {
    category: 'invalid-usage',
    hint:
      'The calling thread has no usable OpenGL or Direct3D context, or that context runs on another GPU, such as a ' +
      "laptop's integrated one. Make the graphics context current on this thread, and create it on the NVIDIA GPU.",
  },
  CUDA_ERROR_NVLINK_UNCORRECTABLE: {
    category: 'hardware',
    fatal: true,
    hint:
      'Distrust recent results, restart the job, and check the counters in `nvidia-smi nvlink -e`. Data was lost on ' +
      `an NVLink connection, which points at the link or a peer GPU. ${reportXid}`,
  },
  CUDA_ERROR_JIT_COMPILER_NOT_FOUND: {
    category: 'installation',
    hint:
      'Reinstall the NVIDIA driver, whose PTX compiler is missing. On Linux, that is libnvidia-ptxjitcompiler, so ' +
      "let the NVIDIA Container Toolkit mount the driver's libraries in place of copying only libcuda into a " +
      'container.',
  },
  CUDA_ERROR_UNSUPPORTED_PTX_VERSION: {
    category: 'installation',
    hint:
      'Update the NVIDIA driver until nvidia-smi shows at least the CUDA version of the toolkit or NVRTC that made ' +
      'this PTX. Otherwise use a build from an older toolkit, or ship a cubin for this GPU so that no PTX has to be ' +
      'compiled.',
  },
  CUDA_ERROR_JIT_COMPILATION_DISABLED: {
    category: 'installation',
    hint:
      'The program has only PTX for this GPU, and compiling PTX is switched off. Unset CUDA_DISABLE_PTX_JIT and ' +
      "CUDA_DISABLE_JIT, or build a cubin for this GPU's architecture.",
  },
  CUDA_ERROR_UNSUPPORTED_EXEC_AFFINITY: {
    category: 'unsupported',
    hint:
      'Limiting a context to part of the GPU through execution affinity is not available here; a limit on ' +
      'multiprocessors needs MPS on Volta or later. Create the context without affinity, or run under MPS.',
  },
  CUDA_ERROR_UNSUPPORTED_DEVSIDE_SYNC: {
    category: 'compilation',
    hint:
      'A kernel calls cudaDeviceSynchronize from device code, which CUDA 12 dropped and GPUs from compute ' +
      'capability 9.0 cannot run. Move the work that waits for the child kernels into a launch on ' +
      'cudaStreamTailLaunch, or synchronize from the host.',
  },
  CUDA_ERROR_CONTAINED: {
    category: 'kernel-fault',
    fatal: true,
    hint:
      "The GPU isolated a fault, either a bad access to a peer GPU's memory over NVLink or a hardware error, and " +
      'CUDA keeps failing until the process is restarted. Check that peers keep shared buffers alive for as long ' +
      `as kernels use them. ${reportXid}`,
  },
  CUDA_ERROR_INVALID_SOURCE: {
    category: 'compilation',
    hint:
      'The device code could not be compiled or linked for this GPU, and some loaders report a binary built for ' +
      "another architecture this way. Rebuild it for this GPU's compute capability with a toolkit that the driver " +
      "supports, and read the compiler's log.",
  },
  CUDA_ERROR_FILE_NOT_FOUND: {
    category: 'invalid-usage',
    hint:
      'The module file is not at the given path, and a relative path starts at the working directory, not at the ' +
      'script. Pass an absolute path, and check that the PTX or cubin ships with the package.',
  },
  CUDA_ERROR_SHARED_OBJECT_SYMBOL_NOT_FOUND: {
    category: 'installation',
    hint:
      'Remove stale CUDA libraries from the search path, since a symbol that cannot be resolved suggests parts from ' +
      'different versions. On Linux, check LD_LIBRARY_PATH, and run `npx gpu-errors doctor --scan node_modules` to ' +
      'see whether an addon lacks a library. On Windows, check PATH.',
  },
  CUDA_ERROR_SHARED_OBJECT_INIT_FAILED: {
    category: 'installation',
    hint:
      'A library or module that CUDA depends on could not start, often because the driver is missing, incomplete ' +
      'or mixed with files of another version. Check that nvidia-smi works, then run `npx gpu-errors doctor`.',
  },
  CUDA_ERROR_OPERATING_SYSTEM: {
    category: 'installation',
    hint:
      'Try outside any sandbox or restricted container: a system call inside the driver was denied, or the platform ' +
      'lacks the feature. On Linux, check the seccomp profile, access to /dev/nvidia* and `ulimit -a`, and use ' +
      'strace to see which call is refused.',
  },
  CUDA_ERROR_INVALID_HANDLE: {
    category: 'invalid-usage',
    hint:
      'A stream, event, module or kernel handle is null, already destroyed, or belongs to another context or GPU. ' +
      'With several GPUs, the usual cause is that the current device changed after the handle was made. Use each ' +
      'handle with the device that created it, and check that an FFI passes it as a full pointer.',
    calls: {
      cuEventElapsedTime:
        'One of the events was never recorded, was created with CU_EVENT_DISABLE_TIMING, or is no longer valid. ' +
        'Create both with timing enabled, record both, and wait for the later one before asking.',
    },
  },
  CUDA_ERROR_ILLEGAL_STATE: {
    category: 'invalid-usage',
    hint:
      'The object is valid but the calls came in the wrong order, such as ending a stream capture that never ' +
      'began. Check the statuses of the earlier calls on that object, and that no other thread is changing it.',
  },
  CUDA_ERROR_LOSSY_QUERY: {
    category: 'invalid-usage',
    hint:
      'The query was refused because its answer would leave out something that matters, such as the data on a ' +
      "graph's edges. Use the newest version of the function and pass its optional output arguments too.",
  },
  CUDA_ERROR_NOT_FOUND: {
    category: 'invalid-usage',
    hint:
      'No kernel, variable or driver function has that name. C++ mangles kernel names, so a kernel is found by its ' +
      'plain name only when declared extern "C". Compare the name with the .entry lines of the PTX or the output ' +
      'of `cuobjdump -symbols`.',
    calls: {
      cuInit: oldContainerToolkit,
      cuModuleGetFunction: noSuchKernel,
      cuLibraryGetKernel: noSuchKernel,
      cuModuleGetGlobal:
        'The module has no variable with exactly this name: it may be mangled by a namespace or removed as unused. ' +
        'Declare it __device__ or __constant__ at file scope, and look for it in the PTX.',
      cuGetProcAddress:
        'The driver has no function of that name for the CUDA version asked for. Pass the name without a _v2 ' +
        'suffix, and check that the driver is new enough to have it.',
    },
  },
  CUDA_ERROR_NOT_READY: {
    category: 'not-ready',
    hint:
      'Nothing failed: this is how a stream or event query says that the work is still running. Ask again later or ' +
      'synchronize, and let this status through wherever you poll.',
    calls: {
      cuEventElapsedTime:
        'One of the two events has not been reached yet, so there is no time to report. Call cuEventSynchronize on ' +
        'the later event first.',
    },
  },
  CUDA_ERROR_ILLEGAL_ADDRESS: {
    category: 'kernel-fault',
    fatal: true,
    hint:
      `${findFault} A kernel touched memory that it does not own, usually through an index out of range, a freed ` +
      `buffer or a host pointer. ${earlierLaunch}`,
  },
  CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES: {
    category: 'invalid-usage',
    hint:
      'Use fewer threads per block, or cap the registers with __launch_bounds__ or `--maxrregcount`. The kernel did ' +
      'not start, usually because its registers per thread, which `nvcc --resource-usage` shows, times the block ' +
      'size exceed what one block may use. Arguments of the wrong number or size can cause it too.',
  },
  CUDA_ERROR_LAUNCH_TIMEOUT: {
    category: 'kernel-fault',
    fatal: true,
    hint:
      'Rule out an endless loop, then split the work into shorter launches or use a GPU without a display, where no ' +
      `watchdog stops a long kernel. ${earlierLaunch} On Windows, the limit is about two seconds unless TdrDelay is ` +
      'raised.',
  },
  CUDA_ERROR_LAUNCH_INCOMPATIBLE_TEXTURING: {
    category: 'invalid-usage',
    hint:
      'The kernel was compiled for one texturing mode and is launched with textures set up for another. Compile ' +
      'all its modules in the same mode, preferably with texture objects.',
  },
  CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED: {
    category: 'invalid-usage',
    hint:
      'Peer access in this direction was switched on earlier, perhaps by another library, and it still works. ' +
      'Treat this status as success.',
  },
  CUDA_ERROR_PEER_ACCESS_NOT_ENABLED: {
    category: 'invalid-usage',
    hint:
      'Peer access was never switched on in this direction, and each direction is separate. Enable it from the ' +
      'device that does the accessing, or ignore this status during cleanup.',
  },
  CUDA_ERROR_PRIMARY_CONTEXT_ACTIVE: {
    category: 'invalid-usage',
    hint:
      "The device's settings were changed after something in the process, perhaps another library, had started to " +
      'use it. Set the flags before any other CUDA call, or keep the ones in force.',
  },
  CUDA_ERROR_CONTEXT_IS_DESTROYED: {
    category: 'invalid-usage',
    hint:
      "The thread's current context was destroyed or reset, and its buffers, streams and modules went with it. A " +
      "finalizer that runs after the context's release is a common cause. Release objects before their context, " +
      'and make a live context current before going on.',
  },
  CUDA_ERROR_ASSERT: {
    category: 'kernel-fault',
    fatal: true,
    hint:
      "Read the assertion's file and line on stderr, and rerun with CUDA_LAUNCH_BLOCKING=1 to find the launch. In " +
      `machine learning code it is usually an index or class label out of range. ${earlierLaunch}`,
  },
  CUDA_ERROR_TOO_MANY_PEERS: {
    category: 'unsupported',
    hint:
      'A GPU can have only so many peers at once, eight on systems without NVSwitch. Enable peer access only for ' +
      'pairs that exchange data, or show fewer GPUs with CUDA_VISIBLE_DEVICES.',
  },
  CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED: {
    category: 'invalid-usage',
    hint:
      'Part of this host range is pinned already. Small Node.js Buffers share one pool, so separate Buffers can ' +
      'lie in the same pages. Register each range once, from its own page-aligned allocation, and unregister it ' +
      'before it is freed.',
  },
  CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED: {
    category: 'invalid-usage',
    hint:
      'The pointer is not the start of a registered host range: it has an offset, was unregistered already, or was ' +
      'never registered. Unregister exactly the pointer that you registered, once.',
  },
  CUDA_ERROR_HARDWARE_STACK_ERROR: {
    category: 'kernel-fault',
    fatal: true,
    hint:
      'A kernel overflowed or corrupted its call stack, typically through deep recursion or an overrun of a local ' +
      `array. ${earlierLaunch} Run it under compute-sanitizer, and raise the stack size limit if the recursion is ` +
      'intended.',
  },
  CUDA_ERROR_ILLEGAL_INSTRUCTION: {
    category: 'kernel-fault',
    fatal: true,
    hint:
      'A kernel ran an instruction that the GPU rejects, which can come from a bad function pointer, a misused ' +
      `architecture-specific instruction or, rarely, failing hardware. ${earlierLaunch} ${findFault}`,
  },
  CUDA_ERROR_MISALIGNED_ADDRESS: {
    category: 'kernel-fault',
    fatal: true,
    hint:
      'A kernel used an address that is not a multiple of the size of the value, typically after casting an offset ' +
      `pointer to a wider type such as float4 or double. ${earlierLaunch} ${findFault}`,
  },
  CUDA_ERROR_INVALID_ADDRESS_SPACE: {
    category: 'kernel-fault',
    fatal: true,
    hint:
      "A kernel used an instruction on the wrong kind of memory, such as an atomic on a thread's local variable. " +
      `${earlierLaunch} ${findFault}`,
  },
  CUDA_ERROR_INVALID_PC: {
    category: 'kernel-fault',
    fatal: true,
    hint:
      'A kernel jumped to an address with no code, usually through a bad function pointer or a virtual call on an ' +
      `object built on the host. ${earlierLaunch} ${findFault}`,
  },
  CUDA_ERROR_LAUNCH_FAILED: {
    category: 'kernel-fault',
    fatal: true,
    hint:
      'Rerun with CUDA_LAUNCH_BLOCKING=1 or under compute-sanitizer to find the kernel that crashed, most often on a ' +
      `bad pointer or a shared memory index out of range. ${earlierLaunch} On Linux, look for Xid lines in dmesg if ` +
      'it strikes at random in unrelated programs.',
  },
  CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE: {
    category: 'invalid-usage',
    hint:
      'A cooperative launch needs all its blocks on the GPU at once, and this grid does not fit. Cap the grid at ' +
      "the kernel's occupancy in blocks per multiprocessor times the multiprocessor count, and loop over the rest " +
      'inside the kernel.',
  },
  CUDA_ERROR_TENSOR_MEMORY_LEAK: {
    category: 'kernel-fault',
    fatal: true,
    hint:
      `A kernel ended while it still held tensor memory. ${earlierLaunch} Match each tcgen05.alloc with a ` +
      'tcgen05.dealloc on every path out of the kernel.',
  },
  CUDA_ERROR_NOT_PERMITTED: {
    category: 'invalid-usage',
    hint:
      'The call is forbidden in this place or for this user; a common case is a CUDA call from inside a stream ' +
      'callback or host function. Move the call out of the callback, or check the privileges that the feature ' +
      'needs.',
  },
  CUDA_ERROR_NOT_SUPPORTED: {
    category: 'unsupported',
    hint:
      'This GPU, driver or platform lacks the feature, as often happens with IPC, managed memory and virtual ' +
      "memory management on Windows, WSL and virtual GPUs. Update the driver. In code, query the feature's device " +
      'attribute first, and fall back to plain allocations and copies.',
  },
  CUDA_ERROR_SYSTEM_NOT_READY: {
    category: 'installation',
    hint:
      "Start Fabric Manager on the host, in exactly the driver's version: a machine with NVSwitch needs it, even " +
      'where nvidia-smi looks healthy. On Linux, check `systemctl status nvidia-fabricmanager`.',
  },
  CUDA_ERROR_SYSTEM_DRIVER_MISMATCH: {
    category: 'installation',
    hint:
      'Reboot if the NVIDIA driver was upgraded, since the loaded driver library does not match the running kernel ' +
      'driver. Otherwise take the other copy of that library off the search path, which `npx gpu-errors doctor` ' +
      "helps to find. On Linux, it is often the libcuda in a container's cuda-compat folder.",
  },
  CUDA_ERROR_COMPAT_NOT_SUPPORTED_ON_DEVICE: {
    category: 'installation',
    hint:
      "Reboot if the driver has just changed; otherwise update the host's driver, use an image for an older CUDA, or " +
      "remove cuda-compat. A driver library newer than the kernel driver was loaded, typically from a container's " +
      'cuda-compat package, and GPUs such as GeForce cannot run that way.',
  },
  CUDA_ERROR_MPS_CONNECTION_FAILED: {
    category: 'installation',
    hint:
      'Start the Multi-Process Service or run without it, since the process tried to join it and could not reach it. ' +
      'On Linux, check that nvidia-cuda-mps-control is running, and that CUDA_MPS_PIPE_DIRECTORY names the same ' +
      'accessible folder for the daemon and this process.',
  },
  CUDA_ERROR_MPS_RPC_FAILURE: {
    category: 'internal',
    hint:
      "The link to the Multi-Process Service's server broke during a request, often because the server died. Read " +
      'server.log in the MPS log folder, then restart the service and this process.',
  },
  CUDA_ERROR_MPS_SERVER_NOT_READY: {
    category: 'not-ready',
    hint:
      "The Multi-Process Service's server takes no new clients for now, often while it recovers from another " +
      "client's fault. Retry shortly, and read its server.log if the state lasts.",
  },
  CUDA_ERROR_MPS_MAX_CLIENTS_REACHED: {
    category: 'out-of-memory',
    hint:
      'The Multi-Process Service has no room for another client on this GPU. Wait for a client to exit, or run ' +
      'fewer processes per GPU.',
  },
  CUDA_ERROR_MPS_MAX_CONNECTIONS_REACHED: {
    category: 'out-of-memory',
    hint:
      "The clients of the Multi-Process Service have used up this GPU's connections. Lower " +
      'CUDA_DEVICE_MAX_CONNECTIONS for each client, or run fewer of them.',
  },
  CUDA_ERROR_MPS_CLIENT_TERMINATED: {
    category: 'internal',
    fatal: true,
    hint:
      'The Multi-Process Service ended this client, usually at the request of an administrator or scheduler, and ' +
      "its GPU state is gone. Restart the process, and look for the reason in the service's control.log and " +
      'server.log.',
  },
  CUDA_ERROR_CDP_NOT_SUPPORTED: {
    category: 'unsupported',
    hint:
      'The code launches kernels from kernels, which this setup does not allow; running under the Multi-Process ' +
      'Service is the usual reason. Run outside MPS, or launch those kernels from the host.',
  },
  CUDA_ERROR_CDP_VERSION_MISMATCH: {
    category: 'compilation',
    hint:
      'Code built for the old dynamic parallelism is mixed with code built for the version that came with CUDA 12. ' +
      'Rebuild all device code with one toolkit and the same setting of CUDA_FORCE_CDP1_IF_SUPPORTED.',
  },
  CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED: {
    category: 'invalid-usage',
    hint:
      'A call that cannot be recorded, such as a synchronization, a plain allocation or a blocking copy, ran ' +
      'during the capture of a graph, possibly on another thread. Allocate and warm up libraries beforehand, then ' +
      'end this capture and start again with only asynchronous work.',
  },
  CUDA_ERROR_STREAM_CAPTURE_INVALIDATED: {
    category: 'invalid-usage',
    hint:
      'An earlier call already spoiled this graph capture, and this status is only the consequence. Find the first ' +
      'failure since the capture began, end the capture, and record it again.',
  },
  CUDA_ERROR_STREAM_CAPTURE_MERGE: {
    category: 'invalid-usage',
    hint:
      'A stream in one graph capture waited on an event from another, which would join two separate graphs. Begin ' +
      'the capture on one stream only, and bring the others in by making them wait on its events.',
  },
  CUDA_ERROR_STREAM_CAPTURE_UNMATCHED: {
    category: 'invalid-usage',
    hint:
      'A side stream that only joined the graph capture through an event tried to end it. Join the side streams ' +
      'back, and end the capture on the stream where it began.',
  },
  CUDA_ERROR_STREAM_CAPTURE_UNJOINED: {
    category: 'invalid-usage',
    hint:
      'A stream that branched off during the capture was not joined back before the end. Record an event on each ' +
      'side stream, and make the first stream wait on it before ending the capture.',
  },
  CUDA_ERROR_STREAM_CAPTURE_ISOLATION: {
    category: 'invalid-usage',
    hint:
      'A capturing stream waited on work that lies outside the capture. Finish that work before the capture ' +
      'begins, or record it inside the same capture.',
  },
  CUDA_ERROR_STREAM_CAPTURE_IMPLICIT: {
    category: 'invalid-usage',
    hint:
      'Something used the legacy default stream during a graph capture, often a library or a copy that was given ' +
      'no stream. Pass the capturing stream to every call, or capture on a stream created as non-blocking.',
  },
  CUDA_ERROR_CAPTURED_EVENT: {
    category: 'invalid-usage',
    hint:
      'The event was last recorded during a graph capture, so it stands for a dependency in the graph and cannot ' +
      'be queried or waited for on the host. Use a separate event, recorded outside the capture.',
  },
  CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD: {
    category: 'invalid-usage',
    hint:
      'The capture was ended on another thread than the one that began it, which asynchronous FFI calls on a ' +
      'thread pool can do unnoticed. Begin and end it on one thread, or use the relaxed capture mode.',
  },
  CUDA_ERROR_TIMEOUT: {
    category: 'not-ready',
    hint:
      'A wait on something outside CUDA, such as an external semaphore or a frame producer, ran out of time. Check ' +
      'that the other side is alive and signals, then wait again or allow more time.',
  },
  CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE: {
    category: 'invalid-usage',
    hint:
      'The new graph differs from the instantiated one in a way that an update cannot apply, such as its shape or ' +
      "a node's type. Read the update's result for the node at fault, or instantiate the new graph afresh.",
  },
  CUDA_ERROR_EXTERNAL_DEVICE: {
    category: 'hardware',
    fatal: true,
    hint:
      'A device outside the GPU that shares data with CUDA reported a failure, so that data cannot be trusted. If ' +
      "CUDA was waiting for its signal, every later call fails too. Restart the process, and read that device's " +
      'own log.',
  },
  CUDA_ERROR_INVALID_CLUSTER_SIZE: {
    category: 'invalid-usage',
    hint:
      "The thread block cluster does not fit the launch: each grid dimension must be a multiple of the cluster's, " +
      'and more than 8 blocks per cluster is not portable. Shrink the cluster or round the grid up, and match any ' +
      '__cluster_dims__ on the kernel.',
  },
  CUDA_ERROR_FUNCTION_NOT_LOADED: {
    category: 'invalid-usage',
    hint:
      'Kernels are loaded lazily, and this call needs one that has not been loaded yet. Load the kernel first, or ' +
      'set CUDA_MODULE_LOADING=EAGER.',
  },
  CUDA_ERROR_INVALID_RESOURCE_TYPE: {
    category: 'invalid-usage',
    hint:
      'A device resource of the wrong kind was passed while partitioning the GPU, as for a green context. Check ' +
      "the resource's type field, and query the device for the kind that the call takes.",
  },
  CUDA_ERROR_INVALID_RESOURCE_CONFIGURATION: {
    category: 'invalid-usage',
    hint:
      'The GPU cannot be partitioned as asked: there are too few multiprocessors, or the resources do not belong ' +
      'together. Ask for less, and build each descriptor from the results of one split on one device.',
  },
  CUDA_ERROR_KEY_ROTATION: {
    category: 'internal',
    hint:
      'The driver could not renew the keys that encrypt traffic to the GPU in confidential computing mode. Restart ' +
      `the process. ${reportXid}`,
  },
  CUDA_ERROR_STREAM_DETACHED: {
    category: 'invalid-usage',
    hint:
      'The stream has outlived the green context that it was created in. Destroy streams before their green ' +
      'context, and create a new stream in a live one.',
  },
  CUDA_ERROR_UNKNOWN: {
    category: 'unknown',
    hint:
      'Reboot, and run `npx gpu-errors doctor` if it persists: the driver failed without saying why, as after a ' +
      'suspend, a GPU reset or a hardware fault. On Linux, a failure at start-up usually needs only the nvidia_uvm ' +
      'module reloaded, and a later one leaves NVRM or Xid lines in dmesg. On Windows, look for nvlddmkm entries in ' +
      'Event Viewer.',
    calls: {
      cuInit:
        'Reload the NVIDIA driver or reboot, since it is stuck or only partly loaded, often after a suspend and even ' +
        'while nvidia-smi works. On Linux, /dev/nvidia-uvm is usually missing or unusable, so stop all GPU programs ' +
        'on the host and run `sudo modprobe -r nvidia_uvm && sudo modprobe nvidia_uvm`. If it persists, run `npx ' +
        'gpu-errors doctor`.',
    },
  },
} satisfies AdviceTable<'cuda'>;
