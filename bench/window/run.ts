// Start-up, idle memory and typing latency of the real window, each beside its peer in the same run:
//   npx tsx bench/window/run.ts target/release/mode-studio target/release/examples/bare-window
import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { App, type Options, REPOSITORY } from '../../tests/window/harness/app.ts';

const STARTS = 21;
const KEYSTROKES = 100;
const FILE_BYTES = 100_000;
const IN_PROMPT = '你是旅行社的接待员';
const [studio, bare] = process.argv.slice(2).map((path) => resolve(path));

const percentile = (samples: number[], share: number) =>
  samples.toSorted((a, b) => a - b)[Math.ceil(samples.length * share) - 1] ?? NaN;

async function inWindow<T>(options: Options, work: (app: App) => Promise<T>): Promise<T> {
  const app = new App(options);
  try {
    await app.start();
    return await work(app);
  } finally {
    await app.dispose();
  }
}

/** The studio paints nothing until its editor is there and has the focus. Its bars and panes follow. */
async function startAndIdle(app: App) {
  const firstPaint = () => {
    const [paint] = performance.getEntriesByName('first-contentful-paint');
    return paint && performance.timeOrigin + paint.startTime;
  };
  const start = (await app.until(() => app.browser.execute(firstPaint))) - app.launchedAt;
  await sleep(3000);
  const areasPainted = () =>
    performance.timeOrigin + (performance.getEntriesByName('areas-painted')[0]?.startTime ?? 0);
  const whole = Math.max(start, (await app.browser.execute(areasPainted)) - app.launchedAt);
  return { start, whole, memory: app.memory() / 1024 };
}

/** The travel example's mode, repeated under other names. */
function manyModes(): string {
  const travel = readFileSync(join(REPOSITORY, 'modes/travel/modes.xml'), 'utf8');
  const mode = travel.slice(travel.indexOf('  <mode '), travel.indexOf('</modes>'));
  const length = Math.ceil(FILE_BYTES / Buffer.byteLength(mode)) - 1;
  const copies = Array.from({ length }, (_, index) => mode.replace('"travel"', `"travel${index}"`));
  return travel.replace('</modes>', () => `${copies.join('')}</modes>`);
}

/** Types and deletes a letter, timing each key until the frame in which `css` has changed. */
async function typing(app: App, after: string, css: string): Promise<number> {
  await app.showPane('prompt');
  // As in real typing, the file stays unsaved: otherwise every key would also change its tab and the window's title.
  await app.editor.placeAfter('<?xml ');
  await app.press('Space');
  await app.editor.placeAfter(after);
  await sleep(1500);
  await app.browser.execute((css) => {
    // A squiggle shrinks with its text at once, which is not yet the answer.
    const shown = (element: Element) => element.matches('.cm-lintRange') || element.textContent;
    const read = () => [...document.querySelectorAll(css)].map(shown).join();
    const samples: number[] = [];
    Object.assign(window, { samples });
    const time = ({ timeStamp }: KeyboardEvent) => {
      const before = read();
      // A message posted from a frame callback arrives once that frame has been drawn.
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => samples.push(performance.now() - timeStamp);
      const look = () => (read() === before ? requestAnimationFrame(look) : port2.postMessage(null));
      requestAnimationFrame(look);
    };
    addEventListener('keydown', time, { capture: true });
  }, css);
  const samples = () => app.browser.execute(() => (window as unknown as { samples: number[] }).samples);
  for (let count = 1; count <= KEYSTROKES; count++) {
    await app.press(count % 2 ? '9' : 'Backspace');
    await sleep(120);
    await app.until(async () => (await samples()).length === count, `keystroke ${count} to show in ${css}`);
  }
  return percentile(await samples(), 0.95);
}

function report(work: string, unit: string, ours: number, peer: string, theirs: number, verdict: string) {
  console.log(`${work}: ${ours.toFixed(0)} ${unit}; ${peer} ${theirs.toFixed(0)} ${unit}; ${verdict}`);
}

const ours = [];
const theirs = [];
for (let round = 0; round < STARTS; round++) {
  ours.push(await inWindow({ binary: studio, example: 'travel' }, startAndIdle));
  theirs.push(await inWindow({ binary: bare }, startAndIdle));
}
for (const [key, work, unit] of [
  ['start', 'Start until the editor takes input, median', 'ms'],
  ['whole', 'Start until the bars, tabs and colours are drawn, median', 'ms'],
  ['memory', 'Idle memory (PSS), median', 'MB'],
] as const) {
  const [mine = NaN, peer = NaN] = [ours, theirs].map((runs) =>
    percentile(
      runs.map((run) => run[key]),
      0.5,
    ),
  );
  report(work, unit, mine, 'a bare window', peer, `${(mine / peer).toFixed(2)} times`);
}

// With its elements renamed it is the same XML to the editor, but no mode file, so nothing analyses it.
const files = { 'modes.xml': manyModes() };
const unanalysed = { files: { 'modes.xml': files['modes.xml'].replace(/(<\/?)mode/g, '$1note') }, open: 'modes.xml' };
const plain = await inWindow({ binary: studio, ...unanalysed }, (app) => typing(app, IN_PROMPT, '.cm-activeLine'));
for (const [work, after, css] of [
  ['the letter', IN_PROMPT, '.cm-activeLine'],
  ['its squiggle', 'sqlRef="cities', '.cm-lintRange-error'],
  ['the live prompt', IN_PROMPT, '[data-pane=prompt]'],
] as const) {
  const time = await inWindow({ binary: studio, example: 'travel', files }, (app) => typing(app, after, css));
  const frames = ((time - plain) / (1000 / 60)).toFixed(1);
  report(
    `Keystroke until ${work} is painted, 100 KB, p95`,
    'ms',
    time,
    'analysis off',
    plain,
    `${frames} frames later`,
  );
}
