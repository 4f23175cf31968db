import assert from 'node:assert/strict';
import { type App, windowTest } from './harness/index.ts';

const id = (name: string) => `[data-testid=${name}]`;
const idle = (app: App) => app.find(`${id('run-state')}[data-state=idle]`);

const CUSTOMERS = `<modes><mode name="shop">
  <step name="sell"><prompts><prompt name="cust" sqlRef="cust"/></prompts></step>
  <sqls><sql name="cust">SELECT NAME FROM dbo.CUSTOMER WHERE USER_ID = @user_id</sql></sqls>
</mode></modes>`;
const SETTINGS = '# Ours.\nprofile = "reference"\n\n[params]\nuser_id = 7\n\n[[replies]]\ntext = "Noted."\n';
const files = { 'modes.xml': CUSTOMERS, 'studio.toml': SETTINGS };

async function beginChat(app: App) {
  await app.action('chat.new');
  await app.showPane('event');
  await app.type(id('message'), 'hello\n');
}

async function pasteRows(app: App, name: string, scope?: string) {
  await app.click(`[data-question=query] ${id('supply')}`);
  await app.type(id('answer-text'), name);
  if (scope) await (await app.find(id('kept-scope'))).selectByVisibleText(scope);
  await app.click(`dialog ${id('keep')}`);
  await sentRows(app, name);
}

async function sentRows(app: App, name: string) {
  await app.waitForText(`${id('details')}[data-event=turn]`, 'Noted.');
  await idle(app);
  await app.waitForText(`${id('prompt-view')} [data-origin=rows]`, name);
}

async function openSettingsFile(app: App) {
  await app.showPane('files');
  await app.clickText('studio.toml', '[data-pane=files]');
  await app.editor.waitForText('# Ours.');
}

windowTest('kept rows never answer another value or an edited query unasked', { files }, async (app) => {
  await beginChat(app);
  await pasteRows(app, 'Seven');

  app.write('studio.toml', app.read('studio.toml').replace('user_id = 7', 'user_id = 8'));
  await app.restart();
  await beginChat(app);
  await app.waitForText(id('question'), 'kept for @user_id = "7", and now that is "8"');
  await app.waitForText(id('reuse'), 'Use it for any value');
  await pasteRows(app, 'Eight');
  assert.match(app.read('studio.toml'), /Seven.*Eight/s);

  await app.editor.placeAfter('SELECT');
  await app.editor.type(' TOP 30');
  await beginChat(app);
  await app.waitForText(id('question'), 'the query has been edited');
  await app.click(id('reuse'));
  await sentRows(app, 'Eight');
});

windowTest('a keep and a form go into the unsaved studio.toml, and are undone there', { files }, async (app) => {
  await openSettingsFile(app);
  await app.editor.placeAfter('# Ours.');
  await app.editor.type(' Unsaved.');
  await beginChat(app);
  await pasteRows(app, 'Anyone', 'Any values, in any turn');
  await openSettingsFile(app);
  await app.editor.waitForText('scope = "any-value"');

  await app.action('settings.environments');
  await app.type(id('environment-name'), 'test');
  await app.click(id('settings-save'));
  await app.find(id('settings-remove'));
  await app.waitForText(id('toast'), 'not saved yet');
  await app.press('Escape');
  await app.waitForText(id('environment-picker'), /^test$/);
  await app.editor.waitForText('[environments.test]');
  assert.equal(app.read('studio.toml'), SETTINGS);

  await app.editor.placeAfter('Unsaved.');
  await app.press('Mod-z', 'Mod-s');
  await app.until(() => app.read('studio.toml') !== SETTINGS, 'the file to be saved');
  assert.match(app.read('studio.toml'), /^# Ours. Unsaved.\n.*Anyone/s);
  assert.doesNotMatch(app.read('studio.toml'), /environments/);

  await app.action('settings.undo');
  await app.action('settings.undo');
  await app.until(async () => !(await app.editor.text()).includes('Anyone'), 'the keep to be undone');
  assert.equal(app.read('studio.toml'), SETTINGS.replace('Ours.', 'Ours. Unsaved.'));
});
