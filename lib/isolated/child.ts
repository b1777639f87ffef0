// The entry point of the child process in which a driver may crash or hang. Its arguments are the addon and the job.
import { runJob } from '../device/job';
import { mockOverride } from '../mock/override';
import { loadAddon, useAddonAt } from '../native/addon';
import { setOverride } from '../native/resolver';
import { sendMessage } from '../process/messages';

const [addon = '', job = ''] = process.argv.slice(2);
useAddonAt(addon);
setOverride(mockOverride);

const loaded = loadAddon();
if ('addon' in loaded) loaded.addon.process.dieWithParent();
runJob(JSON.parse(job), sendMessage);
