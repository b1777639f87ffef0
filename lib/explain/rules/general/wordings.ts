// The ways in which any program says that it has no use of a GPU or an API, as pieces of patterns with their keywords.
import { anyOf } from '../../patterns';

export interface Wordings {
  readonly sources: readonly string[];
  readonly keywords: readonly string[];
}

/** Each first word followed by each second word. */
export const pairs = (firsts: readonly string[], seconds: readonly string[]) =>
  firsts.flatMap((first) => seconds.map((second) => `${first} ${second}`));

/** Any of these names, with or without its spaces and hyphens. */
export const anyName = (names: readonly string[]) => anyOf(names.map((name) => name.replace(/[ -]/g, '[ -]?')));

const SPEAKS_OF = [
  // A condition, a warning of what may happen, or a question.
  /\b(?:if|whether|unless|when(?:ever)?|in case|may|might|would|should|avoid|prevents?|handles?|simulates?|why|how)\b[^:.;,!]{0,120}/,
  // A list of what the cause may be.
  /(?:\b(?:possible|common|likely) (?:causes|reasons)\b|常见原因|可能的?原因)[^\n]{0,200}/,
  // A test's title, a commit's subject or a comment.
  /(?:[✓✔√]|\b(?:it|test|describe)\(|\b(?:fix|feat|docs|chore)(?:\([\w-]{1,20}\))?: |^\s*(?:\/\/|\* |# ))[^\n]{0,300}/,
  // What a user typed into a model or a search.
  /\b(?:prompt|content|query|text|input|title|q)\\?"? ?[:=] ?\\?"(?:[^"\\]|\\[^"]){0,300}/,
];

/** A message in one of these wordings, unless it only speaks of a failure. */
export const report = (sources: readonly (string | RegExp)[], more = '') =>
  new RegExp(`${anyOf(sources)}(?<!${anyOf(SPEAKS_OF)})${more}`, 'i');

/** Programs list at these levels the APIs that they do without. */
export const NOT_A_NOTE = /(?<!\b(?:info|debug|trace|verbose)\b.{0,200})/.source;

const JOINING = [
  ...['on', 'in', 'for', 'at', 'with', 'by', 'and', 'but', 'so', 'or', 'to', 'from', 'via', 'as', 'inside', 'within'],
  ...['because', 'due', 'since', 'after', 'during', 'while', 'through', 'under', 'that', 'which', 'whose', 'please'],
  ...['using', 'falling', 'error', 'null', 'found', 'available', 'detected'],
];

/** A further noun is what is really meant, as in "failed to load GPU metrics". */
export const ENDS = `(?![\\w/-]|\\.\\w| (?!${anyOf(JOINING)}\\b)[a-z])`;

export const CANNOT = ['failed to', 'unable to', 'could not', "couldn't", 'cannot', "can't", 'can not'];
const USE = [
  ...['init', 'load', 'create', 'find', 'detect', 'get', 'enumerate', 'use', 'enable', 'access', 'start', 'locate'],
  ...['obtain', 'acquire', 'set up', 'select', 'open', 'request', 'activate'],
];
const USING = ['initializing', 'initialising', 'creating', 'loading', 'detecting', 'enabling', 'starting'];
const PRESENT = ['found', 'detected', 'available', 'present', 'installed', 'visible'];
const USABLE = [
  ...PRESENT,
  ...['supported', 'enabled', 'usable', 'accessible', 'working', 'recognized', 'loaded', 'initialized', 'compatible'],
];
const FITTING = [
  ...['compatible', 'supported', 'suitable', 'usable', 'valid', 'available', 'physical', 'discrete', 'dedicated'],
  ...['allocatable', 'capable', 'working', 'matching', 'eligible', 'real'],
];
const START = ['init', 'initialization', 'initialisation', 'detection', 'probe', 'setup', 'startup', 'creation'];

const BEFORE = [
  ...pairs(CANNOT, USE),
  ...pairs(['error', 'error while'], USING),
  ...pairs(['does not', "doesn't", 'do not'], ['support', 'have', 'appear to support', 'seem to support']),
  ...pairs(['has', 'have', 'found', 'detected', 'error:'], ['no']),
  ...['found 0', 'no support for', 'no access to', 'started without'],
];
const AFTER = [
  ...pairs(['not', "isn't", "wasn't"], USABLE),
  ...['unavailable', 'unsupported', 'is disabled', 'is missing', 'blocklisted', 'blacklisted', 'unusable'],
  ...pairs(START, ['failed', 'failure', 'error']),
  ...pairs(['failed to', 'did not', 'could not'], ['init', 'load', 'start']),
  ...pairs(['could not be', 'cannot be'], ['found', 'init', 'created', 'loaded', 'detected', 'enabled', 'used']),
  ...['count is zero', 'disabled due to', 'disabled after', 'disabled because'],
];
/** The reason follows. */
const UNMET = ['requested', 'required', 'selected', 'detected'].flatMap((word) => [`${word} but`, `${word}, but`]);
// Chinese, Japanese and Korean.
const EASTERN_BEFORE = ['未检测到', '没有检测到', '未找到', '找不到', '不支持', '无法使用', '无法初始化'];
const EASTERN_AFTER = [
  '不可用',
  '初始化失败',
  '加载失败',
  '不支持',
  '見つかりません',
  '利用できません',
  '使用できません',
  'できません',
  '찾을 수 없',
  '사용할 수 없',
];

const ADJECTIVES = `(?:${anyOf(['an?', 'the', 'any', 'your', 'shared', 'offscreen', 'headless', 'native', 'default', 'Linux', ...FITTING])} ){0,4}`;
const NOUNS =
  /(?:[ -](?:#?\d[\d.]{0,4}|ES|core|capable|compatible|enabled|physical|GPUs?|devices?|adapters?|drivers?|back ?end|support|context|execution|provider|EP|acceleration|runtime|instance|renderer|rendering|passthrough|mode|hardware|display|window|session|platforms?)){0,4}/
    .source;
const INITIALISE = '(?:iali[sz]ed?)?';

/** How a program says that something with one of these names is not there, or did not start. */
export function unavailable(names: readonly string[]): Wordings {
  const name = `["'\`]?${anyName(names)}s?["'\`]?${NOUNS}`;
  return {
    sources: [
      `\\bno (?:${anyOf(FITTING)} ){0,2}${name} (?:(?:was|were|is|are|could be|can be) )?${anyOf(PRESENT)}${ENDS}`,
      `\\b(?:no ${anyOf(FITTING)}|${anyOf(BEFORE)}${INITIALISE}) ${ADJECTIVES}${name}${ENDS}`,
      `(?<![\\w/.-]|\\w:|bare )${name}:? (?:(?:is|was|are|were) )?(?:${anyOf(AFTER)}${INITIALISE}(?:(?<=to|after|because)\\b|${ENDS})|${anyOf(UNMET)} .{0,60}\\b(?:no|not|unavailable|failed|missing)\\b)`,
      `${anyOf(EASTERN_BEFORE)}[^ -~]{0,4} ?${anyName(names)}`,
      `${anyName(names)} ?[^ -~]{0,14}${anyOf(EASTERN_AFTER)}`,
    ],
    keywords: [
      ...[...BEFORE, ...AFTER, ...UNMET, ...EASTERN_BEFORE, ...EASTERN_AFTER],
      ...pairs(['no'], [...names, ...FITTING]),
    ],
  };
}
