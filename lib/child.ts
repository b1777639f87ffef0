// The entry point of the child process in which a driver may crash or hang. Its arguments are the addon and the job.
import { type Job, runJob } from './device/job';
import { type HealthJob, surveyHealth } from './health/survey';
import { mockOverride } from './mock/override';
import { processBindings, useAddonAt } from './native/addon';
import { setOverride } from './native/resolver';
import { sendMessage } from './process/messages';
import { hostModule, type ModuleJob } from './supervise/host';

const [addon = '', json = ''] = process.argv.splice(2);
const job: Job | HealthJob | ModuleJob = JSON.parse(json);
if (addon) useAddonAt(addon);
setOverride(mockOverride);

processBindings()?.dieWithParent('module' in job ? job.temporaryFile : undefined);
if ('module' in job) hostModule(job);
else if ('health' in job) surveyHealth(sendMessage);
else runJob(job, sendMessage);
