// The player of an exported demo: recorded conversations, with no model and no network.
import { mountChat } from './chat.js';
import { paced } from './pace.js';

/** @type {import('../protocol').Demo} */
const demo = JSON.parse(document.getElementById('demo')?.textContent ?? '');
const chooser = /** @type {HTMLSelectElement} */ (document.querySelector('header select'));
const input = /** @type {HTMLInputElement} */ (document.querySelector('footer input'));
const status = /** @type {HTMLOutputElement} */ (document.querySelector('footer output'));
/** @type {(zh: string, en: string) => string} */
const t = (zh, en) => (demo.lang === 'zh' ? zh : en);

/** @type {import('../protocol').DemoTurn[]} */
let played = [];
const mode = () => demo.modes[chooser.selectedIndex];

const show = mountChat(/** @type {HTMLElement} */ (document.querySelector('main')), (event) => {
  if (event.kind === 'send') send(event.text);
  if (event.kind === 'call') status.value = t('演示中不会发出这个请求。', 'The demo does not make this request.');
});
const showSlowly = paced(
  (bubbles) => show(bubbles, demo.lang),
  () => (input.value ||= nextTurns(played)[0]?.message ?? ''),
);

/**
 * The recorded turns that can follow these.
 * @param {typeof played} turns
 */
function nextTurns(turns) {
  const goesOn = (/** @type {typeof played} */ chat) => turns.every((turn, at) => chat[at]?.message === turn.message);
  return (mode()?.chats ?? []).filter(goesOn).flatMap((chat) => chat[turns.length] ?? []);
}

/** @param {typeof played} turns */
function play(turns) {
  played = turns;
  [input.value, status.value] = ['', ''];
  showSlowly([...(mode()?.opening ?? []), ...turns.flatMap((turn) => turn.bubbles)]);
}

/** @param {string} message */
function send(message) {
  for (const before of [played, []]) {
    const turn = nextTurns(before).find((next) => next.message === message);
    if (turn) return play([...before, turn]);
  }
  status.value = t('这条消息没有录制的回复。', 'No reply was recorded for this message.');
}

chooser.append(...demo.modes.map(({ title }) => new Option(title)));
chooser.hidden = demo.modes.length < 2;
chooser.onchange = () => play([]);
document.querySelector('header button')?.addEventListener('click', () => play([]));
document.querySelector('footer form')?.addEventListener('submit', (event) => {
  event.preventDefault();
  send(input.value.trim());
});
play([]);
