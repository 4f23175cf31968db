// The debugger in the real window, at full size and at a tenth of it:
//   npx tsx bench/debugger/run.ts target/release/mode-studio
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { App } from '../../tests/window/harness/app.ts';
import { connectModel, piece, serve } from '../../tests/window/servers.ts';

type Times = Record<string, number>;

const binary = resolve(process.argv[2] ?? '');
const ROUNDS = 5;
const ENDED = '[data-testid=run-state][data-state=idle]';
const REPLY = '[data-event=turn] [data-section=reply]';

const median = (samples: number[]) => samples.toSorted((a, b) => a - b)[samples.length >> 1] ?? NaN;

async function repeated(measure: () => Promise<number>, rounds = ROUNDS) {
  const samples = [];
  while (samples.length < rounds) samples.push(await measure());
  return median(samples);
}

/** A turn with this many tool calls, each of which is two events. */
function files(calls: number) {
  const choice = JSON.stringify(Array.from({ length: calls }, (_, n) => ({ tool: 'sky', args: { city: `c${n}` } })));
  return {
    'modes.xml': `<modes><mode name="m"><step name="s"><prompts>
<prompt name="rules" role="system">Be brief.</prompt>
${calls > 0 ? '<prompt name="pick" apisCheck="true">Pick tools.</prompt>' : ''}
</prompts></step>
<apis><api name="sky" url="@EWA.HOST_BASE/sky" parameters="city=@city"/></apis></mode></modes>`,
    'studio.toml': `profile = "reference"
replies = [{ kind = "tools", text = '${choice}' }, { text = "Done." }]
apis = [{ name = "sky", body = "sunny" }]`,
  };
}

async function inWindow(calls: number, work: (app: App) => Promise<Times>) {
  const app = new App({ binary, files: files(calls) });
  try {
    await app.start();
    await app.browser.setTimeout({ script: 600_000 });
    await app.showPane('event');
    return await work(app);
  } finally {
    await app.dispose();
  }
}

/** From the key or click that `act` ends with, until the frame in which everything in `wanted` is on the page. */
async function timed(app: App, wanted: string[], act: () => Promise<unknown>): Promise<number> {
  await sleep(300);
  await app.browser.execute((wanted) => {
    const clock = { start: NaN, time: 0, lastFrame: Infinity, lastSlowFrame: 0 };
    const start = ({ timeStamp }: Event) => (clock.start = timeStamp);
    for (const type of ['keydown', 'mousedown']) addEventListener(type, start, { capture: true });
    const look = () => {
      const now = performance.now();
      if (now - clock.lastFrame > 40) clock.lastSlowFrame = now;
      clock.lastFrame = now;
      const isThere = () => clock.start > 0 && wanted.every((css) => document.querySelector(css)?.checkVisibility());
      if (!clock.time && isThere()) clock.time = performance.now() - clock.start;
      if (Reflect.get(window, 'clock') === clock) requestAnimationFrame(look);
    };
    Object.assign(window, { clock });
    look();
  }, wanted);
  await act();
  return app.until(() => app.browser.execute(() => (window as unknown as { clock: { time: number } }).clock.time));
}

async function playTurn(app: App, ...alsoWanted: string[]) {
  await app.action('chat.new');
  for (const css of [REPLY, ...alsoWanted]) await app.waitForGone(css);
  await app.type('[data-testid=message]', 'go');
  return timed(app, [ENDED, REPLY, ...alsoWanted], () => app.press('Enter'));
}

/** The preview's frame cannot be looked into, but shares the page's thread: it is drawn when frames are quick again. */
async function playIntoPreview(app: App) {
  const shown = await playTurn(app);
  const drawn = await app.browser.execute(async () => {
    const { clock } = window as unknown as { clock: { start: number; lastSlowFrame: number } };
    await new Promise((done) => setTimeout(done, 1000));
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    return clock.lastSlowFrame - clock.start;
  });
  return Math.max(shown, drawn);
}

