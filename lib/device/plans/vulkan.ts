import { requireLibrary } from '../access';
import { requireDevices } from '../vulkan';
import type { Plan } from './plan';

/** Vulkan is probed, and has no smoke test. */
export const vulkanSurvey: Plan['survey'] = (note) => ({
  load: () => note({ libraryPath: requireLibrary('vulkan').path }),
  init: () => note({ devices: requireDevices() }),
});
