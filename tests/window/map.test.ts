import assert from 'node:assert/strict';
import { windowTest } from './harness/index.ts';

const MODES = `<modes>
    <mode name="trip" description="Plans a trip">
        <step name="plan">
            <prompts>
                <prompt name="tools" role="user" apisCheck="true">Only JSON: weather(), hotels()</prompt>
            </prompts>
        </step>
        <apis>
            <api name="weather" description="天气 ☀️" url="@EWA.HOST_BASE/weather"/>
            <api name="hotels" description="Hotels" url="@EWA.HOST_BASE/hotels"/>
        </apis>
    </mode>
</modes>
`;

const STAND_INS = `profile = "reference"
replies = [{ kind = "tools", text = '[{"tool": "hotels"}]' }, { text = "A plan." }]
apis = [{ name = "hotels", body = "[]" }]
`;

const node = (name: string) => `[data-testid=map] [data-name=${name}]`;

windowTest(
  'the map leads to the source, follows edits, and lights the path of a run',
  { files: { 'modes.xml': MODES, 'studio.toml': STAND_INS } },
  async (app) => {
    await app.showPane('map');
    await app.click(node('hotels'));
    await app.waitForText('.cm-activeLine', '<api name="hotels"');

    await app.editor.select('<step name="plan"');
    await app.editor.type('<step name="plan" action="save"');
    await app.find(`${node('save')}[data-kind=undeclared]`);
    await app.editor.select(' action="save"');
    await app.press('Backspace');
    await app.waitForGone(node('save'));

    await app.showPane('timeline');
    await app.showPane('map');
    await app.type('[data-testid=message]', 'Oslo\n');
    await app.find('[data-testid=map] [data-kind=model][data-state=done]');
    await app.find(`${node('hotels')}[data-state=done]`);
    assert.equal(await app.browser.$(node('weather')).getAttribute('data-state'), null);
  },
);
