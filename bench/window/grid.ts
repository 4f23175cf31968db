// Scrolling the grid at 10 variants by 1,000 cases, beside the same frames of a page that stands still:
//   npx tsx bench/window/grid.ts target/release/mode-studio
import { resolve } from 'node:path';
import { App } from '../../tests/window/harness/app.ts';

const [COLUMNS, CASES, FRAMES] = [10, 1000, 300];
const TABLE = '[data-testid=test-results]';
const binary = resolve(process.argv[2] ?? 'target/release/mode-studio');

const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => line(index)).join('\n');
const reply = (column: number) =>
  `**Plan ${column}**\n\n${lines(12, (day) => `- Day ${day}: the lake, then the museum.`)}`;

const files = {
  'modes.xml':
    '<modes><mode name="m"><step name="s"><prompts><prompt name="p">Plan.</prompt></prompts></step></mode></modes>',
  'studio.toml': 'profile = "reference"',
  'scenarios/set.csv': `message,contains\n${lines(CASES, (index) => `Question ${index},Plan ${index % COLUMNS}`)}`,
  'ab/wide.toml': lines(COLUMNS, (column) => `[[columns]]\nreplies = [{ text = ${JSON.stringify(reply(column))} }]`),
};

const app = new App({ files, binary, size: [1366, 768] });

/** The median and the 95th percentile of the time between frames, while it scrolls so many pixels in each. */
async function frames(step: number) {
  const gaps = await app.browser.execute(
    async (css, step, count) => {
      const times: number[] = [];
      while (times.length <= count) {
        document.querySelector(css)?.scrollBy(0, step);
        times.push(await new Promise<number>(requestAnimationFrame));
      }
      return times.slice(1).map((time, index) => time - (times[index] ?? 0));
    },
    TABLE,
    step,
    FRAMES,
  );
  const sorted = gaps.toSorted((a, b) => a - b);
  return [0.5, 0.95].map((share) => `${sorted[Math.ceil(FRAMES * share) - 1]?.toFixed(0)} ms`).join(', ');
}

try {
  await app.start();
  await app.browser.setTimeout({ script: 120_000 });
  await app.press('Mod-3');
  await app.click('[data-node="ab/wide.toml"] [data-testid=run-node]');
  while ((await app.texts('[data-batch][data-busy=false]')).length === 0) await app.browser.pause(1000);
  await app.find(`${TABLE} [data-testid=reply]`);
  console.log('Frames: median, 95th percentile');
  console.log(`Standing still         ${await frames(0)}`);
  console.log(`Reading, 20 px a frame ${await frames(20)}`);
  console.log(`Flung, 300 px a frame  ${await frames(300)}`);
  const drawn = await app.texts(`${TABLE} [data-cell]`);
  console.log(`${drawn.length} of ${COLUMNS * CASES} cells are in the page`);
} finally {
  await app.dispose();
}
