import { type ProblemResult, problem, type RuleRecord, type ToolRecords } from './rule';
import { turnGpuOff, updateDriver } from './shared';

const DXGI = 'MicrosoftDocs/win32 desktop-src/direct3ddxgi/dxgi-error.md';

const direct3dNearby =
  /\bdml|directml|MLOperatorAuthor|onnxruntime|\bd3d|dxgi|direct3d|directx|\bdawn\b|wgpu|webgpu|create the texture/i;
const recreate = 'Create the device or session again, or restart the process.';
const lessWork =
  'Give the GPU less work and memory at a time (a smaller model, batch or input, and one run at a time), because ' +
  'Windows resets a GPU that is busy for 2 seconds (TdrDelay).';
const otherProvider = "With onnxruntime, 'webgpu' or 'cpu' can take the place of 'dml'.";

/** An HRESULT by its name, in hexadecimal, or as a signed or unsigned number. */
function hresult(id: string, name: string, code: number, result: ProblemResult, advice: string): RuleRecord {
  const hex = code.toString(16).toUpperCase();
  const numbers = [String(code), String(code | 0)];
  return {
    id: `direct3d/${id}`,
    keywords: [name, hex, ...numbers],
    pattern: new RegExp(
      `(?<![\\w.-])(?:${name}|(?:0x)?${hex}|${numbers.join('|')})(?![\\w-])(?<!(?:case|==) \\w+)`,
      'i',
    ),
    // The codes of DXGI are its own. Any part of Windows returns the others.
    ...(!name.startsWith('DXGI') && { context: direct3dNearby }),
    result,
    advice,
    source: DXGI,
    matches: [
      `DmlExecutionProvider failed: ${name}`,
      `D3D12: Exception(3) tid(5a68) ${hex} in the device`,
      `d3d11: HRESULT ${code | 0}`,
    ],
    ignores: [name.startsWith('DXGI') ? `commit ${hex}ab` : `Windows Update failed: 0x${hex}`],
  };
}

const lost = { fatal: true } as const;

