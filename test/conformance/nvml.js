// Right and wrong calls of NVML, of those that every card answers.
const { bind, notebook } = require('./calls');

const SIGNATURES = `
  const char *nvmlErrorString(int)
  int nvmlInit_v2()
  int nvmlShutdown()
  int nvmlSystemGetNVMLVersion(void *, uint)
  int nvmlSystemGetDriverVersion(void *, uint)
  int nvmlSystemGetCudaDriverVersion(_Out_ int *)
  int nvmlDeviceGetCount_v2(_Out_ uint *)
  int nvmlDeviceGetHandleByIndex_v2(uint, _Out_ void **)
  int nvmlDeviceGetHandleByUUID(str, _Out_ void **)
  int nvmlDeviceGetName(void *, void *, uint)
  int nvmlDeviceGetUUID(void *, void *, uint)
  int nvmlDeviceGetMemoryInfo_v2(void *, void *)
  int nvmlDeviceGetTemperature(void *, int, _Out_ uint *)
  int nvmlDeviceGetComputeRunningProcesses_v3(void *, _Inout_ uint *, void *)`;

module.exports = (path) => {
  const ml = bind(path, SIGNATURES);
  const { rows, note } = notebook();
  const [device, bytes] = [[null], Buffer.alloc(4096)];

  const texts = [...Array(28).keys(), 999, 5000].map((code) => ml.nvmlErrorString(code));
  rows.push(...texts.map((text, at) => ({ name: `text ${at}`, expected: text, got: text })));
  note('the text of a lost GPU', 'GPU is lost', texts[15]);
  note('a count before init', 1, ml.nvmlDeviceGetCount([0]));
  note("the driver's version before init", 1, ml.nvmlSystemGetDriverVersion(bytes, 80));
  note('its own version before init', 0, ml.nvmlSystemGetNVMLVersion(bytes, 80));
  note('init', 0, ml.nvmlInit());
  note("the driver's version", 0, ml.nvmlSystemGetDriverVersion(bytes, 80));
  note("CUDA's version", 0, ml.nvmlSystemGetCudaDriverVersion([0]));
  note('a count', 0, ml.nvmlDeviceGetCount([0]));
  note('a count into null', 2, ml.nvmlDeviceGetCount(null));
  note('a device past the last', 2, ml.nvmlDeviceGetHandleByIndex(999, [null]));
  note('a device', 0, ml.nvmlDeviceGetHandleByIndex(0, device));
  note('the name of no device', 2, ml.nvmlDeviceGetName(null, bytes, 96));
  note('a name into too few bytes', 7, ml.nvmlDeviceGetName(device[0], bytes, 2));
  note('a name', 0, ml.nvmlDeviceGetName(device[0], bytes, 96));
  note('a UUID', 0, ml.nvmlDeviceGetUUID(device[0], bytes.fill(0), 96));
  note('the device with that UUID', 0, ml.nvmlDeviceGetHandleByUUID(bytes.toString('latin1', 0, 40), [null]));
  note('memory into a struct without a version', 25, ml.nvmlDeviceGetMemoryInfo(device[0], bytes.fill(0)));
  bytes.writeUInt32LE((2 << 24) | 40);
  note('memory', 0, ml.nvmlDeviceGetMemoryInfo(device[0], bytes));
  note('a temperature', 0, ml.nvmlDeviceGetTemperature(device[0], 0, [0]));
  note('the processes', 0, ml.nvmlDeviceGetComputeRunningProcesses(device[0], [128], bytes));
  note('a shutdown', 0, ml.nvmlShutdown());
  note('a count after it', 1, ml.nvmlDeviceGetCount([0]));
  return rows;
};
