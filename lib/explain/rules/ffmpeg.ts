import { problem, type ToolRecords } from './rule';
import { otherVersion } from './shared';

const NVENC = 'FFmpeg/FFmpeg libavcodec/nvenc.c';

const cause = { rank: 'cause' } as const;
const video =
  'In a container, start it with `--gpus all` and NVIDIA_DRIVER_CAPABILITIES=all (or the capabilities compute and ' +
  'video). On Linux, the host needs the packages libnvidia-encode and libnvidia-decode (libnvcuvid1 on Debian).';
const renderNode =
  "On Linux, check with `vainfo` that the GPU's VA-API driver works: intel-media-va-driver-non-free for Intel, " +
  "mesa-va-drivers for AMD. In a container, pass /dev/dri in, and add the host's render group with --group-add.";

export const ffmpeg: ToolRecords = {
  title: 'ffmpeg: NVENC, VA-API, Quick Sync, AMF and VideoToolbox',
  recognisedBy: /ffmpeg|AVHWDeviceContext|_(?:nvenc|cuvid)\b|libnvcuvid|libnvidia-encode/i,
  advice: {
    'missing-library': video,
    CUDA_ERROR_NO_DEVICE: video,
    'out-of-memory':
      'Run fewer transcodes at once, lower -threads and -extra_hw_frames, and close other programs that hold GPU ' +
      'memory.',
  },
  workaround: `To get going, turn hardware acceleration off and use a software codec such as libx264. ${otherVersion}`,
  rules: [
    {
      id: 'nvenc/driver-too-old',
      keywords: ['required nvenc API version', 'required Nvidia driver for nvenc'],
      pattern:
        /required nvenc API version\. Required: (?<required>\d+\.\d+) Found: (?<found>\d+\.\d+)|minimum required Nvidia driver for nvenc is/,
      unless: /Cannot load (?:libnvidia-encode|nvEncodeAPI)/,
      result: problem('installation', 'The NVIDIA driver is too old for this ffmpeg', cause),
      advice:
        'This ffmpeg needs NVENC API {required}, and the driver has {found}. Update the NVIDIA driver (API 12.2 came ' +
        'with 550, and 13.0 with 570), or use an older ffmpeg build.',
      source: 'GyanD/codexffmpeg#181',
      matches: ['Driver does not support the required nvenc API version. Required: 13.0 Found: 12.1'],
      ignores: ['Cannot load libnvidia-encode.so.1\nThe minimum required Nvidia driver for nvenc is 418.30 or newer'],
    },
    {
      id: 'nvenc/too-many-sessions',
      keywords: ['OpenEncodeSessionEx failed'],
      pattern: /OpenEncodeSessionEx failed: (?:out of memory|incompatible client key)/,
      result: problem('unsupported', 'NVENC has no free encoding session', cause),
      advice:
        'Run fewer encodes at once, counting other programs. A GeForce card allows 3 before driver 530, 5 up to 546, ' +
        'and 8 from 550, so a driver update helps. A full GPU fails in the same way.',
      source: 'keylase/nvidia-patch#987',
      matches: ['[h264_nvenc @ 0x55d0] OpenEncodeSessionEx failed: out of memory (10): (no details)'],
      ignores: ['OpenEncodeSessionEx failed: unsupported device (2)'],
    },
    {
      id: 'nvenc/unsupported-format',
      keywords: ['nvenc', 'Frame Dimension', 'bit encode not supported'],
      pattern:
        /_nvenc @ [^\]]{1,24}\] (?:.{0,60}(?:not supported|exceeds? \d)|InitializeEncoder failed)|doesn't support required NVENC features|Frame Dimension (?:less|greater) than|10 bit encode not supported/,
      result: problem('unsupported', "This GPU's encoder does not support the format or an option", cause),
      advice:
        'Convert to 8-bit 4:2:0 (-pix_fmt yuv420p, or scale_cuda=format=yuv420p for frames on the GPU), or use ' +
        'hevc_nvenc for 10 bits. H.264 takes sizes from 145 to 4096, and AV1 needs an RTX 40 or later. Turn off an ' +
        'option that the message names, such as B frames (-bf 0) or temporal AQ.',
      source: NVENC,
      matches: [
        '[h264_nvenc @ 0x55d0] 10 bit encode not supported',
        "Provided device doesn't support required NVENC features",
      ],
      ignores: ['[h264_nvenc @ 0x55d0] supports NVENC'],
    },
    {
      id: 'nvenc/no-device',
      keywords: ['capable devices found', 'OpenEncodeSessionEx failed'],
      pattern: /No (?:NVENC )?capable devices found|OpenEncodeSessionEx failed/,
      result: problem('no-device', 'NVENC found no GPU that can encode this', { rank: 'report' }),
      advice:
        'Look at the line above for a format that is not supported, such as 10 bits in H.264. Check that the GPU has ' +
        `an encoder for this codec, which the MX, GT 1030, A100 and H100 lack. ${video}`,
      source: NVENC,
      matches: ['[h264_nvenc @ 0x55d0] No capable devices found'],
      ignores: ['2 CUDA capable devices found'],
    },
    {
      id: 'nvdec/too-many-surfaces',
      keywords: ['decode surfaces might cause'],
      pattern: /decode surfaces might cause nvdec to fail/,
      result: problem('invalid-usage', 'The NVIDIA decoder was asked for more than 32 surfaces', {
        explains: ['CUDA_ERROR_INVALID_VALUE'],
      }),
      advice: 'Put `-threads 1` before the input, and lower -extra_hw_frames.',
      source: 'vapoursynth/bestsource#16',
      matches: ['Using more than 32 (46) decode surfaces might cause nvdec to fail.'],
      ignores: ['Using 20 decode surfaces'],
    },
    {
      id: 'nvenc/call-failed',
      keywords: ['nvEnc', 'NV_ENC_ERR_'],
      pattern:
        /\bnvEnc[A-Z]\w{3,40}(?:\(.{0,200}\))? (?:returned error [1-9]|failed)|\bNV_ENC_ERR_(?<=(?:[Ee]rror|[Ff]ailed)\b.{0,130})(?!NEED_MORE)[A-Z]/,
      result: problem('unknown', 'NVENC refused a call', { rank: 'report', vague: true }),
      advice:
        "Update the NVIDIA driver. Its status 8 or 12 is a setting that this GPU's encoder lacks, such as the size, " +
        'codec or preset. 10 is a lack of memory or too many sessions, and 15 a driver that is too old.',
      source: 'webadderallorg/Recordly#793',
      matches: ['m_nvenc.nvEncInitializeEncoder(m_hEncoder, &m_initializeParams) returned error 8'],
      ignores: ['case NV_ENC_ERR_INVALID_PARAM:'],
    },
    {
      id: 'vaapi/no-device',
      keywords: [
        'No VA display found',
        'VAAPI connection',
        'DRM render node',
        'vaDriverInit',
        'drv_video.so init failed',
        'vaInitialize failed',
        'vaGetDriverName',
        'intel_memman_init',
      ],
      pattern:
        /No VA display found|Failed to initiali[sz]e VAAPI connection|(?:Cannot|Failed to) open DRM render node|has no function __vaDriverInit|drv_video\.so init failed|vaInitialize failed|vaGetDriverName\w*\(\) failed|intel_memman_init: Assertion/,
      // Chromium tries VA-API at each start, and goes on without it.
      unless: /Electron|Chromium|libGL error|\.cc[(:]\d/i,
      result: problem('no-device', 'VA-API could not open the GPU or its driver', { rank: 'failed-start' }),
      advice:
        `${renderNode} An Intel GPU from before 2015 needs LIBVA_DRIVER_NAME=i965, and a new one a recent kernel and ` +
        'driver.',
      source: 'pulsejet/memories#984',
      matches: ['[AVHWDeviceContext @ 0x5585] No VA display found for device /dev/dri/renderD128.'],
      ignores: ['libva info: Found init function __vaDriverInit_1_17'],
    },
    {
      id: 'vaapi/unsupported-format',
      keywords: [
        'No usable encoding',
        'any RC mode',
        'No VAAPI support for',
        'by the QSV runtime',
        'is unsupported',
        'invalid video parameters',
        'Hardware does not support encoding',
        'acceleration does not support codec',
      ],
      pattern:
        /No usable encoding (?:entrypoint|profile)|does not support any RC mode|No VAAPI support for|ratecontrol mode is unsupported|_qsv @ [^\]]{1,24}\] (?:(?:Current [a-z ]{4,20}|Low power mode) is unsupported|Error initializing the encoder: invalid video parameters)|not supported by the QSV runtime|Hardware does not support encoding at size|acceleration does not support codec/,
      result: problem(
        'unsupported',
        'The GPU or its driver does not support this codec, profile or rate control',
        cause,
      ),
      advice:
        'Choose a codec and profile that the GPU has in 8 bits (format=nv12), and try constant ' +
        "quality (-rc_mode CQP). On Linux, `vainfo` lists them, Intel's low-power encoders need i915.enable_guc=2, " +
        'and some ' +
        `distributions leave H.264 and HEVC out of their drivers.`,
      source: 'pulsejet/memories#1408',
      matches: [
        '[h264_vaapi @ 0x55e5] No usable encoding entrypoint found for profile VAProfileH264High (7).',
        '[h264_qsv @ 00000208ae6acc40] Current pixel format is unsupported',
      ],
      ignores: ['[h264_vaapi @ 0x5569] Driver does not support AVBR RC mode.'],
    },
    {
      id: 'qsv/no-session',
      keywords: ['MFX session'],
      pattern: /Error (?:creating|initializing) an? (?:internal )?MFX session/,
      result: problem('no-device', 'Quick Sync found no Intel GPU or no runtime for it', { rank: 'failed-start' }),
      advice:
        'Check that the Intel GPU is enabled and has its driver. On Linux, install libmfx-gen1.2 from the 11th ' +
        `generation on, or libmfx1 before it, or use VA-API. ${renderNode}`,
      source: 'photoprism/photoprism#5174',
      matches: ['[h264_qsv @ 0x55e9] Error initializing an internal MFX session: unsupported (-3)'],
      ignores: ['Initialized an internal MFX session using hardware accelerated implementation'],
    },
    {
      id: 'ffmpeg/device-failed',
      keywords: [
        'Failed to sync surface',
        'device failed (-17',
        'Failed to end picture',
        'vt decoder cb',
        'accelerator failed to decode',
        'EncodePicture failed',
        'Failed locking bitstream',
        'Error encoding frame',
      ],
      pattern:
        /Failed to sync surface|device failed \(-17\)|Failed to end picture (?:encode|decode) issue|vt decoder cb: output image buffer is null|hardware accelerator failed to decode|EncodePicture failed!|Failed locking bitstream buffer|_videotoolbox @ [^\]]{1,24}\] Error encoding frame/,
      result: problem('internal', 'The video engine failed in the middle of a stream'),
      advice:
        'Decode this input in software, and update the kernel and the media driver. If every stream fails, reboot.',
      source: 'jellyfin/jellyfin#3167',
      matches: ['[AVHWFramesContext @ 0x7fed] Failed to sync surface 0x14: 23 (internal decoding error).'],
      ignores: ['Failed to sync the file'],
    },
    {
      id: 'amf/unavailable',
      keywords: ['amfrt', 'AMF failed', 'AMFVideoEncoder', '_amf @'],
      pattern:
        /amfrt\d\d\S{0,8} failed to open|AMF failed to initiali[sz]e|CreateComponent ?\(AMFVideoEncoder\w+\) failed|_amf @ [^\]]{1,24}\] encoder->Init\(\) failed/,
      result: problem('no-device', "AMD's encoder is not there, or refused the settings"),
      advice:
        "Install AMD's own driver, and choose a codec and an 8-bit format that the GPU supports. On Linux, use " +
        'VA-API.',
      source: 'WyattBlue/auto-editor#231',
      matches: ['[h264_amf @ 0000022352842300] DLL amfrt64.dll failed to open'],
      ignores: ['[h264_amf @ 0000022352842300] AMF initialisation succeeded via D3D11.'],
    },
    {
      id: 'videotoolbox/unavailable',
      keywords: ['cannot create compression session'],
      pattern: /cannot create compression session/i,
      result: problem('unsupported', "The Mac's hardware encoder is busy, or does not support the settings"),
      advice: 'Pass `-allow_sw 1`, or use a smaller size. On Apple silicon, use an arm64 ffmpeg.',
      source: 'kkroening/ffmpeg-python#851',
      matches: ['[hevc_videotoolbox @ 0x7fa5] Error: cannot create compression session: -12908'],
      ignores: ['Created compression session'],
    },
    {
      id: 'ffmpeg/no-such-encoder',
      keywords: [
        'Unknown encoder',
        'Unknown decoder',
        'Unrecognized hwaccel',
        'nvenc is not',
        'vaapi is not',
        'qsv is not',
        'amf is not',
        'No such filter',
        'Unrecognized option',
      ],
      pattern:
        /(?:Unknown (?:en|de)coder|No such filter:) '\w+_(?:nvenc|cuvid|cuda|npp|vaapi|qsv|amf|videotoolbox|opencl|vulkan|rkmpp|nvmpi|omx|v4l2m2m|mmal|mf)\b|Unrecognized (?:hwaccel|option '(?:vaapi_device|qsv_device|hwaccel\w*|init_hw_device|cq|rc|gpu|spatial.aq)')|codec \w+_(?:nvenc|vaapi|qsv|amf) is not available/,
      result: problem('installation', 'This ffmpeg was built without that hardware support', cause),
      advice:
        'Use a build that has it (`ffmpeg -encoders` and `-hwaccels` list them), and point the app at it. Static ' +
        'builds from npm often lack it.',
      source: 'FFmpeg 5.1',
      matches: ["Unknown encoder 'h264_nvenc'", "Unknown encoder 'h264_nvenc"],
      ignores: ["Unknown encoder 'libfdk_aac'"],
    },
    {
      id: 'ffmpeg/cannot-decode',
      keywords: [
        'hwaccel initialisation returned',
        'support hardware accelerated',
        'suppport hardware accelerated',
        'Hardware is lacking required',
        'No support for codec',
        '_cuvid is not',
      ],
      pattern:
        /hwaccel initialisation returned error|supp?port hardware accelerated \w+ decoding|Hardware is lacking required capabilities|No support for codec \w+ profile|Codec \w+_cuvid is not supported/,
      result: problem('unsupported', 'The GPU could not decode this input', { rank: 'report' }),
      advice:
        'Decode in software (take -hwaccel out) and keep the hardware encoder. The GPU may lack this codec, profile ' +
        'or bit depth.',
      source: 'intel/vaapi-fits#475',
      matches: ["[av1 @ 0x1698680] Your platform doesn't support hardware accelerated AV1 decoding."],
      ignores: ['hwaccel initialisation returned 0'],
    },
    {
      id: 'ffmpeg/frame-format',
      keywords: ['Impossible to convert between the formats', 'Unsupported input format'],
      pattern:
        /Impossible to convert between the formats supported by the filter|_(?:npp|cuda)_\d+ @ [^\]]{1,24}\] Unsupported input format/,
      result: problem('invalid-usage', 'Frames on the GPU met a filter or an encoder that cannot take them', {
        rank: 'report',
      }),
      advice:
        'Use the GPU filters (scale_cuda, scale_vaapi or scale_qsv, with format=), or move the frames with ' +
        'hwdownload ' +
        'and hwupload, or take -hwaccel_output_format out. It also follows when the GPU could not decode the input.',
      source: 'HaveAGitGat/Tdarr#1146',
      matches: [
        "Impossible to convert between the formats supported by the filter 'Parsed_null_0' and the filter 'auto_scale_0'",
      ],
      ignores: ['Unsupported input format: txt'],
    },
    {
      id: 'ffmpeg/filter-format',
      keywords: ["Can't overlay", 'Unsupported', 'processing pipeline config', 'for hwframe', 'hardware frames'],
      alsoKeywords: ['cuda', 'npp', 'vaapi', 'qsv', 'opencl', 'vulkan', 'rkrga', 'hwdownload'],
      pattern:
        /(?:_(?:cuda|npp|vaapi|qsv|opencl|vulkan|rkrga)|hwdownload)(?:_\d+)? @ [^\]]{1,24}\] (?:Can't overlay|Unsupported (?:main|overlay|input|output)|Failed to create processing pipeline config|Invalid output format \w+ for hwframe|A hardware frames reference is required)/,
      result: problem('unsupported', 'A GPU filter or encoder cannot take frames in this format'),
      advice:
        'Convert the frames first, with format= in scale_cuda or scale_vaapi, or with `format=nv12,hwupload` for frames ' +
        'from the CPU. Otherwise run that filter in software, after `hwdownload,format=nv12` (p010le for 10 bits).',
      source: 'FFmpeg 5.1',
      matches: [
        "[overlay_cuda @ 0x7f8fa00240c0] Can't overlay yuva420p on nv12",
        '[hwdownload @ 0x55d0] Invalid output format yuv420p for hwframe download.',
      ],
      ignores: ['[Parsed_overlay_0 @ 0x55d0] Unsupported input format: cuda'],
    },
    {
      id: 'ffmpeg/no-surfaces',
      keywords: [
        'No decoder surfaces left',
        'surface pool size exceeded',
        'Failed to create surface',
        'Buffer failed: out of memory',
      ],
      pattern:
        /No decoder surfaces left|Static surface pool size exceeded|Failed to create surface: 2 \(|Create(?:Input|Bitstream)Buffer failed: out of memory/,
      result: problem('unsupported', 'The video engine has no free buffer for a frame'),
      advice: 'Put `-extra_hw_frames 8` before the input, and run fewer transcodes at once.',
      source: 'FFmpeg 5.1',
      matches: ['[h264 @ 0x55d0] No decoder surfaces left'],
      ignores: ['Failed to create surface for the window'],
    },
    {
      id: 'v4l2/no-device',
      keywords: ['Could not find a valid device', 'libOmxCore.so not found', 'libopenmaxil.so not found'],
      pattern:
        /_v4l2m2m @ [^\]]{1,24}\] Could not find a valid device|_omx @ [^\]]{1,24}\] \S{0,60}lib(?:OmxCore|openmaxil)\.so not found/,
      result: problem('no-device', "The board's hardware codec is not there", { rank: 'failed-start' }),
      advice:
        'Use h264_v4l2m2m on a Raspberry Pi 4 or older, because current systems have no OMX, and the Pi 5 has no ' +
        'hardware encoder. A container needs /dev/video10 to /dev/video12, and the user the group video.',
      source: 'FFmpeg 5.1',
      matches: [
        '[h264_v4l2m2m @ 0x5594a77fc700] Could not find a valid device',
        '[h264_omx @ 0x5644fdd63700] libOmxCore.so not found',
      ],
      ignores: ['[alsa @ 0x55d0] Could not find a valid device'],
    },
    {
      id: 'ffmpeg/no-such-device-type',
      keywords: ['Device creation failed: -12'],
      // ffmpeg reports a type that it was built without as a failed allocation.
      pattern: /Device creation failed: -12\b/,
      unless: /AVHWDeviceContext/,
      result: problem('installation', 'This ffmpeg was probably built without that kind of acceleration', cause),
      advice:
        'Choose one that `ffmpeg -hwaccels` lists. d3d11va and dxva2 are for Windows only, and videotoolbox is for macOS. The "Cannot allocate memory" that follows does not mean that memory is full.',
      source: 'FFmpeg 5.1',
      matches: ['Device creation failed: -12.'],
      ignores: [
        'Device creation failed: -1313558101.',
        '[AVHWDeviceContext @ 0x55d0] out of memory\nDevice creation failed: -12.',
      ],
    },
    {
      id: 'ffmpeg/no-such-device',
      keywords: ['Unable to find device', 'No matching devices found'],
      pattern: /AVHWDeviceContext @ [^\]]{1,24}\] (?:Unable to find device|No matching devices found)/,
      result: problem('no-device', 'No device has the index or name that ffmpeg was given', cause),
      advice:
        'Choose another device in -init_hw_device or -hwaccel_device. With `-v verbose`, ffmpeg lists those that it sees.',
      source: 'FFmpeg 5.1',
      matches: [
        '[AVHWDeviceContext @ 0x560a] Unable to find device with index 9!',
        '[AVHWDeviceContext @ 0x5621] No matching devices found.',
      ],
      ignores: ['[alsa @ 0x560a] Unable to find device with index 9!'],
    },
    {
      id: 'ffmpeg/device-not-given',
      keywords: ['hardware device reference'],
      pattern: /hardware device reference is required/,
      result: problem('invalid-usage', 'A filter needs a hardware device, and the command opens none'),
      advice:
        'Open one before the input, with `-init_hw_device vaapi=gpu -filter_hw_device gpu` (or cuda, qsv, opencl or vulkan in place of vaapi).',
      source: 'FFmpeg 5.1',
      matches: ['[hwupload @ 0x562d] A hardware device reference is required to upload frames to.'],
      ignores: ['A hardware frames reference is required'],
    },
    {
      id: 'ffmpeg/no-display',
      keywords: ['Cannot open the X11 display'],
      pattern: /AVHWDeviceContext @ [^\]]{1,24}\] Cannot open the X11 display/,
      result: problem('no-device', 'VDPAU needs an X display, and there is none', { rank: 'consequence' }),
      advice:
        'Use `-hwaccel cuda` for NVIDIA or `-hwaccel vaapi` for AMD and Intel, which need no display. With `-hwaccel auto` this is harmless.',
      source: 'FFmpeg 5.1',
      matches: ['[AVHWDeviceContext @ 0x5556] Cannot open the X11 display .'],
      ignores: ['[x11grab @ 0x5556] Cannot open display :0, error 1.'],
    },
    {
      id: 'ffmpeg/no-device',
      keywords: ['Device creation failed', 'No device available for', 'init_hw_device'],
      pattern:
        /Device creation failed: -\d+|No device available for (?:de|en)coder|Failed to set value '.{1,100}' for option 'init_hw_device'/,
      result: problem('no-device', 'ffmpeg could not open the hardware device', { rank: 'report' }),
      advice:
        'Check that the kind of acceleration fits the GPU, and that the kernel and driver are new enough for it. ' +
        `${renderNode} For NVIDIA, a container needs \`--gpus all\` and the video capability.`,
      source: 'immich-app/immich#14050',
      matches: ['ffmpeg exited with code 187: Device creation failed: -542398533.'],
      ignores: ['Device creation failed: name is taken'],
    },
    {
      id: 'ffmpeg/encoder-options',
      keywords: [
        'Error applying encoder options',
        'Unable to parse option value',
        'Error setting option',
        'Error while opening encoder',
        'Cannot get the preset configuration',
      ],
      pattern:
        /_(?:nvenc|qsv|vaapi|amf|videotoolbox)(?: @ [^\]]{1,24})?\] (?:Error applying encoder options|Unable to parse option value|Error setting option|Error while opening encoder|Cannot get the preset configuration)/,
      result: problem('invalid-usage', 'The hardware encoder refused its options', { rank: 'report' }),
      advice:
        "Use the options that `ffmpeg -h encoder=NAME` lists, because those of libx264 do not carry over. NVENC's " +
        'presets are p1 to p7, and it has -cq in place of -crf.',
      source: 'heygen-com/hyperframes#442',
      matches: ['[h264_nvenc @ 0x55d0] Error applying encoder options: Invalid argument'],
      ignores: ['[libx264 @ 0x55d0] Error applying encoder options: Invalid argument'],
    },
    {
      id: 'ffmpeg/software-fallback',
      keywords: ['Retrying with', 'No viable acceleration'],
      pattern:
        /Retrying with (?:\w+ )?acceleration disabled|Retrying with \w+-accelerated encoding and software decoding|No viable acceleration profiles/,
      result: problem('unknown', 'Hardware transcoding failed, and the server fell back to software', {
        rank: 'fallback',
      }),
      advice:
        "ffmpeg's own error above has the reason. The GPU may not support this video's codec. If every video fails, " +
        `it is not reaching the GPU. ${renderNode}`,
      source: 'immich-app/immich#14782',
      matches: ['ERROR [Microservices:MediaService] Retrying with QSV acceleration disabled'],
      ignores: ['Retrying with a longer timeout'],
    },
    {
      id: 'ffmpeg/hardware-failed',
      keywords: [
        'nvenc',
        'cuvid',
        'qsv',
        'vaapi',
        'amf',
        'videotoolbox',
        'rkmpp',
        'v4l2m2m',
        'h264_omx',
        'mmal',
        'AVHW',
      ],
      pattern:
        /\[(?:[\w#:/]+_(?:nvenc|cuvid|qsv|vaapi|amf|videotoolbox|rkmpp|v4l2m2m|(?<=h264_)omx|mmal)\w{0,4}|AVHW(?:Device|Frames)Context)(?: @ [^\]]{1,24})?\] .{0,120}(?:\b(?:[Ee]rr(?:or)?|[Ff]ailed|Could not|Cannot|Invalid|Unable to)\b|is unsupported|not supported)/,
      result: problem('unknown', "ffmpeg's hardware codec or device failed", { rank: 'exit', vague: true }),
      advice: `Check that the GPU supports this codec, size and bit depth, and update its driver and ffmpeg. ${renderNode}`,
      source: 'ClassicOldSong/Apollo#1231',
      matches: ['[hevc_qsv @ 0000019e68e37740] Error loading plugins'],
      ignores: ['[h264_vaapi @ 0x556959c23e40] RC mode: VBR.'],
    },
  ],
};