const scrollFrame = (app: App) =>
  app.browser.execute(async () => {
    const times = [];
    for (let frame = 0; frame < 60; frame++) {
      const start = performance.now();
      document.querySelector('[data-testid=timeline]')?.scrollBy(0, 88);
      await new Promise(requestAnimationFrame);
      times.push(performance.now() - start);
    }
    return times;
  });

const trace = (events: number) =>
  inWindow(events / 2, async (app) => {
    const play = await repeated(() => playTurn(app));
    await sleep(2000);
    const scroll = median(await scrollFrame(app));
    const fork = await repeated(async () => {
      // From the last event, so that all the rest is replayed.
      await app.click('[data-testid=timeline]');
      await app.press('End');
      await app.find('[data-testid=details][data-event=model]');
      await app.click('[data-testid=fork]');
      return timed(app, [ENDED, REPLY], () => app.clickText('Run again from here'));
    });

    // Paused at the last prompt, after every tool call; each step there is timed.
    await app.editor.clickGutter('name="rules"');
    const step = await repeated(async () => {
      await app.press('F5');
      await app.find('[data-kind=prompt][data-current]');
      const time = await timed(app, ['[data-kind=model][data-current]', '[data-event=model]'], () => app.press('F10'));
      await app.press('F5');
      await app.find(REPLY);
      return time;
    });
    return {
      'play the turn and show it': play,
      'a frame of scrolling': scroll,
      'fork it': fork,
      'one step at its end': step,
    };
  });

const history = (runs: number) =>
  inWindow(0, async (app) => {
    const chats = Array.from({ length: runs }, (_, n) => `${n + 1},user,message ${n}.\n${n + 1},assistant,Done.\n`);
    app.write('rows.csv', `AI_ID,AIM_ROLE,AIM_MSG\n${chats.join('')}`);
    await app.action('runs.import');
    await app.answerFileDialog(app.path('rows.csv'));
    await app.find(REPLY);
    const open = await repeated(async () => {
      await app.showPane('chat');
      await app.restart();
      await sleep(1500);
      return timed(app, ['[data-testid=run]'], () => app.click('[data-tab=runs]'));
    }, 3);
    await app.type('[data-testid=search-runs]', 'message 1');
    const search = await repeated(async () => {
      await app.press('Backspace');
      await app.type('[data-testid=search-runs]', '1');
      return timed(app, ['[data-testid=runs] [role=option]:only-child'], () => app.press('.')).finally(() =>
        app.press('Backspace'),
      );
    });
    return { 'open the list': open, 'search it': search };
  });

const stream = (bytes: number) =>
  inWindow(0, async (app) => {
    // 200 bytes.
    const paragraph =
      piece('<rq>A new day.</rq>\n') + piece('Nineteen bytes here\n').repeat(8) + piece('The day ends here.\n\n');
    await connectModel(
      app,
      await serve((_, response) => response.end(paragraph.repeat(bytes / 200) + piece('', 'stop'))),
    );
    const alone = await repeated(() => playTurn(app));
    await app.showPane('preview');
    const previewed = await repeated(() => playIntoPreview(app));
    await app.showPane('tags');
    const inspected = await repeated(() => playTurn(app, '[data-testid=tag-tree] [role=option]'));
    return { 'receive and show it': alone, 'beside the preview': previewed, 'beside the tag inspector': inspected };
  });

for (const [subject, size, measure] of [
  ['A trace of 5,000 events', 5000, trace],
  ['A history of 10,000 runs', 10_000, history],
  ['A streamed reply of 1 MB', 1_000_000, stream],
] as const) {
  const [small, large]: [Times, Times] = [await measure(size / 10), await measure(size)];
  for (const [work, time] of Object.entries(large)) {
    const tenth = small[work] ?? NaN;
    console.log(
      `${subject}, ${work}: ${time.toFixed(0)} ms; at a tenth ${tenth.toFixed(0)} ms; ${(time / tenth).toFixed(1)} times`,
    );
  }
}
