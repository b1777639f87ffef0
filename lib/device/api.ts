/** The APIs that this package calls, and that the mock stands in for. */
export type Api = 'cuda' | 'cusparse' | 'opencl';

export const apis: readonly Api[] = ['cuda', 'cusparse', 'opencl'];

/** The APIs that `probe()` can ask. */
export type ProbeApi = 'cuda' | 'opencl' | 'vulkan';
