{
  "target_defaults": {
    "cflags_cc!": [
      "-fno-exceptions",
      "-fno-rtti"
    ],
    "defines!": [
      "_HAS_EXCEPTIONS=0"
    ],
    "xcode_settings": {
      "GCC_ENABLE_CPP_EXCEPTIONS": "YES",
      "GCC_ENABLE_CPP_RTTI": "YES",
      "GCC_SYMBOLS_PRIVATE_EXTERN": "YES",
      "MACOSX_DEPLOYMENT_TARGET": "11.0"
    },
    "msvs_settings": {
      "VCCLCompilerTool": {
        "ExceptionHandling": 1,
        "RuntimeTypeInfo": "true",
        "AdditionalOptions": [
          "/utf-8"
        ]
      }
    }
  },
  "targets": [
    {
      "target_name": "gpu_errors",
      "sources": [
        "<!@(node scripts/native-targets.js addon sources)"
      ],
      "include_dirs": [
        "<!@(node scripts/native-targets.js addon includes)",
        "<!(node -p \"require('node-addon-api').include_dir\")"
      ],
      "defines": [
        "<!@(node scripts/native-targets.js addon defines)"
      ],
      "conditions": [
        [
          "OS=='linux'",
          {
            "libraries": [
              "-ldl"
            ],
            "ldflags": [
              "<!@(node scripts/native-targets.js addon linkFlags ..)"
            ]
          }
        ]
      ],
      "cflags_cc": [
        "<!@(node scripts/native-targets.js addon flags)"
      ]
    },
    {
      "target_name": "gpu_errors_mock",
      "type": "loadable_module",
      "win_delay_load_hook": "false",
      "sources": [
        "<!@(node scripts/native-targets.js mock sources)"
      ],
      "conditions": [
        [
          "OS=='linux'",
          {
            "ldflags": [
              "<!@(node scripts/native-targets.js mock linkFlags ..)"
            ]
          }
        ]
      ],
      "target_conditions": [
        [
          "OS=='win'",
          {
            "product_extension": "dll"
          },
          "OS=='mac'",
          {
            "product_extension": "dylib"
          },
          {
            "product_extension": "so"
          }
        ]
      ],
      "defines": [
        "<!@(node scripts/native-targets.js mock defines)"
      ],
      "cflags_cc": [
        "<!@(node scripts/native-targets.js mock flags)"
      ]
    }
  ],
  "conditions": [
    [
      "OS=='linux'",
      {
        "targets": [
          {
            "target_name": "gpu_errors_mock_audit",
            "type": "loadable_module",
            "sources": [
              "<!@(node scripts/native-targets.js audit sources)"
            ],
            "target_conditions": [
              [
                "OS=='linux'",
                {
                  "product_extension": "so"
                }
              ]
            ],
            "cflags_cc": [
              "<!@(node scripts/native-targets.js audit flags)"
            ],
            "ldflags": [
              "<!@(node scripts/native-targets.js audit linkFlags)"
            ],
            "libraries": [
              "-ldl"
            ]
          }
        ]
      }
    ]
  ]
}
