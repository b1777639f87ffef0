// Which CUDA toolkits, drivers and GPUs go together, from NVIDIA's release notes. Versions are dotted text.

/** The Linux driver that each toolkit shipped with. Windows drivers have the same branch number, or the next. */
const DRIVER_OF_TOOLKIT: Readonly<Record<string, string>> = {
  '11.0': '450.51',
  '11.1': '455.23',
  '11.2': '460.27',
  '11.3': '465.19',
  '11.4': '470.42',
  '11.5': '495.29',
  '11.6': '510.39',
  '11.7': '515.43',
  '11.8': '520.61',
  '12.0': '525.60',
  '12.1': '530.30',
  '12.2': '535.54',
  '12.3': '545.23',
  '12.4': '550.54',
  '12.5': '555.42',
  '12.6': '560.28',
  // This version had a driver and no toolkit.
  '12.7': '565.57',
  '12.8': '570.26',
  '12.9': '575.51',
  '13.0': '580.65',
  '13.1': '590.44',
  '13.2': '595.45',
};

/** The oldest driver that runs the compiled kernels of every toolkit of a major version. Their PTX may need a newer one. */
const DRIVER_OF_MAJOR: Readonly<Record<string, string>> = { 11: '450.80', 12: '525.60', 13: '580' };

/** Each PTX version from 7.0 on belongs to the CUDA version four majors higher, but for these. */
const CUDA_OF_PTX: Readonly<Record<string, string>> = { '8.6': '12.7', '8.7': '12.8', '8.8': '12.9' };

/** The first CUDA version whose driver reads fat binaries that are compressed with Zstandard. */
export const FIRST_WITH_ZSTD = '12.4';

/** The toolkits that can build for a compute capability. One without `last` is still supported. */
const TOOLKITS_OF_CAPABILITY: Readonly<Record<string, { readonly first?: string; readonly last?: string }>> = {
  '3.0': { last: '10.2' },
  '3.5': { last: '11.8' },
  '3.7': { last: '11.8' },
  ...Object.fromEntries(['5.0', '5.2', '5.3', '6.0', '6.1', '6.2', '7.0', '7.2'].map((old) => [old, { last: '12.9' }])),
  '7.5': { first: '10.0' },
  '8.0': { first: '11.0' },
  '8.6': { first: '11.1' },
  '8.7': { first: '11.4' },
  '8.9': { first: '11.8' },
  '9.0': { first: '11.8' },
  '10.0': { first: '12.8' },
  '10.3': { first: '12.9' },
  '11.0': { first: '13.0' },
  '12.0': { first: '12.8' },
  '12.1': { first: '12.9' },
};

/** The first driver branch that supports all of a CUDA version, such as `'560'` for `'12.6'`. */
export function driverBranchFor(cuda: string): string | undefined {
  const [major, minor = '0'] = cuda.split('.');
  return DRIVER_OF_TOOLKIT[`${major}.${minor}`]?.split('.')[0];
}

export const toolkitsFor = (computeCapability: string) => TOOLKITS_OF_CAPABILITY[computeCapability] ?? {};

/** Negative where `a` is the older. A part that is left out counts as 0. */
export function compareVersions(a: string, b: string): number {
  const [left = [], right = []] = [a, b].map((version) => version.split('.').map((part) => Number.parseInt(part, 10)));
  const differences = (left.length > right.length ? left : right).map((_, at) => (left[at] ?? 0) - (right[at] ?? 0));
  return differences.find(Boolean) ?? 0;
}

export const majorOf = (version: string) => Number.parseInt(version, 10);

/** What `cuDriverGetVersion` gives, as text: 12040 is `'12.4'`. */
export const cudaVersion = (version: number) => `${Math.floor(version / 1000)}.${Math.floor((version % 1000) / 10)}`;

/** The first driver that supports all of a CUDA version, such as `'560.28'` for `'12.6'`. */
export const driverFor = (cuda: string): string | undefined => DRIVER_OF_TOOLKIT[cuda];

/** The first driver that runs the compiled kernels of a major CUDA version. */
export const driverForMajor = (major: number): string | undefined => DRIVER_OF_MAJOR[major];

/** The newest CUDA version in the table, and its driver. */
export function newestKnown(): { cuda: string; driver: string } {
  const [cuda = '', driver = ''] = Object.entries(DRIVER_OF_TOOLKIT).at(-1) ?? [];
  return { cuda, driver };
}

/** The CUDA version that introduced a PTX version. Those before CUDA 11 are not told apart. */
export const cudaOfPtx = (major: number, minor: number): string =>
  major < 7 ? '10.0' : (CUDA_OF_PTX[`${major}.${minor}`] ?? `${major + 4}.${minor}`);

/** The major CUDA version that a cuSPARSE came with. CUDA 13 kept the major 12, and began at 12.6. */
export const cudaMajorOfCusparse = (version: string): number =>
  majorOf(version) === 12 && compareVersions(version, '12.6') >= 0 ? 13 : majorOf(version);
