import { problem, type ToolRecords } from './rule';
import { drawWithoutGpu, passGpuIn, updateDriver, webglNeeds } from './shared';

export const opengl: ToolRecords = {
  title: 'WebGL, headless-gl, gpu.js and ANGLE',
  workaround: drawWithoutGpu,
  rules: [
    {
      id: 'opengl/display-full',
      keywords: ['number of clients reached'],
      pattern: /Maximum number of clients reached/,
      context: /X display|ANGLE|\bEGL|\bGLX/,
      result: problem('no-device', 'The X server takes no more clients, so OpenGL cannot connect to it', {
        rank: 'cause',
      }),
      advice:
        'Close other programs, above all one that leaks connections, or log in again. `xrestop` lists the clients.',
      source: 'usebruno/bruno#487',
      matches: ['Maximum number of clients reached\nANGLE Display::initialize error 12289'],
      ignores: ['redis: Maximum number of clients reached'],
    },
    {
      id: 'opengl/no-display',
      keywords: [
        'missing on display',
        'X display',
        'failed to create drawable',
        'RGB GLX visual',
        'X11: The DISPLAY',
        'X11: Failed to open',
      ],
      pattern:
        /extension "GLX" missing on display|Could not open the default X display|Failed to open X display|failed to create drawable|couldn't find RGB GLX visual|X11: (?:The DISPLAY environment variable is missing|Failed to open display)/,
      result: problem('no-device', 'OpenGL has no X display that it can draw on', { rank: 'cause' }),
      advice:
        'Set DISPLAY to a running X server, or start one: `xvfb-run -s "-ac -screen 0 1280x1024x24" node app.js`. ' +
        "Xvfb needs Mesa's drivers (libgl1-mesa-dri). Headless Chromium can use --use-angle=vulkan or swiftshader.",
      source: 'stackgl/headless-gl#76',
      matches: [
        'Xlib:  extension "GLX" missing on display ":99".',
        'GLFW: Error: 65544 Description: X11: The DISPLAY environment variable is missing',
        'X11: Failed to open display :0',
      ],
      ignores: ['Xlib:  extension "RANDR" missing on display ":99".'],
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
      id: 'opengl/no-entry-points',
      keywords: ['EGL entry', 'GLX entry', 'dlopen native EGL'],
      pattern:
        /(?:Error loading|Could not load|Unable to load) (?:EGL|GLX) entry (?:point|function)|Could not dlopen native EGL/,
      result: problem('installation', 'The EGL or GLX library did not load, or lacks its functions'),
      advice:
        "Reinstall or rebuild the package, so that its libEGL and libGLESv2 (ANGLE) are there and fit this system. On Linux, ANGLE also needs the system's libegl1 and libgl1.",
      source: 'Chromium 156',
      matches: [
        'Error loading EGL entry points.',
        'Could not load GLX entry point glXCreateContext',
        'Could not dlopen native EGL: libEGL.so.1',
      ],
      ignores: ['Loaded EGL entry points.'],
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
      keywords: ['GL_OUT_OF_MEMORY', 'GL error 0x0', 'via Skia OOM'],
      pattern: /\bGL_OUT_OF_MEMORY\b(?<!(?:case|==) \w+)|GL error 0x0+505\b|context lost via Skia OOM/,
      result: problem('out-of-memory', 'OpenGL ran out of memory'),
      advice: 'Use smaller textures or split the work, and delete the textures that are no longer needed.',
      source: 'gpujs/gpu.js#374',
      matches: [
        'GL_OUT_OF_MEMORY : glReadPixels:',
        'Preexisting GL error 0x00000505 as of TextureGL.cpp',
        'SharedContextState context lost via Skia OOM.',
      ],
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
      id: 'opengl/no-program',
      keywords: ['unknown program', 'no program in use'],
      pattern: /\bgl[A-Z]\w+: (?:unknown program|no program in use)/,
      result: problem('compilation', 'OpenGL was told to use a shader program that was never made'),
      advice: `Look above for a shader that did not compile. In an Electron app, delete the GPUCache folder in its data. ${updateDriver}`,
      source: 'typora/typora-issues#2909',
      matches: ['GL ERROR :GL_INVALID_VALUE : glUseProgram: unknown program', 'glUniform4fv: no program in use'],
      ignores: ['launcher: unknown program'],
    },
    {
      id: 'opengl/call-failed',
      keywords: [
        'GL_INVALID_',
        'WebGL: INVALID_',
        'eglSwapBuffers failed',
        'eglMakeCurrent failed',
        'OpenGL error INVALID',
        'completeness check failed',
        'eglCreateWindowSurface failed',
      ],
      pattern:
        /(?:\bGL_|WebGL: )INVALID_(?:OPERATION|VALUE|ENUM|FRAMEBUFFER_OPERATION) ?:(?<!case \w+ ?:)|egl(?:SwapBuffers|MakeCurrent|CreateWindowSurface) failed|OpenGL error INVALID_|framebuffer completeness check failed/,
      result: problem('invalid-usage', 'The driver refused an OpenGL call', { rank: 'report' }),
      advice:
        'Fix the first such call if it is yours. Otherwise update the library or Electron that made it. ' +
        `${updateDriver} Chromium also logs these while it works, so where the picture is right, look elsewhere.`,
      source: 'electron/electron#45642',
      matches: [
        '[.RendererMainThread-0x2db4] GL_INVALID_OPERATION: Framebuffer is incomplete.',
        'after creating texture: OpenGL error INVALID_VALUE.',
        'Error: framebuffer completeness check failed (error=36054).',
        'eglCreateWindowSurface failed with error EGL_BAD_CONFIG',
      ],
      ignores: ['case GL_INVALID_VALUE:'],
    },
  ],
};
