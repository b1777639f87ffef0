import { anyOf } from '../patterns';
import { problem, type ToolRecords } from './rule';
import { otherVersion, passGpuIn, updateDriver } from './shared';

const sandbox =
  'Start it with --disable-gpu-sandbox or --no-sandbox, to see whether the sandbox is the cause. On Windows, install the app in a local folder that ALL ' +
  'APPLICATION PACKAGES may read, and not on a network drive, and do not run it as administrator.';

/** How the names of Chromium's source files for the GPU start, with or without their folders. */
const GPU_SOURCES = [
  'gpu',
  'gl_',
  'gles2',
  'ui/gl',
  'angle',
  'viz',
  'components/viz',
  'shared_image',
  'shared_context',
  'skia_output',
  'command_buffer',
  'raster_decoder',
  'vulkan',
  'dawn',
  'd3d',
  'dxgi',
  'vaapi',
  'egl',
  'media/gpu',
  'ui/ozone/platform/wayland/gpu',
  'direct_composition',
  'swap_chain',
  'dcomp',
];
const ON_HEALTHY_MACHINES = [
  'GetVSyncParameters',
  'EGL Driver message',
  'vaInitialize',
  'GL Driver Message',
  'AMD VideoProcessor',
];

export const chromium: ToolRecords = {
  title: "Chromium's GPU process: Electron, Puppeteer and Playwright",
  recognisedBy: /\b(?:ERROR|FATAL|WARNING):[\w\\/]+\.cc[(:]\d/,
  workaround:
    'To get going without the GPU, pass --disable-gpu, or call app.disableHardwareAcceleration() in Electron. ' +
    `${otherVersion}`,
  rules: [
    {
      id: 'chromium/gpu-process-dll',
      keywords: ['GPU process exited'],
      pattern: /GPU process exited unexpectedly: exit_code=(?:-1073741515|3221225781)/i,
      result: problem('installation', "Chromium's GPU process could not load a DLL", { rank: 'cause' }),
      advice:
        `Its sandbox usually may not read the app's folder. ${sandbox} Otherwise a file of the app is missing, so ` +
        'reinstall it.',
      source: 'electron/electron#37862',
      matches: ['GPU process exited unexpectedly: exit_code=-1073741515'],
      ignores: ['GPU process exited unexpectedly: exit_code=139'],
    },
    {
      id: 'chromium/emulated',
      keywords: ['qemu: uncaught', 'qemu: unknown option'],
      pattern: /qemu: (?:uncaught target signal|unknown option 'type=)/,
      context: /GPU process|gpu-process/,
      result: problem('unsupported', "Chromium's child processes do not start under QEMU's emulation", {
        rank: 'cause',
      }),
      advice:
        "The GPU is not the cause. Use an image and a browser for this machine's own architecture, such as arm64 on Apple silicon.",
      source: 'prebid/Prebid.js#10066',
      matches: ["qemu: unknown option 'type=gpu-process'"],
      ignores: ['qemu: uncaught target signal 11 (Segmentation fault) - core dumped'],
    },
    {
      id: 'chromium/no-display',
      keywords: ['connect to Wayland display', 'Missing X server'],
      pattern: /Failed to connect to Wayland display|Missing X server or \$DISPLAY/,
      // By itself it is no GPU failure. It keeps the GPU's messages around it from taking the blame.
      context: /MESA|libGL|\bEGL|GPU process|gbm_/,
      result: problem('installation', 'Chromium cannot connect to a display', { rank: 'cause' }),
      advice:
        'Mend this before the messages about the GPU. Pass --ozone-platform=x11 where Wayland fails, or let a snap or Flatpak use Wayland. On a server, use xvfb-run or --headless.',
      source: 'electron-userland/electron-builder#9320',
      matches: [
        'MESA-LOADER: iris\nFailed to connect to Wayland display: No such file or directory (2)',
        'libGL: starting\nMissing X server or $DISPLAY',
      ],
      ignores: ['Missing X server or $DISPLAY'],
    },
    {
      id: 'chromium/system-call-refused',
      keywords: ['seccomp-bpf failure'],
      pattern: /seccomp-bpf failure in syscall/,
      context: /\bgpu|WebGL/i,
      result: problem('installation', "Chromium's sandbox killed a process, usually the GPU's, for a system call", {
        rank: 'cause',
      }),
      advice:
        'Update Electron or the browser, which is older than the glibc or the driver that makes this call. Until then, pass --disable-gpu-sandbox or --disable-seccomp-filter-sandbox.',
      source: 'Figma-Linux/figma-linux#112',
      matches: ['WebGL: starting\nsigsys_handlers.cc:**CRASHING**:seccomp-bpf failure in syscall 0230'],
      ignores: ['sigsys_handlers.cc:**CRASHING**:seccomp-bpf failure in syscall 0230'],
    },
    {
      id: 'chromium/gpu-process-launch',
      keywords: ['GPU process launch failed', 'Failed to launch GPU process'],
      pattern: /GPU process launch failed|Failed to launch GPU process/i,
      result: problem('installation', "Chromium's GPU process did not start", { rank: 'consequence' }),
      advice:
        `${sandbox} On Linux, the sandbox needs user namespaces, and an old Electron fails on a new glibc, so update ` +
        'it. --in-process-gpu needs no such process.',
      source: 'electron/electron#36698',
      matches: ['[7896:0624/150429.768:ERROR:gpu_process_host.cc(996)] GPU process launch failed: error_code=18'],
      ignores: ['GPU process launched'],
    },
    {
      id: 'chromium/gpu-reset',
      keywords: ['context lost via', 'GPU watchdog', 'GPU process hung', 'GL error 0x0'],
      pattern:
        /context lost via (?:ARB|EXT)|The GPU process hung|GPU watchdog time(?:d )?out|Crashed Thread: +\d+ +GpuWatchdog|GL error 0x0+507\b/i,
      result: problem('internal', 'The GPU hung or was reset under Chromium', { rank: 'cause' }),
      advice: `${updateDriver} Give the GPU less work at a time, or try another back end (--use-angle=gl, d3d11 or vulkan).`,
      source: 'FreeTubeApp/FreeTube#7095',
      matches: [
        'SharedContextState context lost via ARB/EXT_robustness. Reset status = GL_UNKNOWN_CONTEXT_RESET_KHR',
        'Preexisting GL error 0x00000507 as of TextureGL.cpp',
        'Crashed Thread:        1  GpuWatchdog',
      ],
      ignores: ['GPU watchdog started', "Exiting GPU process because some drivers can't recover from errors."],
    },
    {
      id: 'chromium/gpu-access-off',
      keywords: ['GPU access not allowed'],
      pattern: /GPU access not allowed/,
      result: problem('no-device', 'The GPU is turned off in this Chromium, and the app asked for it', {
        rank: 'report',
      }),
      advice:
        'Turn hardware acceleration on, or take --disable-gpu and --disable-software-rasterizer out. Chromium also ' +
        'turns it off after repeated crashes. An app should catch the rejection of app.getGPUInfo().',
      source: 'mattermost/desktop#3767',
      matches: ['Error: GPU access not allowed'],
      ignores: ['GPU access allowed'],
    },
    {
      id: 'chromium/webgl-off',
      keywords: ['disabled by enterprise policy'],
      pattern: /disabled by enterprise policy or commandline switch/,
      result: problem('no-device', 'WebGL is turned off in this Chromium', { rank: 'cause' }),
      advice:
        'Take --disable-3d-apis and --disable-webgl out, and `webgl: false` out of the webPreferences of an Electron window. On a managed machine, the policy is Disable3DAPIs.',
      source: 'Chromium 156',
      matches: ['"disabled by enterprise policy or commandline switch", source: file:///app/index.html (1)'],
      ignores: ['Extensions are disabled by enterprise policy'],
    },
    {
      id: 'chromium/gpu-process-crashed',
      keywords: ['GPU process', 'GPU state invalid', "type: 'GPU'"],
      pattern:
        /GPU process (?:exited unexpectedly|(?:has )?crash(?:ed|es))(?!: exit_code=(?:0|15)\b)|GPU process (?:gone|crash caused|due to unrecoverable error|after a crash\. The reported)|GPU-process-crashed\W{0,3}(?:(?:not-)?killed|true|false|\{)|GPU state invalid after|type["':= ]{1,4}GPU["',\s]{1,20}reason\W{1,4}(?:crashed|abnormal-exit|launch-failed|oom)/i,
      multiline: true,
      result: problem('internal', "Chromium's GPU process crashed", { rank: 'consequence' }),
      advice: `${updateDriver} Update Electron or the browser, and delete the GPUCache folder in the app's data. ${sandbox} --in-process-gpu needs no such process. If it happens with video, pass --disable-accelerated-video-decode.`,
      source: 'electron/electron#34366',
      matches: [
        'GPU process exited unexpectedly: exit_code=134',
        'child-process-gone: type=GPU reason=crashed',
        'uncaughtException::gpu-process-crashed: not-killed',
        'A GPU process crash caused the app to stop working.',
        'Restarting GPU process due to unrecoverable error. Context was lost.',
        'Reinitialized the GPU process after a crash. The reported initialization time was 91 ms',
      ],
      ignores: ['GPU process exited unexpectedly: exit_code=15', 'The GPU process exited normally.'],
    },
    {
      id: 'chromium/gpu-process-unusable',
      keywords: ["GPU process isn't usable", 'UnusableGpuProcess', 'is frequently crashing'],
      pattern:
        /GPU process isn't usable|IntentionallyCrashBrowserForUnusableGpuProcess|display compositor is frequently crashing/i,
      result: problem('internal', 'Chromium quit because its GPU process kept failing', {
        fatal: true,
        rank: 'report',
      }),
      advice:
        `The exit or error code above says why. Update Electron or the browser. ${sandbox} --in-process-gpu or ` +
        '--use-angle=swiftshader also gets it to start.',
      source: 'alex8088/electron-vite#520',
      matches: [
        "[19984:0601/053049.051:FATAL:gpu_data_manager_impl_private.cc(448)] GPU process isn't usable. Goodbye.",
        "GPU Process isn't usable.  Goodbye.",
        'The display compositor is frequently crashing. Goodbye.',
      ],
      ignores: ['GPU process is usable'],
    },
    {
      id: 'chromium/gl-flag',
      keywords: ['Requested GL implementation', 'Passthrough is not supported'],
      pattern:
        /Requested GL implementation .{0,80}not found in allowed implementations|FATAL:.{0,40}Passthrough is not supported, GL is/,
      result: problem('invalid-usage', 'This Chromium does not have the GL implementation that was asked for', {
        rank: 'cause',
      }),
      advice: 'Take the --use-gl flag out, or pass --use-gl=angle with --use-angle=gl, gl-egl, vulkan or swiftshader.',
      source: 'SpacingBat3/WebCord#404',
      matches: [
        'Requested GL implementation (gl=desktop-gl,angle=none) not found in allowed implementations: []',
        '[45:0311/183604.8:FATAL:gpu_init.cc(500)] Passthrough is not supported, GL is egl',
      ],
      ignores: ['Requested GL implementation (gl=egl-angle)'],
    },
    {
      id: 'chromium/blocklisted',
      keywords: ['blocklisted', 'blacklisted'],
      pattern: /(?:WebGL[12]?|WebGPU|GPU access) (?:is |has been )?bl[oa]cklisted/,
      result: problem('unsupported', "This GPU or driver is on Chromium's block list", { rank: 'cause' }),
      advice: `Pass --ignore-gpu-blocklist. ${updateDriver} Without a GPU, pass --enable-unsafe-swiftshader.`,
      source: 'lichtblick-suite/lichtblick#1221',
      matches: ['ContextResult::kFatalFailure: WebGL2 blocklisted'],
      ignores: ['The domain is blocklisted'],
    },
    {
      id: 'chromium/video-decoder',
      keywords: ['video_decoder.cc', 'video_decode_accelerator', 'vaapi_wrapper.cc'],
      pattern:
        /ERROR:[\w\\/]{0,60}(?:(?:vaapi|d3d11|v4l2|gpu)\w{0,12}_video_decode(?:r|_accelerator)|vaapi_wrapper)\.cc[(:]\d(?!.{0,12}(?:vaInitialize|Could not get a valid VA|Installed VAAPI))/,
      result: problem('unsupported', "Chromium's hardware video decoding failed", { rank: 'report' }),
      advice: `Pass --disable-accelerated-video-decode, and take out flags that turn VA-API on. ${updateDriver}`,
      source: 'FreeTubeApp/FreeTube#5112',
      matches: ['ERROR:vaapi_video_decoder.cc(1242)] failed Initialize()ing the frame pool'],
      ignores: ['[7:0101/120000.1:ERROR:vaapi_wrapper.cc(1634)] vaInitialize failed: unknown libva error'],
    },
    {
      id: 'chromium/gpu-start',
      keywords: [
        'Exiting GPU process',
        'ContextResult::kFatalFailure',
        'GPU process failed to',
        'GPU process was unable',
        'initialize Vulkan implementation',
      ],
      pattern:
        /Exiting GPU process (?:due to errors during initialization|because some drivers)|ContextResult::kFatalFailure|GPU process (?:failed to initialize|was unable to boot)|create and initialize Vulkan implementation/,
      result: problem('no-device', 'Chromium could not start OpenGL or Vulkan on the GPU', { rank: 'fallback' }),
      advice:
        `${updateDriver} Try another back end (--use-angle=gl, vulkan or swiftshader). Chromium mostly goes on in software, ` +
        'so where nothing needs the GPU this is harmless.',
      source: 'electron/electron#14270',
      matches: [
        '[3088:0822/183037.120:ERROR:viz_main_impl.cc(195)] Exiting GPU process due to errors during initialization',
        'GPU process was unable to boot: GPU access is disabled due to frequent crashes.',
        'Failed to create and initialize Vulkan implementation.',
      ],
      ignores: ['ContextResult::kTransientFailure: Failed to send GpuControl.CreateCommandBuffer.'],
    },
    {
      id: 'chromium/shader-cache',
      keywords: ['Skia shader compilation error', 'did not provide an info log'],
      pattern: /Skia shader compilation error|link failed but did not provide an info log/,
      result: problem('compilation', "Chromium's cached shaders do not fit the driver"),
      advice:
        "Delete the GPUCache folder in the app's data, which goes stale when Mesa is updated. Electron 27 and later " +
        'do this themselves.',
      source: 'beyond-all-reason/BYAR-Chobby#534',
      matches: ['[ERROR:shared_context_state.cc(81)] Skia shader compilation error'],
      ignores: ['Skia shader compilation took 3 ms'],
    },
    {
      id: 'chromium/wayland-vulkan',
      keywords: ['not compatible with Vulkan'],
      pattern: /wayland' is not compatible with Vulkan/,
      result: problem('unsupported', 'Chromium cannot use Vulkan under Wayland'),
      advice: 'Pass --ozone-platform=x11, or take --enable-features=Vulkan out.',
      source: 'kizuna-ai-lab/sokuji#390',
      matches: ["'--ozone-platform=wayland' is not compatible with Vulkan"],
      ignores: ['This shader is not compatible with Vulkan'],
    },
    {
      id: 'chromium/buffer-sharing',
      keywords: [
        'gbm_wrapper',
        'gbm_pixmap_wayland',
        'import supplied dmabufs',
        'binding from pixmap',
        'Failed to create EGLImage',
        'eglCreateImage failed',
        'Error creating EGLImage',
        'Could not import the dma-buf',
      ],
      pattern:
        /(?:gbm_wrapper|gbm_pixmap_wayland)\.cc.{0,12} (?:Failed to|Cannot create bo|nullptr returned)|Unable to initialize binding from pixmap|eglCreateImage failed|(?:Failed to create|Error creating) EGLImage|Could not import the dma-buf|failed to import supplied dmabufs/,
      // Many machines print this and go on, so an exception beside it is the real failure.
      unless: /Uncaught Exception/,
      result: problem('unsupported', "Chromium cannot share GPU buffers with this driver's display stack"),
      advice:
        'Pass --ozone-platform=x11 to run under XWayland, or --disable-gpu-compositing. If it happens with video, ' +
        'pass --disable-accelerated-video-decode. Update Electron and the GPU driver.',
      source: 'electron/electron#41082',
      matches: [
        '[27745:0123/181227.970367:ERROR:gbm_wrapper.cc(258)] Failed to export buffer to dma_buf: No such file or directory (2)',
        'ERROR:scoped_egl_image.cc(23) Failed to create EGLImage: EGL_BAD_ALLOC',
        'Failed to record frame: Error creating EGLImage - EGL_BAD_MATCH',
        'Could not import the dma-buf as an XPixmap',
      ],
      ignores: ['[VERBOSE1:gbm_wrapper.cc(20)] Using minigbm'],
    },
    {
      id: 'chromium/software-webgl',
      keywords: ['fallback to software WebGL'],
      pattern: /Automatic fallback to software WebGL has been deprecated/,
      result: problem('no-device', 'WebGL runs on the CPU', { rank: 'fallback' }),
      advice:
        'To use a GPU, take --disable-gpu out and pass --use-gl=angle. Without one, pass ' +
        '--enable-unsafe-swiftshader, for trusted pages only.',
      source: 'emscripten-core/emscripten#23460',
      matches: [
        'Automatic fallback to software WebGL has been deprecated. Please use the --enable-unsafe-swiftshader flag',
      ],
      ignores: ['No fallback to software WebGL was needed'],
    },
    {
      id: 'chromium/gpu-cache',
      keywords: ['Gpu Cache Creation failed', 'Shader Cache Creation failed'],
      pattern: /(?:Gpu|Shader) Cache Creation failed/,
      result: problem('installation', 'Chromium cannot write its GPU cache', { rank: 'warning' }),
      advice:
        'This only slows the start. Close other instances of the app, which lock the cache, and check that the user ' +
        "may write to the app's data folder.",
      source: 'mycrl/hylarana#32',
      matches: ['[4208:0812/131423.602:ERROR:gpu_disk_cache.cc(711)] Gpu Cache Creation failed: -2'],
      ignores: ['Gpu Cache Creation took 2 ms'],
    },
    {
      id: 'chromium/tile-memory',
      keywords: ['tile memory limits exceeded'],
      pattern: /tile memory limits exceeded/,
      result: problem('unsupported', "Chromium's compositor is over its budget of GPU memory", { rank: 'warning' }),
      advice: 'Draw fewer or smaller layers, or raise the budget with --force-gpu-mem-available-mb.',
      source: 'eigent-ai/eigent#198',
      matches: [
        '[1357:0820/062233.054364:ERROR:tile_manager.cc(984)] WARNING: tile memory limits exceeded, some content may not draw',
      ],
      ignores: ['memory limits exceeded'],
    },
    {
      id: 'chromium/no-render-node',
      keywords: ['drm render node'],
      pattern: /Failed to (?:find|open|initialize) drm render node/,
      result: problem('no-device', 'Chromium found no GPU device that it can open under Wayland', { rank: 'report' }),
      advice: `Pass --ozone-platform=x11 in WSL or a virtual machine, which may have no /dev/dri. Otherwise check that the user is in the group render. ${passGpuIn}`,
      source: 'Chromium 156',
      matches: ['Failed to initialize drm render node handle.', 'Failed to find drm render node path.'],
      ignores: ['drmGetDevices2() has not found any devices'],
    },
    {
      id: 'chromium/no-dri3',
      keywords: ['dri3 extension not supported'],
      pattern: /dri3 extension not supported/,
      result: problem('no-device', 'The X server has no DRI3, so Chromium cannot share GPU buffers with it', {
        rank: 'warning',
      }),
      advice:
        "This is normal under Xvfb, a remote desktop and NVIDIA's older drivers, so look elsewhere for the cause of a " +
        'failure. --disable-gpu silences it.',
      source: 'cypress-io/cypress#23343',
      matches: ['[13857:0815/161856.512323:ERROR:gpu_memory_buffer_support_x11.cc(44)] dri3 extension not supported.'],
      ignores: ['dri3 extension supported'],
    },
    {
      id: 'chromium/lost-image',
      keywords: ['non-existent mailbox'],
      pattern: /representation from a non-existent mailbox/,
      result: problem('internal', "Chromium's GPU process was asked to draw an image that it does not have", {
        rank: 'warning',
      }),
      advice:
        'This is harmless unless video or a canvas stays blank. Then pass --disable-gpu-memory-buffer-video-frames ' +
        'or --disable-gpu-compositing, and update Electron.',
      source: 'IsmaelMartinez/teams-for-linux#2461',
      matches: ['ProduceSkia: Trying to Produce a Skia representation from a non-existent mailbox.'],
      ignores: ['Mail to a non-existent mailbox bounced'],
    },
    {
      id: 'chromium/no-vaapi-on-nvidia',
      keywords: ['Should skip nVidia device'],
      pattern: /Should skip nVidia device named/,
      result: problem('unsupported', "Chromium leaves NVIDIA's VA-API alone, and decodes video in software", {
        rank: 'warning',
      }),
      advice:
        'To try it, install nvidia-vaapi-driver and pass --enable-features=VaapiOnNvidiaGPUs to a recent Electron.',
      source: 'msojocs/bilibili-linux#211',
      matches: ['WARNING:vaapi_wrapper.cc:130] Should skip nVidia device named: nvidia-drm'],
      ignores: ['Should skip device named: vgem'],
    },
    {
      id: 'chromium/gl-disabled',
      keywords: ['Passthrough is not supported', 'GpuControl.CreateCommandBuffer', 'GpuChannelMsg_CreateCommandBuffer'],
      pattern: /Passthrough is not supported, GL is|Failed to send Gpu(?:Control\.|ChannelMsg_)CreateCommandBuffer/,
      result: problem('no-device', 'Chromium has no working OpenGL, or could not reach its GPU process', {
        rank: 'warning',
      }),
      advice:
        'This is usually harmless, so look elsewhere for the cause of a failure. If the window stays blank or WebGL ' +
        'is needed, update Electron and the GPU driver. Otherwise --disable-gpu silences it.',
      source: 'electron/electron#30806',
      matches: ['[8792:0902/141605.106:ERROR:gpu_init.cc(441)] Passthrough is not supported, GL is disabled'],
      ignores: ['PCI passthrough is not supported'],
    },
    {
      id: 'chromium/gpu-error',
      keywords: GPU_SOURCES.flatMap((start) => [`ERROR:${start}`, `FATAL:${start}`]),
      pattern: new RegExp(
        `\\b(?:ERROR|FATAL):${anyOf(GPU_SOURCES)}[\\w\\\\/]*\\.(?:cc|mm)[(:]\\d(?!.{0,12}(?:\\[[^\\]]{0,60}\\])?${anyOf(ON_HEALTHY_MACHINES)})`,
      ),
      result: problem('unknown', "Chromium's GPU code logged an error", { rank: 'warning', vague: true }),
      advice:
        'Many of these are harmless. If the window is blank, slow or crashes, update Electron and the GPU driver, ' +
        'try ' +
        'another back end (--use-angle=gl, d3d11 or vulkan), or pass --disable-gpu.',
      source: 'theolivenbaum/electron-sharp#30',
      matches: [
        '[50716:0216/130234.400736:ERROR:shared_image_factory.cc(923)] Could not find SharedImageBackingFactory',
      ],
      ignores: [
        '[1:0409/212507.583785:ERROR:gl_surface_presentation_helper.cc(260)] GetVSyncParametersIfAvailable() failed',
        '[ERROR:gpu/command_buffer/service/gl_utils.cc:431] [.WebGL-0x7cc001b7c00]GL Driver Message (OpenGL, Performance, GL_CLOSE_PATH_NV, High): GPU stall due to ReadPixels',
      ],
    },
  ],
};
