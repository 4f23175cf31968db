import assert from 'node:assert/strict';
import { SHOP } from './fixtures.ts';
import { windowTest } from './harness/index.ts';

const files = { 'modes.xml': SHOP };
const SQUIGGLE = '.cm-lintRange-error';
const SELECTED_COMPLETION = '.cm-tooltip-autocomplete:not(.cm-tooltip-autocomplete-disabled) [aria-selected]';

windowTest('a mistake is flagged exactly, fixed with one click and saved', { files }, async (app) => {
  await app.showPane('problems');
  await app.editor.placeAfter('sqlRef="good');
  await app.editor.type('z');
  await app.waitForText(SQUIGGLE, /^goodzs$/);
  assert.equal((await (await app.find(SQUIGGLE)).getCSSProperty('text-decoration-style')).value, 'wavy');
  await app.waitForText('[data-testid=problems] [data-severity=error]', 'modes.xml:7');
  assert.match(app.title(), /^• modes\.xml — workspace — Mode Studio$/);

  await app.action('view.language');
  await app.waitForText('[data-testid=problems] [data-severity=error]', '是不是想写 goods');
  await app.click('[data-severity=error] .fix');
  await app.waitForGone(SQUIGGLE);
  assert.equal(await app.editor.text(), SHOP);

  await app.editor.placeAfter('你是导购');
  await app.editor.type('小明');
  await app.press('Mod-s');
  await app.until(() => app.read('modes.xml') === SHOP.replace('你是导购', '你是导购小明'));
  await app.find('[data-file-tab="modes.xml"][data-edited=false]');
});

windowTest('completion, hover and colours know the format', { files }, async (app) => {
  await app.waitForText('.cm-at-builtin', '@EWA.DATE.YEAR');
  // Only a nested language gives these words elements of their own.
  await app.waitForText('.cm-line span', /^SELECT$/m);
  await app.waitForText('.cm-line span', /^class$/m);

  await app.editor.placeAfter('<prompt name="stock"');
  await app.editor.type(' showIn');
  await app.click(SELECTED_COMPLETION, 'showInChat');
  await app.editor.waitForText('<prompt name="stock" showInChat="');

  await app.editor.placeAfter('年。');
  await app.editor.type('@EWA.DATE.MO');
  await app.click(SELECTED_COMPLETION, 'EWA.DATE.MONTH');
  await app.editor.waitForText('年。@EWA.DATE.MONTH]]>');

  await app.editor.placeAfter('dataType="');
  await app.editor.type('c');
  await app.click(SELECTED_COMPLETION, 'csv');
  await app.editor.waitForText('dataType="csv"/>');

  await app.editor.hover('sqlRef="goo');
  await app.waitForText('[data-testid=hover]', 'SELECT name, price');
});

windowTest('definition, references, outline and rename', { files }, async (app) => {
  await app.editor.placeAfter('sqlRef="go');
  await app.press('F12');
  await app.waitForText('[data-testid=cursor]', /^11:/);

  await app.press('Shift-F12');
  await app.click('[data-testid=quick-pick] [role=option]', 'modes.xml:7');
  await app.waitForText('[data-testid=cursor]', /^7:/);

  await app.press('F2');
  await app.type('dialog input', 'stock_list\n');
  await app.editor.waitForText('<sql name="stock_list">');
  assert.equal(await app.editor.text(), SHOP.replaceAll('"goods"', '"stock_list"'));
  await app.waitForText('[data-testid=outline]', 'stock_list');

  await app.action('editor.undo');
  assert.equal(await app.editor.text(), SHOP);
  await app.clickText('answer', '[data-testid=outline]');
  await app.waitForText('[data-testid=cursor]', /^4:/);
});

