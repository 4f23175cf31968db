import assert from 'node:assert/strict';
import { SHOP } from './fixtures.ts';
import { type App, windowTest } from './harness/index.ts';

const id = (name: string) => `[data-testid=${name}]`;
const CHANGES = id('changes');
const EDITED = '[data-file-tab][data-edited=true]';
const DESK_FILES = [
  'desk.xml',
  'studio.toml',
  'stand-ins/replies.toml',
  'scenarios/change-of-subject.toml',
  'scenarios/routes.csv',
];

const waitForCount = (app: App, css: string, count: number) =>
  app.until(async () => (await app.texts(css)).length === count, `${count} of ${css}`);

async function saveAll(app: App) {
  await app.press('Mod-Shift-s');
  await app.waitForGone(EDITED);
}

windowTest(
  'after a rename the suite passes, and one undo restores every file',
  { example: 'travel-desk' },
  async (app) => {
    const before = DESK_FILES.map((file) => app.read(file));
    await app.editor.placeAfter('<tool name="searchF');
    await app.press('F2');
    await app.waitForText(CHANGES, '8 of 8 ticked, in 5 files');
    await app.type(`${CHANGES} input`, 'findFlights');
    await app.waitForText(`${CHANGES} ins`, 'findFlights');
    assert.deepEqual(await app.texts(EDITED), []);
    await app.press('Enter');
    await waitForCount(app, EDITED, 5);
    await saveAll(app);
    for (const [index, file] of DESK_FILES.entries()) {
      assert.equal(app.read(file), before[index]?.replaceAll('searchFlights', 'findFlights'));
    }

    await app.press('Mod-Shift-t');
    await waitForCount(app, `${id('test-results')} [data-result=passed]`, 5);

    await app.action('editor.focus');
    await app.click('[data-file-tab="scenarios/routes.csv"]');
    await app.press('Mod-w');
    await app.waitForGone('[data-file-tab="scenarios/routes.csv"]');
    await app.press('Mod-z');
    await waitForCount(app, EDITED, 5);
    await saveAll(app);
    assert.deepEqual(
      DESK_FILES.map((file) => app.read(file)),
      before,
    );
  },
);

windowTest('the toolbar follows a renamed mode, there and back', { example: 'travel-desk' }, async (app) => {
  await app.click(id('mode-picker'));
  await app.click('[role^=menuitem]', 'sights');
  await app.editor.placeAfter('<mode name="sig');
  await app.press('F2');
  await app.type(`${CHANGES} input`, '景点\n');
  await app.waitForText(id('mode-picker'), '景点');
  await app.press('Mod-z');
  await app.waitForText(id('mode-picker'), 'sights');
  await app.waitForGone(EDITED);
  await app.press('Mod-y');
  await app.waitForText(id('mode-picker'), '景点');
  await waitForCount(app, EDITED, 3);
});

const TOOL = '<tools><tool name="weather" description="天气" url="/weather"/></tools>';
const prompted = SHOP.replace('你是导购。', '请使用 weather 查询。{"topic": "weather"} https://a.example/weather ');

windowTest(
  'a word that may not be the name is listed unticked',
  { files: { 'modes.xml': prompted.replace('<sqls>', `${TOOL}<sqls>`) } },
  async (app) => {
    await app.editor.placeAfter('<tool name="wea');
    await app.press('F2');
    await app.type(`${CHANGES} input`, 'sky');
    await app.waitForText(CHANGES, '2 of 4 ticked');
    await app.click(`${CHANGES} [data-ticked=false]`, 'topic');
    await app.waitForText(CHANGES, '3 of 4 ticked');
    await app.click(`${CHANGES} footer .primary`);
    await app.editor.waitForText('请使用 sky 查询。{"topic": "sky"} https://a.example/weather ');
  },
);

windowTest(
  'a replacement in all files is one step, and asks before it is undone in only some',
  { files: { 'modes.xml': SHOP, 'a.sql': 'SELECT * FROM goods' } },
  async (app) => {
    await app.press('Mod-Shift-h');
    await app.type(`${CHANGES} [name=search]`, 'goods');
    await app.waitForText(CHANGES, '4 of 4 ticked, in 2 files');
    await app.type(`${CHANGES} [name=replace]`, 'wares\n');
    await app.editor.waitForText(SHOP.replaceAll('goods', 'wares'));

    await app.click('[data-file-tab="a.sql"]');
    await app.editor.placeAfter('FROM wares');
    await app.editor.type(';');
    await app.click('[data-file-tab="modes.xml"]');
    await app.editor.placeAfter('<modes>');
    await app.press('Mod-z');
    await app.waitForText('dialog[open]', 'a.sql');
    await app.click('[data-choice=others]');
    await app.editor.waitForText(SHOP);
    await app.find('[data-file-tab="a.sql"][data-edited=true]');
  },
);

const chat = (reply: string) =>
  `<modes><mode name="desk" description="d"><step name="${reply}"><prompts><prompt name="p" role="system">Hi</prompt></prompts></step></mode></modes>`;
const settings = `profile = "reference"
replies = [{ step = "old", text = "from the original" }, { step = "new", text = "from the copy" }, { step = "gone" }]`;

windowTest(
  'a copy and a dangling name are problems, and the copy in front is the one that runs',
  { files: { 'desk.xml': chat('old'), 'desk_bak.xml': chat('new'), 'studio.toml': settings } },
  async (app) => {
    await app.showPane('problems');
    await app.waitForText(id('problems'), 'desk_bak.xml also has a <mode> named desk');
    await app.waitForText(id('problems'), 'no <step> named gone');
    await app.click(`${id('files')} [data-node="desk_bak.xml"]`);
    await app.editor.waitForText('"new"');
    await app.showPane('timeline');
    await app.type(id('message'), 'hello\n');
    await app.find(`${id('timeline')} [data-kind=step][data-name=new]`);
  },
);
