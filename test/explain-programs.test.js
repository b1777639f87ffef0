// Real failures of the programs that Node apps start: ffmpeg, and Chromium, whose GPU process is Electron's too.
const { join } = require('node:path');
const { pathToFileURL } = require('node:url');
const { explain } = require('gpu-errors');
const { scratch } = require('./support/files');
const { firstIn } = require('./support/findings');
const { lavapipe, needs } = require('./support/machine');
const { NOWHERE, run, succeed } = require('./support/processes');

const noDisplay = { DISPLAY: undefined, WAYLAND_DISPLAY: undefined };

describe('ffmpeg', () => {
  /** Transcodes a short clip. IN among the options stands for it. */
  function transcode(options, env) {
    const clip = join(scratch(), 'clip.mp4');
    succeed('ffmpeg', ['-f', 'lavfi', '-i', 'testsrc=d=0.2', '-pix_fmt', 'yuv420p', clip]);
    const args = options.split(' ').flatMap((word) => (word === 'IN' ? ['-i', clip] : word));
    return run('ffmpeg', [...args, '-f', 'null', '-'], { env: { ...noDisplay, ...env } });
  }

  needs('ffmpeg', 'no GPU', 'no render node').each(
    [
      ['IN -c:v h264_nvenc', 'libcuda.so.1'],
      ['-c:v h264_cuvid IN', 'libnvcuvid.so.1'],
      ['IN -c:v h264_qsv', 'qsv/no-session'],
      ['IN -c:v h264_videotoolbox', 'ffmpeg/no-such-encoder'],
      ['IN -c:v h264_vaapi', 'ffmpeg/frame-format'],
      ['IN -vf hwupload', 'ffmpeg/device-not-given'],
      ['-vaapi_device /dev/dri/renderD128 IN', 'vaapi/no-device'],
      ['-hwaccel vaapi IN', 'ffmpeg/no-device'],
      ['-hwaccel vdpau IN', 'ffmpeg/no-display'],
      ['-hwaccel d3d11va IN', 'ffmpeg/no-such-device-type'],
      ['-init_hw_device opencl IN', 'CL_PLATFORM_NOT_FOUND_KHR', { OCL_ICD_VENDORS: NOWHERE }],
      ['-init_hw_device vulkan IN', 'VK_ERROR_INCOMPATIBLE_DRIVER', { VK_ICD_FILENAMES: NOWHERE }],
      ['-init_hw_device vulkan=gpu:9 IN', 'ffmpeg/no-such-device', { VK_ICD_FILENAMES: lavapipe }],
    ].map(([options, first, env]) => ({ options, first, env })),
  )('fails with $options', ({ options, first, env }) => {
    const { status, stderr } = transcode(options, env);
    expect([status > 0, firstIn(stderr)]).toEqual([true, first]);
  });

  needs('ffmpeg').each([
    ['IN -c:v libx264', false],
    ['IN -c:v libnothing', true],
    ['IN -vf scale=-7:-7:nothing=1', true],
  ])('gives no finding with %s, which uses no GPU', (options, fails) => {
    const { status, stderr } = transcode(options);
    expect([status > 0, firstIn(stderr)]).toEqual([fails, undefined]);
  });
});

describe('Chromium', () => {
  const drawing = `<canvas id="canvas"></canvas><script>
    canvas.addEventListener('webglcontextcreationerror', ({ statusMessage }) => console.error(statusMessage));
    const gl = canvas.getContext('webgl');
    gl?.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));
    console.log('drew', Boolean(gl));
  </script>`;

  function logOf(flags, env) {
    const folder = scratch({ 'page.html': drawing });
    const offline = ['--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND'];
    const args = ['--headless', '--no-sandbox', `--user-data-dir=${folder}`, '--enable-logging=stderr', ...offline];
    const page = pathToFileURL(join(folder, 'page.html')).href;
    return run('chromium', [...args, ...flags.split(' '), '--dump-dom', page], {
      cwd: folder,
      env: { ...noDisplay, ...env },
    }).stderr;
  }

  needs('chromium').each([
    ['--use-gl=desktop', 'chromium/gl-flag'],
    ['--enable-gpu --use-angle=gl', 'opengl/no-display'],
    ['--disable-gpu --disable-software-rasterizer', 'webgl/no-context'],
    ['--disable-3d-apis', 'chromium/webgl-off'],
    ['--no-zygote --gpu-launcher=false', 'chromium/gpu-process-crashed'],
  ])('fails with %s', (flags, first) => {
    expect(firstIn(logOf(flags))).toBe(first);
  });

  needs('chromium')('reports a missing Vulkan driver as a missing extension, and the hint is about the driver', () => {
    expect(explain(logOf('--enable-gpu --use-angle=vulkan', { VK_ICD_FILENAMES: NOWHERE }))[0]).toMatchObject({
      name: 'VK_ERROR_EXTENSION_NOT_PRESENT',
      hint: expect.stringMatching(/^Install or update the GPU vendor's driver/),
    });
  });

  needs('chromium')('gives no finding where WebGL works', () => {
    const log = logOf('--use-angle=swiftshader --enable-unsafe-swiftshader');
    expect([log, firstIn(log)]).toEqual([expect.stringContaining('drew true'), undefined]);
  });
});
