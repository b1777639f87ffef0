/** How the system's loaders say, in other languages than English, that a file is absent. */
export const translations = {
  /** glibc, after the file and a colon. */
  cannotOpen: [
    'kann die shared-object-datei nicht',
    "ne peut ouvrir le fichier d'objet",
    'no se puede abrir el archivo',
    'no se puede abrir el fichero',
    'impossibile aprire il file',
    'não é possível abrir',
    'невозможно открыть разделяемый',
    '无法打开共享',
    '共有オブジェクトファイルを開けません',
  ],
  /** Windows' dialog, on either side of the file. */
  notFound: [
    'nicht gefunden',
    'introuvable',
    'no se encontr',
    'não foi encontrad',
    'не обнаружила',
    '找不到',
    '未找到',
    'が見つから',
  ],
  /** Windows' error 126. */
  moduleNotFound: [
    'modul wurde nicht gefunden',
    'module spécifié est introuvable',
    'encontrar el módulo especificado',
    'encontrar o módulo especificado',
    'trovare il modulo specificato',
    'найден указанный модуль',
    '找不到指定的模块',
    '找不到指定的模組',
    '指定されたモジュールが見つかりません',
    '지정된 모듈을 찾을 수 없습니다',
  ],
} as const;