windowTest(
  'search and replace, folding and formatting',
  { files: { ...files, 'a.sql': 'SELECT 1 AS Price' } },
  async (app) => {
    await app.press('Mod-h');
    await app.type('[name=search]', 'goods');
    await app.waitForText('[data-testid=search]', '1 / 3');
    await app.type('[name=replace]', '商品');
    await app.clickText('Replace all');
    assert.equal(await app.editor.text(), SHOP.replaceAll('goods', '商品'));
    await app.action('file.revert');
    await app.editor.waitForText(SHOP);

    await app.editor.placeAfter('</step>\n');
    await app.editor.type('   ');
    await app.press('Shift-Alt-f');
    await app.editor.waitForText('</step>\n    <sqls>');

    await app.action('editor.foldAll');
    await app.find('.cm-foldPlaceholder');

    await app.press('Mod-Shift-f');
    await app.type('[data-testid=quick-pick] input', 'price');
    await app.waitForText('[data-testid=quick-pick]', /a\.sql:1[^]*modes\.xml:11/);
    await app.press('Enter');
    await app.until(async () => (await app.editor.selectedText()) === 'Price');
  },
);

// GTK's own input method composes a character from Ctrl+Shift+U and its code: a real composition, with no IME to install.
const env = { GTK_IM_MODULE: 'gtk-im-context-simple' };

windowTest('nothing is redrawn, and no key is taken, while an input method composes', { files, env }, async (app) => {
  await app.showPane('problems');
  await app.editor.placeAfter('sqlRef="good');
  app.pressNatively('ctrl+shift+u', ...'4e2d');
  // The list beside the editor shows that analysis has answered; the text being composed is left alone.
  await app.waitForText('[data-testid=problems] [data-severity=error]', '4e2d');
  assert.deepEqual(await app.texts(SQUIGGLE), []);
  app.pressNatively('Return');
  await app.waitForText(SQUIGGLE, /^good中s$/);
  assert.equal(await app.editor.text(), SHOP.replace('sqlRef="goods', 'sqlRef="good中s'));

  await app.action('view.language');
  await app.press('F1');
  await app.find('[data-testid=quick-pick]');
  app.pressNatively('ctrl+shift+u', ...'4e3b', 'Return');
  await app.waitForText('[data-testid=quick-pick]', /^主题…/);
  app.pressNatively('Return');
  await app.waitForText('[data-testid=quick-pick]', '深色');
});

windowTest('undo takes back a replacement, and Find in all files keeps its query', { files }, async (app) => {
  await app.press('Mod-h');
  await app.type('[name=search]', 'goods');
  await app.type('[name=replace]', '商品\n');
  await app.editor.waitForText('商品');
  await app.press('Mod-z');
  await app.editor.waitForText(SHOP);
  await app.clickText('Replace all');
  await app.editor.waitForText('FROM 商品');
  await app.press('Mod-z');
  await app.editor.waitForText(SHOP);

  await app.press('Mod-Shift-f');
  await app.type('[data-testid=quick-pick] input', 'price\n');
  await app.until(async () => (await app.editor.selectedText()) === 'price');
  await app.press('Mod-Shift-f');
  await app.waitForText('[data-testid=quick-pick]', 'modes.xml:11');
  await app.press('Escape');
});

const page = { 'modes.xml': SHOP.replace('欢迎', '\n<p>欢迎</p>\n'), 'a.html': '<p>一</p>' };

windowTest('Ctrl+/ comments a line of HTML, in a mode file or its own', { files: page }, async (app) => {
  await app.waitForText('.cm-line span', /^class$/m);
  await app.editor.placeAfter('欢迎');
  await app.press('Mod-/');
  await app.editor.waitForText('\n<!-- <p>欢迎</p> -->\n');

  await app.click('[data-testid=files] [data-node="a.html"]');
  await app.editor.placeAfter('<p>一');
  await app.waitForText('.editor-host:not([inert]) .cm-line span', /^p$/m);
  await app.press('Mod-/');
  await app.editor.waitForText('<!-- <p>一</p> -->');
});

const ONLY_HINTS = SHOP.replace('name="stock"', 'name="stock" role="user"');

windowTest(
  'F8 passes over hints to an error, which is offered its fix and nothing else',
  { files: { 'modes.xml': ONLY_HINTS.replace('</sqls>', '</sqls》') } },
  async (app) => {
    await app.find('.cm-lintRange-info');
    await app.editor.placeAfter('<modes>');
    await app.press('F8', 'Mod-.');
    await app.find('[role^=menuitem]');
    assert.doesNotMatch(await app.text('[role^=menuitem]'), /Allow/);
    await app.press('Enter');
    await app.editor.waitForText(ONLY_HINTS);
  },
);
