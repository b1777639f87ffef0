import type { Blame } from '../../status/facts';
import { problem, type RuleRecord, type StatusName, type ToolRecords } from './rule';

const CATALOGUE = "NVIDIA's Xid catalogue";
const MODULES = 'NVIDIA/open-gpu-kernel-modules';

const action = {
  restart: 'Restart the application.',
  debug:
    'This is almost always a fault in the application, and not in the card. Restart it, then find the bad kernel ' +
    'with compute-sanitizer, or update the package whose kernels these are.',
  unclear:
    'The application, the driver or the card may be at fault. Restart the application. If it recurs with several ' +
    'programs, update the driver, undo any overclocking, and test the card.',
  watch: 'The card has handled it, and work goes on. If it recurs often, have the card checked.',
  reset: 'Stop all work on this GPU and reset it (`nvidia-smi --gpu-reset`), or reboot.',
  service: 'If it recurs, have the card serviced or replaced.',
  driver: 'If it recurs, update the driver.',
};
const resetHardware = `The card is at fault. ${action.reset} ${action.service}`;
const resetEither = `The card or its driver is at fault. ${action.reset} If it recurs, update the driver, then have the card checked.`;
const resetDriver = `The driver or its firmware is at fault. ${action.reset} ${action.driver}`;
const checkLinks = `The NVLink hardware is at fault. ${action.reset} If it recurs, have the links and their seating checked.`;

const faults: readonly StatusName[] = [
  'cudaErrorIllegalAddress',
  'cudaErrorLaunchFailure',
  'cudaErrorIllegalInstruction',
  'cudaErrorMisalignedAddress',
];

/** `ends` says what the error ends: all use of the GPU, one application, or nothing. `follows` is for an aftermath. */
type Xid = readonly [
  numbers: readonly number[],
  description: string,
  blame: Blame,
  ends: 'gpu' | 'application' | 'nothing' | 'follows',
  advice: string,
];

const xids: readonly Xid[] = [
  [[8], 'A channel stopped processing', 'unclear', 'application', action.unclear],
  [[13], 'A kernel raised an exception', 'application', 'application', action.debug],
  [[31], 'A kernel touched memory that it does not own', 'application', 'application', action.debug],
  [[32], 'The command stream was corrupted', 'unclear', 'application', action.unclear],
  [
    [43],
    'A channel was stopped after a fault',
    'application',
    'follows',
    `The application faulted, and the GPU is healthy. ${action.restart}`,
  ],
  [
    [45],
    'Work was removed from the GPU',
    'unclear',
    'follows',
    'Look for an earlier Xid, whose action applies. By itself it only means that a process was killed.',
  ],
  [[46], 'The GPU stopped processing', 'unclear', 'gpu', resetEither],
  [[48], 'A double-bit memory error could not be corrected', 'hardware', 'gpu', resetHardware],
  [[54], 'Auxiliary power is not connected', 'hardware', 'gpu', "Shut down, and check the card's power cables."],
  [[62], "One of the GPU's microcontrollers halted", 'unclear', 'gpu', resetEither],
  [
    [63],
    'A faulty memory row was marked for remapping',
    'hardware',
    'nothing',
    `${action.watch} The remapping takes effect at the next reset.`,
  ],
  [[64], 'A faulty memory row could not be remapped', 'hardware', 'gpu', resetHardware],
  [[68], 'The video decoder raised an exception', 'unclear', 'application', action.unclear],
  [[69], 'The graphics engine got an invalid command', 'unclear', 'application', action.unclear],
  [[74, 144, 145, 146, 147, 148, 149, 150], 'An NVLink error', 'hardware', 'gpu', checkLinks],
  [
    [79],
    'The GPU has fallen off the bus',
    'hardware',
    'gpu',
    "The hardware is at fault. Reboot. If it recurs, check the card's power supply, seating and temperature, and " +
      'turn off PCIe power saving.',
  ],
  [[92], 'Many single-bit memory errors were corrected', 'hardware', 'nothing', action.watch],
  [
    [94],
    'A memory error was contained to one application',
    'hardware',
    'application',
    `The card is at fault, and other programs go on. ${action.restart} Reset the GPU when it is convenient.`,
  ],
  [[95], 'A memory error could not be contained', 'hardware', 'gpu', resetHardware],
  [
    [109],
    'A context switch timed out',
    'unclear',
    'gpu',
    `The application or the driver may be at fault. ${action.reset} ${action.driver}`,
  ],
  [[110], 'A security fault', 'unclear', 'gpu', resetEither],
  [[119], "The GPU's system processor did not answer", 'driver', 'gpu', resetDriver],
  [[120], "The GPU's system processor failed", 'driver', 'gpu', resetDriver],
  [[121], 'An error on the link between chips was corrected', 'hardware', 'nothing', action.watch],
  [[136], 'A link could not be trained', 'unclear', 'gpu', resetEither],
  [[137], 'A kernel made a forbidden access over NVLink', 'application', 'application', action.debug],
  [[140], 'A memory error could not be recovered from', 'hardware', 'gpu', resetHardware],
  [[143], 'The GPU failed to start', 'unclear', 'gpu', resetEither],
  [
    [154],
    'The driver asks for a recovery action',
    'unclear',
    'follows',
    'Do what the line names, such as a GPU reset or a reboot. An earlier Xid has the cause.',
  ],
  [[156, 158], 'The GPU reported a failure that needs a reset', 'unclear', 'gpu', resetEither],
];

