/** NVML's handle of one GPU. */
export type NvmlDevice = { readonly brand: 'nvml-device' };

/** An open library. bindings.ts, which imports this file, has the same type. */
type Library = { readonly brand: 'library' };

/** A process that uses a GPU. */
export interface GpuProcess {
  /** In a container this may be the id that the host knows it by. */
  pid: number;
  /** In bytes. Null where the driver does not say, as with Windows' display driver model. */
  usedMemory: number | null;
}

/** What NVML can say about one GPU. */
export interface NvmlReadings {
  name: string;
  uuid: string;
  memory: { total: number; free: number };
  computeProcesses: GpuProcess[];
  graphicsProcesses: GpuProcess[];
  /** The memory errors that ECC could not correct, since the driver was loaded. */
  uncorrectedErrors: number;
  remapping: { pending: boolean; failed: boolean };
  /** One bit for each reason why the clocks are low. */
  clockReasons: number;
  recoveryAction: number;
}

/** The addon's NVML calls. native/addon/nvml.cc has the other side. */
export type NvmlBindings = {
  init(library: Library): void;
  deviceCount(library: Library): number;
  device(library: Library, index: number): NvmlDevice;
} & { [Name in keyof NvmlReadings]: (library: Library, device: NvmlDevice) => NvmlReadings[Name] };
