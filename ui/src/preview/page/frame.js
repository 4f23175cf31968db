// The preview frame's side of its one channel to the window.
import { mountChat } from './chat.js';
import { paced } from './pace.js';

// The port is handed over before any snippet runs, and kept where none can reach it.
const { port1: port, port2 } = new MessageChannel();
/** @type {(event: import('../protocol').FrameEvent) => void} */
const report = port.postMessage.bind(port);
const eventData = Function.prototype.call.bind(
  /** @type {() => unknown} */ (Object.getOwnPropertyDescriptor(MessageEvent.prototype, 'data')?.get),
);

addEventListener(
  'keydown',
  (event) => {
    const { key, code, ctrlKey, metaKey, shiftKey, altKey } = event;
    const isShortcut = ctrlKey || metaKey || key === 'Escape' || /^F\d+$/.test(key);
    if (event.isTrusted && isShortcut) report({ kind: 'key', key: { key, code, ctrlKey, metaKey, shiftKey, altKey } });
  },
  true,
);

const show = mountChat(
  document.body.appendChild(Object.assign(document.createElement('main'), { className: 'chat' })),
  report,
);
const stylesheet = document.head.appendChild(document.createElement('style'));

/** @type {'zh' | 'en'} */
let lang = 'en';
const showSlowly = paced(
  (bubbles) => show(bubbles, lang),
  () => report({ kind: 'settled' }),
);

port.onmessage = (/** @type {MessageEvent} */ event) => {
  /** @type {import('../protocol').FrameUpdate} */
  const update = eventData(event);
  document.documentElement.className = [update.dark && 'dark', update.presenting && 'presenting']
    .filter(Boolean)
    .join(' ');
  if (stylesheet.textContent !== update.stylesheet) stylesheet.textContent = update.stylesheet;
  lang = update.lang;
  if (update.presenting) showSlowly(update.bubbles);
  else show(update.bubbles, lang);
};
parent.postMessage('ready', '*', [port2]);
