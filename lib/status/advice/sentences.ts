// Sentences that the hints of several libraries share. None names a function of one API only.

export const earlierLaunch =
  'Kernels run asynchronously, so the culprit may be an earlier launch, and CUDA keeps failing until the process is ' +
  'restarted.';

export const findFault =
  'Rerun with CUDA_LAUNCH_BLOCKING=1 to find the launch, or under compute-sanitizer to find the line.';

export const driverLog =
  "With a driver for CUDA 12.9 or later, set CUDA_LOG_FILE=stderr to see the driver's own reason.";

export const checkInstallation = 'Check that nvidia-smi works and shows free memory, then run `npx gpu-errors doctor`.';

export const findEarlierFault =
  'Synchronize the device just before this call: if that fails too, look for the earlier fault with ' +
  'compute-sanitizer.';

export const reportXid =
  'On Linux, look for Xid lines in dmesg. On Windows, look for nvlddmkm entries in Event Viewer.';

export const noRoomForContext =
  'Stop the processes that fill the GPU, which `npx gpu-errors health` lists, or choose another GPU with ' +
  'CUDA_VISIBLE_DEVICES. A context needs up to several hundred MiB of GPU memory before you allocate anything, and ' +
  'that much is not free.';

export const whoHoldsMemory = 'With an NVIDIA GPU, `npx gpu-errors health` shows who holds its memory.';

export const noPinnedMemory =
  "Pin less at a time, and check free RAM and the container's memory limit. This call needs page-locked host memory, " +
  'so freeing GPU buffers is unlikely to help.';

export const addToSearchPath = 'On Linux, put its folder on LD_LIBRARY_PATH. On Windows, put its folder on PATH.';

export const disableHmm =
  'On Linux, open kernel modules 570 to 580 can need `options nvidia_uvm uvm_disable_hmm=1` in /etc/modprobe.d and a ' +
  'reboot.';

export const oldContainerToolkit =
  'In Docker on WSL, update to NVIDIA Container Toolkit 1.14.4 or Docker Desktop 4.31 or later, which driver 555 and ' +
  'later need. Elsewhere, reinstall the NVIDIA driver, since one of its files is missing or of another version.';

export const allowGrowth =
  'Under TensorFlow, set TF_FORCE_GPU_ALLOW_GROWTH=true so that it does not reserve all GPU memory.';
