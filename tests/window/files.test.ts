import assert from 'node:assert/strict';
import { readdirSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { SHOP } from './fixtures.ts';
import { type App, windowTest } from './harness/index.ts';

const files = { 'modes.xml': SHOP };

/** As vim and git do it. */
function replaceOnDisk(app: App, text: string) {
  app.write('modes.xml.tmp', text);
  renameSync(app.path('modes.xml.tmp'), app.path('modes.xml'));
}

async function typeAfter(app: App, needle: string, text: string) {
  await app.editor.placeAfter(needle);
  await app.editor.type(text);
  await app.find('[data-edited=true]');
}

windowTest('a change on disk reloads a clean file, and is compared with an edited one', { files }, async (app) => {
  replaceOnDisk(app, SHOP.replace('欢迎', '欢迎光临'));
  await app.editor.waitForText('欢迎光临');
  await app.find('[data-edited=false]');

  await typeAfter(app, '你是导购', '小明');
  const theirs = SHOP.replace('欢迎', '再见');
  replaceOnDisk(app, theirs);
  await app.find('[data-testid=disk-changed]');
  await app.press('Mod-s');
  await app.waitForText('[data-testid=conflict-dialog]', /再见[^]*小明/);
  assert.equal(app.read('modes.xml'), theirs);

  await app.click('[data-choice=disk]');
  await app.editor.waitForText(theirs);
  await app.waitForGone('[data-testid=disk-changed]');
  await app.action('editor.undo');
  await app.editor.waitForText('小明');

  replaceOnDisk(app, SHOP);
  await app.find('[data-testid=disk-changed]');
  await app.press('Mod-s');
  await app.click('[data-choice=mine]');
  await app.until(() => app.read('modes.xml').includes('小明'));
});

windowTest('unsaved text is recovered after a kill, and quitting asks about it', { files }, async (app) => {
  await typeAfter(app, '你是导购', '，名叫小明');
  await app.until(() => app.storeHolds('名叫小明'), 'the draft');
  await app.restart(null);

  await app.find('[data-testid=recovered]');
  assert.equal(await app.editor.text(), SHOP.replace('你是导购', '你是导购，名叫小明'));
  assert.equal(app.read('modes.xml'), SHOP);

  await app.press('Mod-w');
  await app.clickText('Cancel');
  await app.editor.waitForText('名叫小明');

  await app.press('Mod-q');
  await app.find('[data-choice=save]');
  // The window may be gone before the driver has answered.
  await app.press('Enter').catch(() => undefined);
  await app.until(() => app.read('modes.xml').includes('名叫小明'));
});

// The description reads 为客人安排每天的行程.
const GBK = Buffer.concat([
  Buffer.from('<?xml version="1.0" encoding="GBK"?>\r\n<modes>\r\n<mode name="trip" description="'),
  Buffer.from('ceaabfcdc8cbb0b2c5c5c3bfccecb5c4d0d0b3cc', 'hex'),
  Buffer.from('"/>\r\n</modes>'),
]);

windowTest(
  'a character that GBK cannot hold stops the save with a choice',
  { files: { 'a.xml': GBK } },
  async (app) => {
    await app.waitForText('[data-testid=encoding]', 'GBK · CRLF');
    await typeAfter(app, '行程', '✈');
    await app.press('Mod-s');
    await app.click('[data-choice=show]');
    await app.until(async () => (await app.editor.selectedText()) === '✈');
    assert.deepEqual(readFileSync(app.path('a.xml')), GBK);

    await app.press('Mod-s');
    await app.click('[data-choice=utf8]');
    await app.until(() => app.read('a.xml').includes('为客人安排每天的行程✈"/>\r\n'));
    assert.match(app.read('a.xml'), /^<\?xml version="1.0" encoding="UTF-8"/);
    await app.waitForText('[data-testid=encoding]', 'UTF-8 · CRLF');
  },
);

windowTest('from the welcome page to a lone file, a folder and an example', { files, open: null }, async (app) => {
  await app.click('[data-action="workspace.openFile"]');
  await app.answerFileDialog(app.path('modes.xml'));
  await app.waitForText('[data-testid=mode-picker]', 'shop');

  await app.click('[data-testid=profile-picker]');
  await app.clickText('emp-script-ai');
  await app.until(() => app.read('studio.toml').includes('profile = "emp-script-ai"'));

  await app.restart('');
  await app.waitForText('[data-testid=profile-picker]', 'emp-script-ai');
  await app.press('Mod-n');
  await app.click('[data-testid=quick-pick] [role=option]');
  await app.type('dialog input', 'more/desk.xml\n');
  await app.editor.waitForText('name="desk"');
  await app.click('[data-testid=mode-picker]');
  await app.clickText('desk');

  await app.action('workspace.close');
  await app.find('[data-recent=workspace]');
  await app.click('[data-example=travel]');
  await app.waitForText('[data-testid=files]', 'modes.xml');
  assert.equal(await app.editor.text(), readFileSync(join(app.dataDir, 'examples/travel/modes.xml'), 'utf8'));
});

windowTest(
  'the layout, language, theme and tabs are remembered',
  { files: { ...files, 'notes.txt': 'hello' } },
  async (app) => {
    const sidebarWidth = async () => (await app.find('[data-dock=side]')).getSize('width');
    const handle = await app.find('[data-split=side]');
    await app.browser.action('pointer').move({ origin: handle }).down().move({ x: 300, y: 400 }).up().perform();
    assert.equal(await sidebarWidth(), 300);
    await app.click('[data-node="notes.txt"]');
    await app.editor.waitForText('hello');
    await app.press('Mod-Alt-b');
    await app.action('view.theme');
    await app.pick('dark');
    await app.action('view.language');
    await app.until(() => app.storeHolds('window.lang'), 'the last preference');

    await app.restart();
    assert.equal(await app.editor.text(), 'hello');
    assert.equal(await sidebarWidth(), 300);
    assert.deepEqual(await app.texts('[data-file-tab]'), ['modes.xml', 'notes.txt']);
    assert.deepEqual(await app.texts('[data-dock=right]'), []);
    await app.find('html[data-theme=dark][lang=zh-CN]');
  },
);

windowTest(
  'files can be opened, renamed and deleted from the keyboard',
  { files: { ...files, 'notes.txt': 'hello' } },
  async (app) => {
    await app.find('[data-node="notes.txt"]');
    await app.press('Ctrl-Shift-F6', 'ArrowDown', 'Enter');
    await app.editor.waitForText('hello');

    await app.action('file.rename');
    await app.type('dialog input', 'modes.xml\n');
    await app.waitForText('dialog [role=alert]', 'modes.xml already exists');
    await app.press('Mod-a');
    await app.type('dialog input', '笔记.txt\n');
    await app.find('[data-editor="笔记.txt"]');
    assert.equal(app.read('笔记.txt'), 'hello');

    await app.action('file.delete');
    await app.click('[data-choice=delete]');
    await app.waitForText('[data-testid=files]', /^modes\.xml\s*\d*$/);
    assert.deepEqual(readdirSync(app.root), ['modes.xml']);
    assert.equal(app.read('../share/Trash/files/笔记.txt'), 'hello');
  },
);

windowTest(
  'a folder is renamed with its open file, and is deleted only on a second yes where there is no trash',
  { files: { ...files, 'old/notes.txt': 'hello', '../share/Trash': 'a file where the folder should be' } },
  async (app) => {
    await app.click('[data-node="old/notes.txt"]');
    await app.editor.waitForText('hello');
    await app.press('ArrowLeft', 'Shift-Enter');
    await app.clickText('Rename…');
    await app.type('dialog input', 'older\n');
    await app.find('[data-editor="older/notes.txt"]');

    await app.press('Ctrl-Shift-F6', 'Home', 'Delete');
    await app.click('[data-choice=delete]');
    await app.waitForText('dialog[open]', 'older cannot be moved to the trash');
    assert.equal(app.read('older/notes.txt'), 'hello');
    await app.click('[data-choice=forGood]');
    await app.waitForGone('[data-file-tab="older/notes.txt"]');
    assert.deepEqual(readdirSync(app.root), ['modes.xml']);
  },
);

windowTest('F2 in the tree renames the file, which keeps its ending and its unsaved text', { files }, async (app) => {
  await app.editor.placeAfter('你是导购');
  await app.editor.type('小明');
  await app.click('[data-testid=files] [data-node="modes.xml"]');
  await app.press('F2');
  await app.waitForText('dialog', 'Rename modes.xml');
  await app.press('Escape');
  await app.find('[data-file-tab="modes.xml"][data-edited=true]');

  await app.press('F2');
  await app.type('dialog input', '订单\n');
  await app.find('[data-file-tab="订单.xml"][data-edited=true]');
  await app.editor.waitForText('你是导购小明');
  assert.equal(app.read('订单.xml'), SHOP);
});

windowTest(
  'F2 after a click on a folder renames the folder, not the file in front',
  { files: { ...files, 'docs/a.md': 'a' } },
  async (app) => {
    await app.editor.waitForText('导购');
    await app.click('[data-testid=files] [data-node=docs]');
    await app.waitForGone('[data-node="docs/a.md"]');
    await app.press('F2');
    await app.waitForText('dialog[open]', 'Rename docs');
  },
);

windowTest(
  'a new file is in the window’s language, and is the one in the live prompt',
  { files, lang: 'zh' },
  async (app) => {
    await app.press('Mod-n');
    await app.pick('chat');
    await app.type('dialog[open] input', '订单\n');
    await app.editor.waitForText('<mode name="订单" description="回答客户的问题"');
    await app.waitForText('[data-testid=prompt-view]', '你是客服助手');
    await app.click('[data-caveat=otherMode] button');
    await app.waitForText('[data-testid=mode-picker]', '订单');
  },
);
