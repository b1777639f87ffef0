// `npm run bench [-- NAME…]`. It needs Linux, PoCL, clinfo and what scripts/install-vendor.sh installs.
import { oneOf } from '../lib/arguments/suggest';
import { measureFailure, measureSuccess } from './calls';
import { measureExplain } from './explain';
import { measureMock } from './mock';
import { measureDevices, measureMemory, measureRequire } from './processes';
import { measureScan } from './scan';
import { measureSupervise } from './supervise';

const benchmarks = {
  success: measureSuccess,
  failure: measureFailure,
  require: measureRequire,
  memory: measureMemory,
  devices: measureDevices,
  explain: measureExplain,
  scan: measureScan,
  mock: measureMock,
  supervise: measureSupervise,
};

async function main(wanted: string[]): Promise<void> {
  const all = Object.keys(benchmarks) as (keyof typeof benchmarks)[];
  for (const name of wanted.length > 0 ? wanted.map((given) => oneOf('benchmark', given, all)) : all) {
    for (const { what, baseline, ratio, must, detail } of await benchmarks[name]()) {
      const limit = must === undefined ? '' : `${ratio > must ? 'MISSES' : 'within'} ${must}×`;
      console.log(`${what.padEnd(56)}${ratio.toFixed(2)}× ${baseline.padEnd(29)}${limit.padEnd(14)}${detail}`);
    }
  }
}

main(process.argv.slice(2));
