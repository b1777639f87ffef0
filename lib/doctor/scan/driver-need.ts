// The driver that some code needs, and whether a given driver is new enough.
import { compareVersions, driverFor, driverForMajor, majorOf, newestKnown } from '../../status/versions';
import type { Driver } from './target';

export interface DriverNeed {
  cuda: string;
  /** Undefined for a CUDA version that is older or newer than the table. */
  driver: string | undefined;
  /** A clause that follows "because". */
  because: string;
}

const NO_NEED: DriverNeed = { cuda: '0', driver: undefined, because: '' };

/** For what takes all of a CUDA version, as its PTX does. */
export const needOfVersion = (cuda: string, because: string): DriverNeed => ({
  cuda,
  driver: driverFor(cuda),
  because,
});

/** For compiled kernels and the runtime, which work on any driver of their major version. */
export const needOfMajor = (major: number, because: string): DriverNeed => ({
  cuda: `${major}.0`,
  driver: driverForMajor(major),
  because,
});

/** Of equal needs, the first. */
export const highest = (needs: DriverNeed[]) =>
  needs.reduce((best, need) => (compareVersions(need.cuda, best.cuda) > 0 ? need : best), NO_NEED);

export const lowest = (needs: DriverNeed[]) =>
  needs.reduce((best, need) => (compareVersions(need.cuda, best.cuda) < 0 ? need : best));

const isBeyondTable = ({ cuda }: DriverNeed) => compareVersions(cuda, newestKnown().cuda) > 0;

/** Undefined where both the driver and the need are newer than the table. */
export function meets(driver: Driver, need: DriverNeed): boolean | undefined {
  if ('cuda' in driver) return compareVersions(driver.cuda, need.cuda) >= 0;
  const branch = majorOf(driver.version);
  if (isBeyondTable(need)) return branch > majorOf(newestKnown().driver) ? undefined : false;
  if (!need.driver) return true;
  // A bare branch stands for its newest release.
  return driver.version.includes('.')
    ? compareVersions(driver.version, need.driver) >= 0
    : branch >= majorOf(need.driver);
}

export function describeNeed(need: DriverNeed): string {
  if (need.driver) return `driver ${need.driver} or later`;
  return isBeyondTable(need)
    ? `a driver for CUDA ${need.cuda} (later than ${majorOf(newestKnown().driver)})`
    : 'any driver for CUDA 11 or later';
}
