import { problem, type ToolRecords } from './rule';

const TROUBLESHOOTING = 'NVIDIA/cloud-native-docs container-toolkit/troubleshooting.md';
const OPERATOR = 'NVIDIA/cloud-native-docs gpu-operator/troubleshooting.rst';

const cause = { rank: 'cause' } as const;

export const containers: ToolRecords = {
  title: 'Docker, the NVIDIA Container Toolkit, Kubernetes and WSL',
  recognisedBy: /nvidia-container-cli/,
  advice: {
    'missing-library':
      'The host itself lacks it, so make nvidia-smi work there first. On Linux, use Docker Engine, because Docker ' +
      "Desktop and the snap cannot see the host's driver.",
    NVML_ERROR_DRIVER_NOT_LOADED: 'The fault is on the host, so make nvidia-smi work there first.',
  },
  workaround: 'To get going, start the container without the GPU.',
  rules: [
    {
      id: 'container/no-toolkit',
      keywords: [
        'could not select device driver',
        'runtime name: nvidia',
        'runtime specified nvidia',
        'no runtime for',
        'nvidia-container-runtime',
        'no known GPU vendor',
      ],
      pattern:
        /could not select device driver .{0,40}with capabilities: \[\[[\w ]{0,60}gpu|(?:invalid runtime name:|[Uu]nknown runtime specified) "?nvidia|no runtime for "nvidia" is configured|nvidia-container-runtime[\w-]{0,6}"?: (?:executable file not found|no such file)|no known GPU vendor found/,
      result: problem('installation', 'The NVIDIA Container Toolkit is missing or not configured', cause),
      advice:
        'Install nvidia-container-toolkit on the host, run `nvidia-ctk runtime configure --runtime=docker` as root, ' +
        'and restart Docker. On Windows, use Docker Desktop with its WSL 2 back end. Without an NVIDIA GPU, take ' +
        '--gpus or the device reservation out.',
      source: 'NVIDIA/nvidia-container-toolkit#150',
      matches: [
        'could not select device driver "nvidia" with capabilities: [[gpu]]',
        'Error response from daemon: unknown or invalid runtime name: nvidia.',
      ],
      ignores: ['Error response from daemon: unknown or invalid runtime name: runsc'],
    },
    {
      id: 'container/driver-too-old',
      keywords: ['unsatisfied condition: cuda'],
      pattern: /unsatisfied condition: cuda ?> ?= ?(?<required>\d+\.\d+)/,
      result: problem('installation', "The host's driver is older than the image's CUDA version needs", cause),
      advice:
        'The image is for CUDA {required}, which needs driver {driver} or later. Update the NVIDIA driver on the ' +
        'host, or use an image for the CUDA version that nvidia-smi shows there.',
      source: 'theroyallab/tabbyAPI#324',
      matches: ['nvidia-container-cli: requirement error: unsatisfied condition: cuda>=12.6'],
      ignores: ['NVIDIA_REQUIRE_CUDA=cuda>=12.6'],
    },
    {
      id: 'container/driver-in-image',
      keywords: ['file creation failed'],
      pattern: /file creation failed: \S{1,400}(?:nvidia|cuda|dxcore)\S{0,60}: file exists/,
      result: problem('installation', "The image holds the NVIDIA driver's own files", cause),
      advice:
        'Remove the driver and its files from the image, because the toolkit mounts those of the host. They get in ' +
        'when a container that had the GPU is committed, or a driver package is installed.',
      source: 'NVIDIA/nvidia-docker#825',
      matches: ['nvidia-container-cli: mount error: file creation failed: /merged/usr/bin/nvidia-smi: file exists'],
      ignores: ['file creation failed: /tmp/lock: file exists'],
    },
    {
      id: 'container/cgroups',
      keywords: ['nvidia-container-cli'],
      pattern: /nvidia-container-cli\S{0,6} .{0,40}(?:failed to add device rules|cgroup)/,
      result: problem('installation', 'The toolkit may not change the device rules of the container', cause),
      advice:
        'For rootless Docker or Docker in LXC, set no-cgroups = true in /etc/nvidia-container-runtime/config.toml. ' +
        'Otherwise update the toolkit, or use CDI.',
      source: 'NVIDIA/nvidia-docker#1688',
      matches: ['nvidia-container-cli: mount error: failed to add device rules: bpf_prog_query(BPF_CGROUP_DEVICE)'],
      ignores: ['nvidia-container-cli info'],
    },
    {
      id: 'wsl/no-gpu',
      keywords: ['WSL environment detected'],
      pattern: /WSL environment detected but no adapters were found/,
      result: problem('no-device', 'WSL sees no NVIDIA GPU', cause),
      advice:
        'Install the NVIDIA driver in Windows, and none inside WSL. Run `wsl --update`, and check with `wsl -l -v` ' +
        'that the distribution uses WSL 2. Without an NVIDIA GPU, take --gpus or the device reservation out.',
      source: 'AbdBarho/stable-diffusion-webui-docker#117',
      matches: ['nvidia-container-cli: initialization error: WSL environment detected but no adapters were found'],
      ignores: ['dxcore initialization failed, continuing assuming a non-WSL environment'],
    },
    {
      id: 'container/cdi',
      keywords: ['CDI devices', 'CDI host device', 'stat nvidia.com'],
      pattern: /unresolvable CDI devices|failed to stat CDI host device|stat nvidia\.com\/gpu=\w+: no such file/,
      result: problem('installation', "The GPU's CDI specification is missing or out of date", cause),
      advice:
        'Run `nvidia-ctk cdi generate --output=/etc/cdi/nvidia.yaml` as root, and again after each driver update. ' +
        '`nvidia-ctk cdi list` shows the names. Podman needs version 4.1 or later. Docker Desktop has no such file, so use `--gpus all` there.',
      source: 'NixOS/nixpkgs#420638',
      matches: ['Error: setting up CDI devices: unresolvable CDI devices nvidia.com/gpu=all'],
      ignores: ['Found 2 CDI devices'],
    },
    {
      id: 'container/stale-mount',
      keywords: ['failed to fulfil mount request', 'error mounting'],
      pattern: /(?:failed to fulfil mount request: open |error mounting \W{0,2})\/\S{0,200}(?:nvidia|libcuda|libnv)/,
      result: problem(
        'installation',
        'A file of the NVIDIA driver that the container should get is not on the host',
        cause,
      ),
      advice:
        'Reboot after a driver update, run `nvidia-ctk cdi generate --output=/etc/cdi/nvidia.yaml` as root, and create ' +
        'the container again. If the file is the socket of nvidia-persistenced, start that service.',
      source: 'NVIDIA/nvidia-container-toolkit',
      matches: ['failed to fulfil mount request: open /run/nvidia-persistenced/socket: no such file or directory'],
      ignores: ['failed to fulfil mount request: open /mnt/media: no such file or directory'],
    },
    {
      id: 'container/no-device-file',
      keywords: ['adding custom device', '/dev/dri', 'make sure this device is mounted'],
      pattern:
        /adding custom device \W{0,2}\/dev\/(?:dri|nvidia|kfd|dxg)|No \/dev\/dri devices found|no such file or directory, \w+ '\/dev\/dri|make sure this device is mounted/,
      result: problem('no-device', "The GPU's device file is not there", cause),
      advice:
        "Check that the file exists on the host, which needs the GPU's kernel driver, and pass it in with --device " +
        'or `devices:`. WSL has /dev/dxg in its place. Without such a GPU, take the mapping out.',
      source: 'webanck/docker-wine-steam#15',
      matches: ['error gathering device information while adding custom device "/dev/dri": no such file or directory'],
      ignores: ['error gathering device information while adding custom device "/dev/ttyUSB0"'],
    },
    {
      id: 'container/toolkit-failed',
      keywords: ['nvidia-container'],
      pattern: /nvidia-container-cli\S{0,6} [a-z]{4,16} error|error running (?:prestart )?hook.{0,200}nvidia-container/,
      result: problem('installation', 'The NVIDIA Container Toolkit could not give the container its GPU', {
        rank: 'report',
        vague: true,
      }),
      advice:
        'Check that nvidia-smi works on the host, and that the GPU asked for exists. Reboot after a driver update, ' +
        'then update the toolkit and create the container again. Try `runtime: nvidia` in place of --gpus. Under ' +
        'WSL, run `wsl --update`.',
      source: TROUBLESHOOTING,
      matches: ['nvidia-container-cli: initialization error: driver rpc error: timed out: unknown'],
      ignores: ['nvidia-container-cli --load-kmods info'],
    },
    {
      id: 'container/no-driver',
      keywords: ['NVIDIA Driver was not detected'],
      pattern: /NVIDIA Driver was not detected/,
      result: problem('no-device', 'The container was started without the GPU', { rank: 'cause' }),
      advice:
        'Start it with `--gpus all`, or a device reservation in Compose. The host needs the NVIDIA Container Toolkit.',
      source: 'NVIDIA/nvidia-docker#1071',
      matches: ['WARNING: The NVIDIA Driver was not detected.  GPU functionality will not be available.'],
      ignores: ['The NVIDIA Driver was detected.'],
    },
    {
      id: 'kubernetes/no-free-gpu',
      keywords: ['Insufficient nvidia.com', 'Insufficient amd.com', 'unhealthy devices nvidia.com'],
      pattern: /Insufficient (?:nvidia|amd)\.com\/(?:gpu|mig)|unhealthy devices nvidia\.com/,
      result: problem('no-device', 'No node offers a free GPU', cause),
      advice:
        'Compare Allocatable with what is allocated in `kubectl describe node`. If no GPU is listed, read the log of ' +
        'the device plugin, which needs the NVIDIA runtime. A pod holds a whole GPU, also during a rolling update.',
      source: OPERATOR,
      matches: ['0/2 nodes are available: 2 Insufficient nvidia.com/gpu.'],
      ignores: ['0/2 nodes are available: 2 Insufficient cpu.'],
    },
  ],
};
