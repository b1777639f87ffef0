// The addon's surface. native/addon has the other side.
import type { NvmlBindings } from './nvml-bindings';
import type { ProcessBindings } from './process-bindings';

/** An open shared library. */
export type LibraryHandle = { readonly brand: 'library' };

/** What a device allows in one launch. */
export interface DeviceLimits {
  /** The most threads or work-items in one block or work-group. */
  maxGroupSize: number;
  /** The largest block or work-group size in each dimension. */
  maxLocalSizes: number[];
  /** The most blocks in each dimension of a grid. OpenCL has no such limit. */
  maxGroupCounts?: number[];
  /** Whether the global range may leave a partial work-group. */
  nonUniformGroups: boolean;
}

export interface RawCudaDevice {
  name: string;
  major: number;
  minor: number;
  totalMemory: number;
  maxGroupSize: number;
  maxLocalSizes: number[];
  maxGroupCounts: number[];
}

export interface CudaSession {
  createContext(deviceIndex: number): void;
  allocate(bytes: number): bigint;
  copyIn(address: bigint, data: ArrayBufferView): void;
  copyOut(address: bigint, data: ArrayBufferView): void;
  loadKernel(ptx: string, name: string): void;
  launch(grid: number, block: number, address: bigint, count: number): void;
  synchronize(): void;
  /** Releases everything, newest first, and then throws the first failure. */
  release(): void;
}

export interface CusparseSession {
  createHandle(): void;
  /** Describes y = A·x for a square CSR matrix: row offsets, columns, values, x and y on the device. */
  describe(size: number, nonZeros: number, ...addresses: bigint[]): void;
  workspaceSize(): number;
  multiply(workspace: bigint): void;
  release(): void;
}

export interface OpenclSession {
  createContext(platformIndex: number, deviceIndex: number): void;
  createQueue(): void;
  allocate(bytes: number): void;
  write(data: ArrayBufferView): void;
  read(data: ArrayBufferView): void;
  build(source: string, name: string): void;
  /** With a local size of 0 the driver chooses. */
  launch(global: number, local: number): void;
  wait(): void;
  release(): void;
}

type Session<T> = new (library: LibraryHandle) => T;

export interface Addon {
  library: {
    /** The handle, or the loader's reason. */
    open(path: string): LibraryHandle | string;
    findLoaded(path: string): LibraryHandle | undefined;
    /** Changes whenever the process loads a library. Negative where the system cannot tell. */
    loadCount(): number;
    path(library: LibraryHandle): string;
    has(library: LibraryHandle, symbol: string): boolean;
    lookUp(library: LibraryHandle, symbol: string, code: number, out: boolean): string | undefined;
    answersVersion(library: LibraryHandle, symbol: string, majorMinor: boolean): boolean;
    controlMock(library: LibraryHandle, command: string): string;
  };
  process: ProcessBindings;
  cuda: {
    init(library: LibraryHandle): void;
    driverVersion(library: LibraryHandle): number;
    devices(library: LibraryHandle): RawCudaDevice[];
    /** A function that gives the driver's log since its last call. */
    logReader(library: LibraryHandle): () => string | undefined;
    Session: Session<CudaSession>;
  };
  cusparse: {
    version(library: LibraryHandle): number[];
    Session: Session<CusparseSession>;
  };
  opencl: {
    platformCount(library: LibraryHandle): number;
    platformInfo(library: LibraryHandle, platformIndex: number, param: number): Buffer;
    deviceCount(library: LibraryHandle, platformIndex: number): number;
    deviceInfo(library: LibraryHandle, platformIndex: number, deviceIndex: number, param: number): Buffer;
    Session: Session<OpenclSession>;
  };
  vulkan: {
    /** `type` is a VkPhysicalDeviceType, and `apiVersion` is packed. */
    devices(
      library: LibraryHandle,
    ): { name: string; type: number; apiVersion: number; vendorId: number; totalMemory: number }[];
  };
  nvml: NvmlBindings;
}

/** What gpu_errors.h calls to turn a status into an error. Addons in the wild fix the order of its arguments. */
export type ErrorFactory = (
  library: string,
  status: number,
  call?: string,
  file?: string,
  line?: number,
  log?: string,
  cause?: unknown,
) => Error;
