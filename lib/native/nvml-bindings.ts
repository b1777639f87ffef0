/** The addon's NVML calls. native/addon/nvml.cc has the other side. */
export type NvmlBindings = object;
