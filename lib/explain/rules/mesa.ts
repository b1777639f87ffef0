import { problem, type ToolRecords } from './rule';
import { drawWithoutGpu, passGpuIn, updateDriver } from './shared';

const MESA = 'Mesa 22.3';

export const mesa: ToolRecords = {
  title: "Mesa's drivers",
  workaround: drawWithoutGpu,
  rules: [
    {
      id: 'mesa/mixed-builds',
      keywords: ['not from this Mesa build'],
      pattern: /DRI driver not from this Mesa build/,
      result: problem('installation', "The app's Mesa and the system's driver are of different versions", {
        rank: 'cause',
      }),
      advice:
        'Update the app and the system together, so that both have one Mesa. With Nix, take the app from the ' +
        "system's own channel. A Flatpak or snap needs its runtime updated.",
      source: 'NixOS/nixpkgs#264531',
      matches: ["DRI driver not from this Mesa build ('23.1.9' vs '23.3.3')"],
      ignores: ['DRI driver from this Mesa build'],
    },
    {
      id: 'mesa/unknown-gpu',
      keywords: ['unknown family_id', 'PCI ID', 'unknown chipset', 'unsupported chipset', 'Vulkan not yet supported'],
      pattern:
        /amdgpu: unknown \(family_id|Driver does not support the 0x\w+ PCI ID|(?:r[36]00: (?:Warning: )?Unknown chipset 0x|(?:unknown|unsupported) chipset: NV)|Vulkan not yet supported on /,
      result: problem('unsupported', 'This Mesa does not know the GPU, which is usually newer than it', {
        rank: 'cause',
      }),
      advice:
        "Update Mesa. A Flatpak, snap or container has its own, so update its runtime or image, or use the system's package of the app.",
      source: MESA,
      matches: [
        'amdgpu: unknown (family_id, chip_external_rev): (145, 1)',
        'MESA: warning: Driver does not support the 0xa720 PCI ID.',
        'r600: Unknown chipset 0x9999',
        'nouveau: unknown chipset: NV192',
        'MESA: error: Vulkan not yet supported on Intel(R) Graphics (ADL GT2)',
      ],
      ignores: ['Driver supports the 0xa720 PCI ID.', 'snd: unknown chipset 0x10'],
    },
    {
      id: 'mesa/kernel-too-old',
      keywords: ['DRM version is', 'Kernel is too old'],
      pattern:
        /DRM version is [\d.]{1,12},? but this driver is only compatible with [\d.]{1,12} \(kernel|Kernel is too old \([\d.]+\+ required\)/,
      result: problem('installation', "The kernel's GPU driver is too old for this Mesa", { rank: 'cause' }),
      advice: 'Update the kernel, which in a container is that of the host, or use an older Mesa.',
      source: MESA,
      matches: [
        'amdgpu: DRM version is 3.9.0, but this driver is only compatible with 3.15.0 (kernel 4.12) or later.',
        'MESA: error: Kernel is too old (4.16+ required) or unusable for Iris.',
      ],
      ignores: ['FATAL: kernel too old'],
    },
    {
      id: 'mesa/no-shader-compiler',
      keywords: ['target for triple amdgcn'],
      pattern: /Cannot find target for triple amdgcn/,
      result: problem('installation', "Mesa's AMD driver has an LLVM that cannot compile for AMD GPUs", {
        rank: 'cause',
      }),
      advice: "Update Mesa and LLVM together, and take any other libLLVM, such as an app's own, off the library path.",
      source: 'mullvad/mullvadvpn-app#7284',
      matches: [
        'Cannot find target for triple amdgcn-- Unable to find target for this triple (no targets are registered)',
      ],
      ignores: ['Cannot find target for triple wasm32'],
    },
    {
      id: 'mesa/nouveau',
      keywords: ['screen_create'],
      pattern: /\bnv\w\w_screen_create:\d+ - /,
      result: problem('no-device', 'nouveau, the open driver for NVIDIA, could not start on this GPU', {
        rank: 'cause',
      }),
      advice: "Install NVIDIA's own driver, or update Mesa, the kernel and the firmware.",
      source: MESA,
      matches: ['nvc0_screen_create:1001 - Base screen init failed: -19'],
      ignores: ['nvc0_screen_create (libgallium.so + 0x1a)'],
    },
    {
      id: 'mesa/no-device-file',
      keywords: ['failed to open /dev/dri'],
      pattern: /failed to open \/dev\/dri\/\w{1,12}: (?!Permission|Operation not)/,
      result: problem('no-device', "Mesa cannot open the GPU's device file", { rank: 'cause' }),
      advice: `Check that the file is there, and that the user is in the groups video and render. A Flatpak needs \`flatpak override --user --device=dri\` with its id. ${passGpuIn}`,
      source: 'aandrew-me/ytDownloader#243',
      matches: ['failed to open /dev/dri/card1: Datei oder Verzeichnis nicht gefunden'],
      ignores: ['libEGL warning: failed to open /dev/dri/card0: Permission denied'],
    },
    {
      id: 'mesa/no-device',
      keywords: ['query drm device', 'MESA-LOADER', 'DRM_IOCTL_', 'DRI3', 'dev/dri/', 'amdgpu_device_initialize'],
      pattern:
        /MESA: error: Failed to query drm device|MESA-LOADER: failed to retrieve device|DRM_IOCTL_MODE_CREATE_DUMB failed|DRI3: Screen seems not DRI3 capable|DRI3 error: Could not get DRI3 device|\/dev\/dri\/\w{1,12}\W{0,4}(?:No such file|does not exist|not found)|amdgpu_device_initialize failed/i,
      result: problem('no-device', "Mesa cannot open or identify the GPU's device", { rank: 'report' }),
      advice:
        `Check that /dev/dri has a render node, and that the user is in the groups video and render. ${passGpuIn} ` +
        'A remote display or a virtual machine may have no GPU, and LIBGL_ALWAYS_SOFTWARE=1 then draws on the CPU.',
      source: "Mesa's messages",
      matches: ['MESA: error: Failed to query drm device.', 'open /dev/dri/renderD128: No such file or directory'],
      ignores: ['Opened /dev/dri/renderD128'],
    },
    {
      id: 'mesa/work-rejected',
      keywords: [
        'CS has been',
        'amdgpu_cs_ctx_create',
        'rejected pushbuf',
        'submit batchbuffer',
        'initialize parser -125',
      ],
      pattern:
        /(?:amdgpu|radv\/amdgpu|radeon): The CS has been (?:rejected|cancelled)|amdgpu_cs_ctx_create2? failed|nouveau: kernel rejected pushbuf|Failed to submit batchbuffer|amdgpu.{0,30}Failed +to initialize parser -125/,
      result: problem('internal', "The kernel's GPU driver refused the work, mostly after a reset", { fatal: true }),
      advice:
        'Restart the program, or reboot if the desktop is frozen, and update Mesa and the kernel. On Linux, `dmesg` has the reason. With nouveau, install ' +
        "NVIDIA's own driver.",
      source: "Mesa's messages",
      matches: [
        'amdgpu: The CS has been rejected (-125).',
        'nouveau: kernel rejected pushbuf: No such device',
        '[drm:amdgpu_cs_ioctl [amdgpu]] *ERROR* Failed to initialize parser -125!',
      ],
      ignores: ['The CS has been rejected by the reviewer'],
    },
    {
      id: 'mesa/out-of-memory',
      keywords: ['Failed to allocate a buffer', 'Not enough memory for command'],
      pattern: /\b(?:amdgpu|radeon): (?:Failed to allocate a buffer:|Not enough memory for command submission)/,
      facts: [/size +: (?<requested>\d+) bytes/],
      result: problem('out-of-memory', "Mesa's AMD driver could not allocate GPU memory"),
      advice: 'Use a smaller model or input, and close other programs that hold GPU memory.',
      source: MESA,
      matches: [
        'radv/amdgpu: Failed to allocate a buffer:\nradv/amdgpu:    size      : 4294967296 bytes',
        'radeon: Not enough memory for command submission.',
      ],
      ignores: ['pipewire: Failed to allocate a buffer: busy'],
    },
    {
      id: 'mesa/no-3d-in-vm',
      keywords: ['No 3D enabled'],
      pattern: /VMware: No 3D enabled/,
      result: problem('no-device', 'The virtual machine has no 3D acceleration', { rank: 'warning' }),
      advice:
        "Turn 3D acceleration on in the virtual machine's display settings. Mesa draws on the CPU without it, so where nothing needs the GPU this is harmless.",
      source: MESA,
      matches: ['VMware: No 3D enabled (0, Success).'],
      ignores: ['VMware: 3D enabled'],
    },
    {
      id: 'mesa/v3d-hang',
      keywords: ['Resetting GPU for hang', 'job_timedout'],
      pattern: /Resetting GPU for hang|\bv3d_\w{1,12}_job_timedout/,
      result: problem('internal', "The Raspberry Pi's GPU hung, and the kernel reset it", {
        fatal: true,
        blame: 'unclear',
      }),
      advice: 'Update the kernel and Mesa, and give the GPU less work at a time.',
      source: 'leukipp/touchkio#211',
      matches: ['v3d fec00000.v3d: [drm:v3d_reset [v3d]] *ERROR* Resetting GPU for hang.'],
      ignores: ['print_job_timedout'],
    },
    {
      id: 'mesa/buffer-format',
      keywords: ['GBM-DRV error', 'create GBM buffer', 'create GBM device', 'gbm_bo_create', 'gbm_create_device'],
      pattern:
        /GBM-DRV error|Failed to create GBM (?:buffer|device)|gbm_(?:bo_create|create_device)\w{0,20}(?:\(\))? failed/i,
      result: problem('unsupported', "The GPU's driver could not create a buffer for the display", { rank: 'report' }),
      advice: `${updateDriver} In Electron, pass --ozone-platform=x11 or --disable-gpu-compositing.`,
      source: "Mesa's messages",
      matches: ['GBM-DRV error (get_bytes_per_component): Unknown or not supported format: 808530000'],
      ignores: ['Using GBM buffers'],
    },
    {
      id: 'mesa/no-driver-for-gpu',
      keywords: ['pci id for fd'],
      pattern: /pci id for fd \d+: \w{4}:\w{4}, driver \(null\)/,
      result: problem('no-device', 'Mesa has no driver for this GPU', { rank: 'warning' }),
      advice:
        "For NVIDIA (10de) this is harmless where NVIDIA's own driver works, and a Flatpak needs `flatpak update` to get the matching one. In a virtual machine, choose another display adapter or turn 3D acceleration off.",
      source: MESA,
      matches: ['pci id for fd 16: 80ee:beef, driver (null)'],
      ignores: ['pci id for fd 16: 8086:46a6, driver iris'],
    },
  ],
};
