// The cards that the mock can play, with the figures that their drivers report.
import { oneOf } from '../arguments/suggest';

const MIB = 2 ** 20;

// biome-ignore format: a table
const MODELS = {
  T4: card('Tesla T4', '7.5', 15_360, { multiprocessors: 40, clockMhz: 1590, memoryClockMhz: 5001, busBits: 256, l2Bytes: 4 * MIB, watts: 70, pciDeviceId: 0x1eb8 }),
  L4: card('NVIDIA L4', '8.9', 23_034, { multiprocessors: 58, clockMhz: 2040, memoryClockMhz: 6251, busBits: 192, l2Bytes: 48 * MIB, watts: 72, pciDeviceId: 0x27b8 }),
  A100: card('NVIDIA A100-SXM4-80GB', '8.0', 81_920, { multiprocessors: 108, clockMhz: 1410, memoryClockMhz: 1593, busBits: 5120, l2Bytes: 40 * MIB, watts: 400, pciDeviceId: 0x20b2 }),
  H100: card('NVIDIA H100 80GB HBM3', '9.0', 81_559, { multiprocessors: 132, clockMhz: 1980, memoryClockMhz: 2619, busBits: 5120, l2Bytes: 50 * MIB, watts: 700, pciDeviceId: 0x2330 }),
  RTX4090: card('NVIDIA GeForce RTX 4090', '8.9', 24_564, { multiprocessors: 128, clockMhz: 2520, memoryClockMhz: 10_501, busBits: 384, l2Bytes: 72 * MIB, watts: 450, pciDeviceId: 0x2684 }),
  RTX5090: card('NVIDIA GeForce RTX 5090', '12.0', 32_607, { multiprocessors: 170, clockMhz: 2407, memoryClockMhz: 14_001, busBits: 512, l2Bytes: 96 * MIB, watts: 575, pciDeviceId: 0x2b85 }),
};

/** A card that the mock can play. */
export type MockModel = 'T4' | 'L4' | 'A100' | 'H100' | 'RTX4090' | 'RTX5090';

export const models = Object.keys(MODELS) as MockModel[];

function card(name: string, computeCapability: string, mebibytes: number, figures: Record<string, number>) {
  const dataCentre = !name.includes('GeForce');
  return { name, computeCapability, totalMemory: mebibytes * MIB, figures: { ...figures, dataCentre } };
}

/** A model by its name, which may be typed as `rtx 4090` too. */
export function modelOf(given: string) {
  const model = oneOf('GPU model', typeof given === 'string' ? given.replace(/[\s_-]/g, '') : given, models);
  return { ...MODELS[model], name: `${MODELS[model].name} (mock ${model})` };
}