export const direct3d: ToolRecords = {
  title: 'Direct3D and DirectML',
  workaround: turnGpuOff,
  rules: [
    hresult(
      'device-hung',
      'DXGI_ERROR_DEVICE_HUNG',
      0x887a0006,
      problem('kernel-fault', 'The GPU hung, and Direct3D lost the device', lost),
      `${lessWork} ${recreate} ${updateDriver}`,
    ),
    hresult(
      'device-removed',
      'DXGI_ERROR_DEVICE_REMOVED',
      0x887a0005,
      problem('internal', 'Direct3D lost the device', lost),
      `${recreate} The driver crashed, was updated or was reset. ${lessWork} ${updateDriver}`,
    ),
    hresult(
      'device-reset',
      'DXGI_ERROR_DEVICE_RESET',
      0x887a0007,
      problem('internal', 'The GPU was reset, and Direct3D lost the device', lost),
      `${recreate} Another program may have caused the reset. ${updateDriver}`,
    ),
    hresult(
      'driver-error',
      'DXGI_ERROR_DRIVER_INTERNAL_ERROR',
      0x887a0020,
      problem('internal', 'The driver failed, and Direct3D lost the device', { ...lost, blame: 'driver' }),
      `${updateDriver} ${recreate}`,
    ),
    hresult(
      'unsupported',
      'DXGI_ERROR_UNSUPPORTED',
      0x887a0004,
      problem('unsupported', 'The GPU or its driver lacks a Direct3D feature'),
      `${updateDriver} DirectML needs a DirectX 12 GPU, and the DirectML.dll that came with the package beside the ` +
        `addon. Try another \`deviceId\`. ${otherProvider}`,
    ),
    hresult(
      'invalid-call',
      'DXGI_ERROR_INVALID_CALL',
      0x887a0001,
      problem('invalid-usage', 'Direct3D refused a call'),
      `Update the package that made it, and use each session from one thread at a time. ${updateDriver}`,
    ),
    hresult(
      'out-of-memory',
      'E_OUTOFMEMORY',
      0x8007000e,
      problem('out-of-memory', 'Direct3D ran out of memory'),
      'Use a smaller model or input, and close other programs that hold GPU memory.',
    ),
    hresult(
      'invalid-argument',
      'E_INVALIDARG',
      0x80070057,
      problem('unsupported', 'Direct3D or DirectML refused an operator or its arguments'),
      'With DirectML the model usually has an operator, type or shape that it does not support, so try fp32 and ' +
        "fixed shapes. It also needs `executionMode: 'sequential'`, `enableMemPattern: false` and the package's " +
        `own DirectML.dll. ${otherProvider}`,
    ),
    {
      id: 'directml/failed',
      keywords: ['DmlExecutionProvider', 'dml_provider_factory'],
      pattern: /(?:DmlExecutionProvider|dml_provider_factory).{0,400}Exception\(\d+\) tid/,
      result: problem('unknown', 'DirectML failed', { rank: 'report' }),
      advice: `${updateDriver} Update onnxruntime, and try another \`deviceId\` or a model in fp32. ${otherProvider}`,
      source: 'microsoft/onnxruntime#3345',
      matches: [
        'DmlExecutionProvider\\src\\Operator.cpp(24)\\onnxruntime.dll!7FFD: Exception(3) tid(1828) 80004005 Unspecified error',
      ],
      ignores: ['Added DmlExecutionProvider'],
    },
    {
      id: 'direct3d/driver-reset',
      keywords: ['has successfully recovered', 'VIDEO_TDR', 'VIDEO_ENGINE_TIMEOUT'],
      pattern:
        /driver \w+ (?:has )?stopped responding and has successfully recovered|\bVIDEO_(?:TDR_(?:FAILURE|ERROR|TIMEOUT_DETECTED)|ENGINE_TIMEOUT_DETECTED)\b/i,
      result: problem('kernel-fault', 'The graphics driver hung, and Windows reset it or tried to', {
        ...lost,
        blame: 'unclear',
      }),
      advice: `${updateDriver} ${lessWork} ${recreate}`,
      source: 'xtermjs/xterm.js#4804',
      matches: ['Display driver nvlddmkm stopped responding and has successfully recovered.'],
      ignores: ['The service stopped responding and has successfully recovered.'],
    },
    {
      id: 'direct3d/basic-driver',
      keywords: ['Microsoft Basic'],
      // Windows lists this adapter beside the real ones on every machine.
      pattern: /(?:\b(?:Using|Selected|Chosen)\b.{0,40}|ANGLE \(.{0,40})Microsoft Basic (?:Render|Display)/i,
      result: problem('no-device', "The program uses Windows' software adapter in place of a GPU", {
        rank: 'fallback',
      }),
      advice: `${updateDriver} A virtual machine, a remote session and a service may have no GPU to offer. Otherwise choose another adapter or \`deviceId\`.`,
      source: 'inlife/nexrender#634',
      matches: [
        'Using DXGI: Device: "Microsoft Basic Render Driver"',
        'ANGLE (Microsoft, Microsoft Basic Render Driver Direct3D11)',
      ],
      ignores: ['Adapter 2: Microsoft Basic Render Driver'],
    },
    {
      id: 'direct3d/no-device',
      keywords: ['D3D11', 'D3D12', 'Direct3D', 'D3D device'],
      pattern:
        /D3D1[12]CreateDevice\W{0,3}failed|Failed to (?:create|initialize) (?:an? )?(?:D3D1[12]|Direct3D(?: \d+)?|D3D) device/i,
      result: problem('no-device', 'No Direct3D device could be created', { rank: 'report' }),
      advice: `${updateDriver} A virtual machine, a remote session and a service may have no GPU to offer.`,
      source: 'SmallPeaches/DanmakuRender#199',
      matches: ['[AVHWDeviceContext @ 000001] Failed to create Direct3D device (887a0002)'],
      ignores: ['Created a Direct3D device'],
    },
  ],
};
