import { problem, type ToolRecords } from './rule';
import { otherVersion, passGpuIn, updateDriver, webglNeeds } from './shared';

export const opengl: ToolRecords = {
  title: 'WebGL, headless-gl, gpu.js, ANGLE and Mesa',
  workaround:
    'To get going, use a WASM or CPU back end where the library has one, or --disable-gpu in Electron. ' +
    `${otherVersion}`,
  rules: [
    {
      id: 'opengl/no-display',
      keywords: ['missing on display', 'X display', 'failed to create drawable', 'RGB GLX visual'],
      pattern:
        /extension "GLX" missing on display|Could not open the default X display|Failed to open X display|failed to create drawable|couldn't find RGB GLX visual/,
      result: problem('no-device', 'OpenGL has no X display that it can draw on', { rank: 'cause' }),
      advice:
        'Set DISPLAY to a running X server, or start one: `xvfb-run -s "-ac -screen 0 1280x1024x24" node app.js`. ' +
        "Xvfb needs Mesa's drivers (libgl1-mesa-dri). Headless Chromium can use --use-angle=vulkan or swiftshader.",
      source: 'stackgl/headless-gl#76',
      matches: ['Xlib:  extension "GLX" missing on display ":99".'],
      ignores: ['Xlib:  extension "RANDR" missing on display ":99".'],
    },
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
      id: 'opengl/stale-program',
      keywords: ['Program binary could not'],
      pattern: /Program binary could not be loaded/,
      result: problem('compilation', 'A cached shader does not fit the driver any more', { rank: 'cause' }),
      advice: "Delete the GPUCache folder in the app's data, which goes stale when the driver is updated.",
      source: 'logseq/logseq#11769',
      matches: ['gl.getProgramInfoLog() Program binary could not be loaded.'],
      ignores: ['Program binary loaded'],
    },
    {
      id: 'opengl/no-driver',
      keywords: [
        'MESA-LOADER',
        'libGL error',
        'failed to create dri',
        'libgbm.so',
        'libEGL.so',
        'libGL.so',
        'libGLX.so',
        'libOpenGL.so',
        'this version of Mesa',
        'libGLESv2',
        'Failed to load libEGL',
        'failed to choose pdev',
        'DRI2: failed to',
        'DRI3: failed to',
      ],
      pattern:
        /MESA-LOADER: failed to open|libGL error: (?:failed to load driver|No matching fbConfigs|unable to load driver)|failed to create dri(?:[23]|sw)? screen|DRI[23]: failed to (?:load driver|create screen)|not supported by this version of Mesa|lib(?:gbm|EGL|GL|GLX|OpenGL|GLESv2)\.so[.\d]*: cannot open shared|(?:Failed to|Could not) load (?:GLES library: |EGL library: )?\S{0,200}lib(?:GLESv2|EGL\.so)|ZINK: failed to choose pdev/,
      result: problem('installation', "OpenGL's driver or one of its libraries did not load", { rank: 'unnamed-file' }),
      advice:
        "Install Mesa's libraries and drivers (libgl1, libopengl0, libegl1, libgbm1 and libgl1-mesa-dri), or the vendor's driver. " +
        `In a snap, Flatpak or AppImage, its own Mesa or libstdc++ may be too old for the GPU. ${passGpuIn}`,
      source: 'FrodeSolheim/fs-uae#306',
      matches: [
        'libGL error: failed to load driver: swrast',
        'glx: failed to create drisw screen',
        'libEGL warning: DRI2: failed to create screen',
        'libgbm.so.1: cannot open shared object file',
      ],
      ignores: ['libGL: using driver iris'],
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
      keywords: ['CS has been', 'amdgpu_cs_ctx_create', 'rejected pushbuf', 'submit batchbuffer'],
      pattern:
        /(?:amdgpu|radv\/amdgpu|radeon): The CS has been (?:rejected|cancelled)|amdgpu_cs_ctx_create2? failed|nouveau: kernel rejected pushbuf|Failed to submit batchbuffer/,
      result: problem('internal', "The kernel's GPU driver refused the work, mostly after a reset", { fatal: true }),
      advice:
        'Restart the program, and update Mesa and the kernel. On Linux, `dmesg` has the reason. With nouveau, install ' +
        "NVIDIA's own driver.",
      source: "Mesa's messages",
      matches: ['amdgpu: The CS has been rejected (-125).', 'nouveau: kernel rejected pushbuf: No such device'],
      ignores: ['The CS has been rejected by the reviewer'],
    },
    {
      id: 'mesa/out-of-memory',
      keywords: ['Failed to allocate a buffer', 'Not enough memory for command'],
      pattern: /\b(?:amdgpu|radeon): (?:Failed to allocate a buffer:|Not enough memory for command submission)/,
      facts: [/size +: (?<requested>\d+) bytes/],
      result: problem('out-of-memory', "Mesa's AMD driver could not allocate GPU memory"),
      advice: 'Use a smaller model or input, and close other programs that hold GPU memory.',
      source: 'Mesa 22.3',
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
      source: 'Mesa 22.3',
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
      id: 'opengl/no-egl',
      keywords: [
        'eglInitialize',
        'Display::initialize error',
        'EGL display',
        'glxQueryVersion',
        'eglCreateContext failed',
        'InitializeGLOneOff',
        'GLXBad',
        'GLX: Failed to',
        'glXCreate',
        'eglGetDisplay',
        'eglChooseConfig',
        'InitializeGLNoExtensionsOneOff',
      ],
      pattern:
        /eglInitialize(?:\(\)| \w+)? failed|ANGLE Display::initialize error|Initialization of all (?:\(\d+\) )?EGL display types failed|glxQueryVersion failed|obtain a valid EGL display|egl(?:CreateContext|GetDisplay|ChooseConfig)(?:\(\))? failed|failed request: +GLXBad|GLX: Failed to (?:create context|find a suitable)|glXCreate\w{0,30}Context\w{0,12}(?:\(\))? failed|InitializeGL(?:NoExtensions)?OneOff\w* failed/,
      result: problem('no-device', 'OpenGL could not start', { rank: 'consequence' }),
      advice:
        `${updateDriver} In Chromium or Electron, try another back end (--use-angle=gl, vulkan or swiftshader), or ` +
        "--disable-gpu where no WebGL is needed. On Linux, a server needs Mesa's libraries and a display, such as " +
        `that of xvfb-run. ${passGpuIn}`,
      source: 'mrclksr/linux-browser-installer#46',
      matches: [
        'eglInitialize OpenGLES failed with error EGL_NOT_INITIALIZED',
        'Initialization of all (0) EGL display types failed',
        'glxQueryVersion failed',
      ],
      ignores: ['eglInitialize succeeded'],
    },
    {
      id: 'webgl/no-context',
      keywords: [
        'WebGL',
        'getExtension',
        'getShaderPrecisionFormat',
        'getUniformLocation',
        "'ARRAY_BUFFER'",
        ...['createShader', 'createProgram', 'createTexture', 'clearColor', 'drawingBufferWidth'],
        ...['FUNC_ADD', 'VERTEX_SHADER', 'TEXTURE_2D'],
        'gl returned null',
        'A requested mode of',
        'a suitable renderer',
      ],
      pattern:
        /(?:Error creating|(?:Failed|Unable) to (?:create|acquire|initiali[sz]e|get)|Could not (?:create|get)) (?:an? )?WebGL(?!Texture|Buffer|Program|Framebuffer)|WebGL2? (?:context could not be created|creation failed|is not (?:supported|available))|(?:of null \(reading|read property(?= '\w+' of null)) '(?:getExtension|getShaderPrecisionFormat|getUniformLocation|ARRAY_BUFFER|createShader|createProgram|createTexture|clearColor|drawingBufferWidth|FUNC_ADD|VERTEX_SHADER|TEXTURE_2D)'|\bgl returned null|Could not get context for WebGL|AllowWebgl2:false|A requested mode of "\w+" and is not supported|webgl_create_context\(\) returned error|Unable to auto-detect a suitable renderer/i,
      result: problem('no-device', 'No WebGL context could be created', { rank: 'report' }),
      advice: webglNeeds,
      source: 'uber-web/ocular#436',
      matches: ['THREE.WebGLRenderer: Error creating WebGL context.', 'Error: WebGL is not supported on this device'],
      ignores: ['Created a WebGL context', "Cannot read property 'getExtension' of undefined"],
    },
    {
      id: 'webgl/context-lost',
      keywords: [
        'CONTEXT_LOST_WEBGL',
        'active WebGL contexts',
        'WebGLRenderer: Context Lost',
        'WebGL context lost',
        'WebGL context was lost',
      ],
      pattern:
        /CONTEXT_LOST_WEBGL|Too many active WebGL contexts|WebGLRenderer: Context Lost|WebGL context (?:was )?lost/i,
      result: problem('internal', 'A WebGL context was lost', { fatal: true }),
      advice:
        'Share one context, and release those that are done with (WEBGL_lose_context), because a page may have about ' +
        'sixteen. Free textures and tensors, and give the GPU less work at a time. Then create the context again.',
      source: 'openwong2kim/wmux#198',
      matches: ['WARNING: Too many active WebGL contexts. Oldest context will be lost.'],
      ignores: ['2 active WebGL contexts'],
    },
    {
      id: 'webgl/no-resource',
      keywords: ['Unable to create WebGL'],
      pattern: /Unable to create WebGL(?:Texture|Buffer|Program|Framebuffer)/,
      result: problem('internal', 'WebGL could not create an object, mostly because its context was lost', {
        rank: 'report',
      }),
      advice: 'Dispose of the tensors and textures that are done with, use a smaller input, and reload the page.',
      source: 'ml5js/ml5-website-v01#106',
      matches: ['Error: Unable to create WebGLTexture.'],
      ignores: ['Unable to create WebGL context'],
    },
    {
      id: 'webgl/texture-too-large',
      keywords: ['for your GPU', 'greater than WebGL maximum'],
      pattern: /larger than maximum size of \d+ for your GPU|greater than WebGL maximum/,
      result: problem('unsupported', "The data is larger than the GPU's largest texture"),
      advice: 'Split the input, or scale it down.',
      source: 'gpujs/gpu.js#552',
      matches: ['Error: Argument height of 32768 larger than maximum size of 16384 for your GPU'],
      ignores: ['Choosing settings for your GPU'],
    },
    {
      id: 'opengl/out-of-memory',
      keywords: ['GL_OUT_OF_MEMORY'],
      pattern: /\bGL_OUT_OF_MEMORY\b(?<!(?:case|==) \w+)/,
      result: problem('out-of-memory', 'OpenGL ran out of memory'),
      advice: 'Use smaller textures or split the work, and delete the textures that are no longer needed.',
      source: 'gpujs/gpu.js#374',
      matches: ['GL_OUT_OF_MEMORY : glReadPixels:'],
      ignores: ['case GL_OUT_OF_MEMORY:'],
    },
    {
      id: 'webgl/shader',
      keywords: [
        'fragment shader',
        'vertex shader',
        'WebGLProgram: Shader Error',
        'WebGLShader: Shader could',
        'not initialize shader',
        'no valid shader program',
      ],
      pattern:
        /(?:Error compiling|Failed to compile) (?:fragment|vertex) shader|(?:Vertex|Fragment) shader failed to compile|Failed to link vertex and fragment shaders|WebGLProgram: shader error|WebGLShader: Shader couldn't compile|Could not initialize shader|no valid shader program in use/i,
      result: problem('compilation', 'A WebGL shader did not compile or link'),
      advice:
        "Read the compiler's message that follows. In gpu.js, check the kernel's arguments and that it uses only the " +
        'supported part of JavaScript. In an Electron app, delete the GPUCache folder in its data. Otherwise update the library and the driver, or use another back end.',
      source: 'gpujs/gpu.js#682',
      matches: ["Error: Error compiling fragment shader: ERROR: 0:501: 'user_aSize' : undeclared identifier"],
      ignores: ['Compiled fragment shader'],
    },
    {
      id: 'headless-gl/no-prebuilt-addon',
      keywords: [
        'No prebuilt binaries found',
        'gyp ERR!',
        'prebuild-install',
        'webgl.node',
        'angle/src',
        'LoadLibrary failed',
      ],
      pattern:
        /No prebuilt binaries found \(target|gyp ERR! |ERR! command .{0,40}prebuild-install|error command .{0,40}prebuild-install|webgl\.node: (?:undefined symbol|invalid ELF)|angle\/src\/\S{1,200} error: |exit status [1-9]\d* while in angle\/src|LoadLibrary failed/,
      context: /node_modules[\\/]gl(?![\w.-])|No package 'xi' found|\.\.\/angle\/src\/|angle\/src\/angle\.gyp/,
      result: problem('installation', "headless-gl's addon does not fit this system, and must be compiled", {
        rank: 'report',
      }),
      advice:
        'Use a release of gl that supports your Node (an override, if gpu.js pins an old one), or an older Node. To ' +
        'compile it (`npm rebuild gl --build-from-source`), install a C++ compiler and Python under the name ' +
        '`python`. On Linux, it also needs pkg-config, ' +
        'libxi-dev, libglu1-mesa-dev and libglew-dev.',
      source: 'stackgl/headless-gl#268',
      matches: [
        'npm ERR! path /app/node_modules/gl\nnpm ERR! prebuild-install warn install No prebuilt binaries found (target=20.10.0)',
      ],
      ignores: ['npm ERR! path /app/node_modules/sqlite3\nnpm ERR! gyp ERR! build error'],
    },
    {
      id: 'opengl/too-old',
      keywords: ['Missing GL version', 'error: GLSL', 'OpenGL version'],
      pattern:
        /Missing GL version|error: GLSL [\d.]{1,5}(?: ES)? is not supported|OpenGL version (?:[\d.]{1,5} )?(?:is )?too old/i,
      result: problem('unsupported', "The driver's OpenGL is older than the program needs", { rank: 'report' }),
      advice: `${updateDriver} A remote desktop or a virtual machine often has an old OpenGL. On Linux, LIBGL_ALWAYS_SOFTWARE=1 gives a recent one on the CPU.`,
      source: 'Mesa and GLEW',
      matches: ['Error: Missing GL version', '0:1(10): error: GLSL 3.30 is not supported.'],
      ignores: ['OpenGL version 4.6 is required for this effect'],
    },
    {
      id: 'opengl/call-failed',
      keywords: ['GL_INVALID_', 'WebGL: INVALID_', 'eglSwapBuffers failed', 'eglMakeCurrent failed'],
      pattern:
        /(?:\bGL_|WebGL: )INVALID_(?:OPERATION|VALUE|ENUM|FRAMEBUFFER_OPERATION) ?:(?<!case \w+ ?:)|egl(?:SwapBuffers|MakeCurrent) failed/,
      result: problem('invalid-usage', 'The driver refused an OpenGL call', { rank: 'report' }),
      advice:
        'Fix the first such call if it is yours. Otherwise update the library or Electron that made it. ' +
        `${updateDriver}`,
      source: 'electron/electron#45642',
      matches: ['[.RendererMainThread-0x2db4] GL_INVALID_OPERATION: Framebuffer is incomplete.'],
      ignores: ['case GL_INVALID_VALUE:'],
    },
  ],
};