// The attribute has the PCI address, and under MIG the instance too. Kubernetes' device plugin has a form of its own.
const XID = /(?:\bXid \((?:PCI:[\da-fA-F]|0)[\da-fA-F:.]{4,16}(?: GPU-C?I:\d+){0,2}\): |XidCriticalError: Xid=)/.source;
const xidLine = (number: number) => `NVRM: Xid (PCI:0000:17:00): ${number}, pid=400, name=node, Ch 00000002`;
const keywords = ['Xid (PCI', 'Xid (0', 'XidCriticalError'];
const ranks = { gpu: 'hardware', application: 'failure', nothing: 'warning', follows: 'report' } as const;

const xidRules = xids.flatMap(([numbers, description, blame, ends, advice]) =>
  numbers.map(
    (number): RuleRecord => ({
      id: `xid/${number}`,
      keywords,
      pattern: new RegExp(`${XID}(?<xid>${number})\\b`),
      result: problem(
        blame === 'application' ? 'kernel-fault' : blame === 'hardware' ? 'hardware' : 'internal',
        `Xid ${number}: ${description}`,
        {
          blame,
          rank: ranks[ends],
          ...((ends === 'gpu' || ends === 'application') && { fatal: true }),
          ...(blame === 'application' && ends === 'application' && { explains: faults }),
        },
      ),
      advice,
      source: CATALOGUE,
      matches: [xidLine(number)],
      ignores: [xidLine(number * 10 + 1)],
    }),
  ),
);

const hardware = { rank: 'hardware', blame: 'hardware', fatal: true } as const;
const cause = { rank: 'cause' } as const;

export const nvidiaKernel: ToolRecords = {
  title: "NVIDIA's kernel module and nvidia-smi",
  rules: [
    ...xidRules,
    {
      id: 'xid/other',
      keywords,
      pattern: new RegExp(`${XID}(?<number>(?<xid>\\d{1,4}))\\b`),
      result: problem('unknown', 'The kernel module reported an Xid that has no entry here', { blame: 'unclear' }),
      advice:
        "Look up Xid {xid} in NVIDIA's Xid catalogue. Restart the application, and if the Xid recurs, reset the GPU " +
        'and keep the output of nvidia-bug-report.sh.',
      source: CATALOGUE,
      matches: [xidLine(171), 'NVRM: Xid (0000:01:00): 7, Ch 00000001'],
      ignores: ['transaction Xid (42): committed'],
    },
    {
      id: 'sxid/fatal',
      keywords: ['SXid (PCI'],
      pattern: /SXid \(PCI:[\da-fA-F:.]+\): \d+, Fatal/,
      result: problem('hardware', 'An NVSwitch reported a fatal error', hardware),
      advice:
        'The switch or a link is at fault. Stop all GPU work, then reset all GPUs and switches or reboot, and ' +
        'restart ' +
        "Fabric Manager. NVIDIA's Fabric Manager guide lists the numbers.",
      source: "NVIDIA's Fabric Manager guide",
      matches: ['nvidia-nvswitch0: SXid (PCI:0000:00:00.0): 20034, Fatal, Link 30 LTSSM Fault Up'],
      ignores: ['nvidia-nvswitch0: SXid (PCI:0000:00:00.0): 20034, Severity 1 Engine instance 30'],
    },
    {
      id: 'sxid/non-fatal',
      keywords: ['SXid (PCI'],
      pattern: /SXid \(PCI:[\da-fA-F:.]+\): \d+, Non-fatal/,
      result: problem('hardware', 'An NVSwitch reported an error that it survives', {
        rank: 'warning',
        blame: 'hardware',
      }),
      advice: 'Work goes on, and nothing needs a reset. If it recurs often, have the switch and its links checked.',
      source: "NVIDIA's Fabric Manager guide",
      matches: ['nvidia-nvswitch3: SXid (PCI:0000:05:00.0): 12028, Non-fatal, Link 32 egress non-posted PRIV error'],
      ignores: ['nvidia-nvswitch3: SXid (PCI:0000:05:00.0): 12028, Data {0x00000000}'],
    },
    {
      id: 'nvrm/off-the-bus',
      keywords: ['fallen off the bus', 'GPU lost from the bus'],
      pattern: /(?:GPU has|NVRM:) fallen off the bus|GPU lost from the bus/,
      result: problem('hardware', 'The GPU has fallen off the bus', hardware),
      advice: "The hardware is at fault. Reboot. If it recurs, check the card's power supply, seating and temperature.",
      source: MODULES,
      matches: ['NVRM: GPU 0000:17:00.0: GPU has fallen off the bus.'],
      ignores: ['The suitcase has fallen off the bus'],
    },
    {
      id: 'nvrm/version-mismatch',
      keywords: ['NVRM: API mismatch', 'does not match DSO version'],
      pattern: /NVRM: API mismatch|kernel version (?<found>[\d.]+) does not match DSO version (?<required>[\d.]*\d)/,
      facts: [/has the version (?<required>[\d.]*\d), but/, /module has[\s\S]{0,200}?the version (?<found>[\d.]*\d)/],
      result: problem('installation', "The kernel module and the driver's libraries are of different versions", {
        rank: 'cause',
        blame: 'driver',
        explains: ['NVML_ERROR_LIB_RM_VERSION_MISMATCH', 'cudaErrorSystemDriverMismatch'],
      }),
      advice:
        'The libraries are {required}, and the loaded module is {found}. Reboot, which finishes a driver update. If ' +
        'they still differ, remove the leftovers of the other version and rebuild the initramfs.',
      source: MODULES,
      matches: [
        'NVRM: API mismatch: the client has the version 535.54.03, but\nNVRM: this kernel module has the version 530.30.02.  Please',
        "NVRM: API mismatch: the client 'node' (pid 7)\nNVRM: has the version 580.65.06, but this kernel module has\nNVRM: the version 575.51.03.  Please make sure that this",
      ],
      ignores: ['API mismatch: the client has the version 2'],
    },
    {
      id: 'nvrm/adapter-failed',
      keywords: ['RmInitAdapter failed', 'rm_init_adapter failed'],
      pattern: /RmInitAdapter failed!|rm_init_adapter failed/,
      result: problem('no-device', 'The driver could not start the GPU', {
        rank: 'hardware',
        blame: 'unclear',
        fatal: true,
      }),
      advice:
        'Power the machine off and on. If it stays, turn on Above 4G Decoding and Resizable BAR in the firmware, and ' +
        'use the open kernel modules for an RTX 50 or other Blackwell GPU. Otherwise the card may be faulty.',
      source: `${MODULES}#862`,
      matches: ['NVRM: GPU 0000:01:00.0: RmInitAdapter failed! (0x22:0x56:884)'],
      ignores: ['NVRM: RmInitAdapter succeeded!'],
    },
    {
      id: 'nvrm/wrong-driver',
      keywords: ['Legacy drivers', 'not supported by', 'open kernel modules'],
      pattern:
        /NVRM: .{0,80}(?:\.xx Legacy drivers|system is not supported by|requires use of the NVIDIA open kernel modules)/,
      result: problem('installation', 'This driver does not support the GPU', { ...cause, blame: 'driver' }),
      advice:
        'Install the driver that the message names: a legacy branch and the proprietary module for GPUs before the ' +
        'RTX 20 series, and the open modules for the RTX 50 series.',
      source: 'negativo17/nvidia-driver#158',
      matches: ['NVRM:  supported through the NVIDIA 580.xx Legacy drivers. Please'],
      ignores: ['NVRM: loading NVIDIA UNIX Open Kernel Module for x86_64'],
    },
    {
      id: 'nvrm/other-driver',
      keywords: ['NVIDIA probe routine was not called'],
      pattern: /NVIDIA probe routine was not called for/,
      result: problem('installation', 'Another kernel driver holds the GPU', { ...cause, blame: 'driver' }),
      advice: 'Blacklist nouveau, or release the GPU from vfio-pci, then rebuild the initramfs and reboot.',
      source: MODULES,
      matches: ['NVRM: The NVIDIA probe routine was not called for 3 device(s).'],
      ignores: ['The probe routine was not called for usb1'],
    },
    {
      id: 'nvrm/pci-region',
      keywords: ['assigned to your NVIDIA device is invalid'],
      pattern: /region assigned to your NVIDIA device is invalid/,
      result: problem('hardware', 'The firmware gave the GPU no valid address range', cause),
      advice:
        'Turn on Above 4G Decoding in the firmware, or boot with pci=realloc=on. A virtual machine needs 64-bit MMIO.',
      source: 'NVIDIA/gpu-operator#492',
      matches: ['NVRM: This PCI I/O region assigned to your NVIDIA device is invalid:'],
      ignores: ['pci 0000:14:00.0: BAR 1: assigned'],
    },
    {
      id: 'nvrm/module-not-loaded',
      keywords: ["could not insert 'nvidia", 'Module nvidia', 'NVRM: No NVIDIA'],
      pattern:
        /could not insert 'nvidia\w*'|Module nvidia[\w-]* not found in directory|NVRM: No NVIDIA (?:graphics adapter|GPU) found/,
      result: problem('installation', "NVIDIA's kernel module does not load", {
        ...cause,
        explains: ['NVML_ERROR_DRIVER_NOT_LOADED'],
      }),
      advice:
        "If a key was rejected, enrol the module's key for Secure Boot (mokutil --import). If the module is not " +
        "found, install the running kernel's headers and reinstall the driver. If there is no device, check with " +
        'lspci that the GPU is there.',
      source: 'canonical/nvidia-graphics-drivers#61',
      matches: ["modprobe: ERROR: could not insert 'nvidia': Key was rejected by service"],
      ignores: ['nvidia: module verification failed: signature and/or required key missing - tainting kernel'],
    },
    {
      id: 'nvidia-smi/not-found',
      keywords: ['nvidia-smi'],
      pattern:
        /nvidia-smi(?:\.exe)?["']?(?:: (?:command )?not found| ENOENT| is not (?:recognized|available)|: executable file not found)/,
      result: problem('no-device', 'nvidia-smi is not there, so the NVIDIA driver probably is not', {
        rank: 'fallback',
      }),
      advice:
        'Install the NVIDIA driver, or start the container with `--gpus all`. Without an NVIDIA GPU this is harmless.',
      source: 'Crosstalk-Solutions/project-nomad#1108',
      matches: ['Error: spawn nvidia-smi ENOENT', '/bin/sh: 1: nvidia-smi: not found'],
      ignores: ['Running nvidia-smi -L'],
    },
    {
      id: 'nvidia-smi/failed',
      keywords: ['nvidia-smi'],
      pattern:
        /(?:Command failed: |(?:Failed to|Could not|Unable to) (?:run|execute|query|read|parse|get) (?:.{0,100} )?)\S{0,100}nvidia-smi|nvidia-smi(?:\.exe)?["'`]? (?:\w+ )?(?:failed(?!: \d+,)|timed out|exited with (?:code|status) [1-9])/,
      result: problem('no-device', 'The program could not query the GPU with nvidia-smi', {
        rank: 'fallback',
        vague: true,
      }),
      advice:
        'Run nvidia-smi yourself to see why, and reboot if the driver was just updated. A GPU with unified memory ' +
        'has no memory figures there, so update the program. Without an NVIDIA GPU this is harmless.',
      source: 'NVIDIA/NemoClaw#10082',
      matches: ['Error: Command failed: nvidia-smi -q -x', 'Could not read GPU memory telemetry with nvidia-smi.'],
      ignores: ['nvidia-smi exited with code 0'],
    },
    {
      id: 'nvidia-smi/no-devices',
      keywords: ['No devices were found'],
      pattern: /(?:^ *|["\]:] ?|\dZ )No devices were found\s*(?:$|")/,
      result: problem('no-device', 'The NVIDIA driver is running, and has no GPU', { rank: 'failed-start' }),
      advice:
        'If the GPU worked before, it has dropped out, so reboot. On Linux, the NVRM lines in dmesg say why, and an ' +
        'RTX 50 needs the open kernel modules. In a container, check NVIDIA_VISIBLE_DEVICES.',
      source: 'NVIDIA/open-gpu-kernel-modules#789',
      matches: ['No devices were found'],
      ignores: ['No devices were found on the USB bus'],
    },
  ],
};
