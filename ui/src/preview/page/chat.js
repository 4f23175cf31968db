// Draws the chat, and stands in for production's StreamChatBot. Rust inlines this file, followed by frame.js in the
// preview or by demo.js in an exported demo. Snippets run in the same page, so nothing here is global.

/** @typedef {import('../../api/types').Bubble} Bubble */
/** @typedef {import('../protocol').FrameEvent} FrameEvent */

/** @param {string} html */
export const parsed = (html) => Object.assign(document.createElement('template'), { innerHTML: html });

/**
 * Gives `shown` the content of `wanted`, keeping the nodes that both begin with. So a reply that is streaming is not laid
 * out again from its start, and what the reader has selected in it stays selected.
 * @param {Node} shown
 * @param {Node} wanted
 */
function grow(shown, wanted) {
  let [old, next] = [shown.firstChild, wanted.firstChild];
  for (; old && next; [old, next] = [old.nextSibling, next.nextSibling]) {
    if (old.isEqualNode(next)) continue;
    if (old instanceof Text && next instanceof Text && next.data.startsWith(old.data))
      old.appendData(next.data.slice(old.length));
    else if (old.cloneNode().isEqualNode(next.cloneNode())) grow(old, next);
    else break;
  }
  if (old) onwards(old, shown).deleteContents();
  if (next) shown.appendChild(onwards(next, wanted).extractContents());
}

/**
 * @param {Node} first
 * @param {Node} parent
 */
function onwards(first, parent) {
  const range = new Range();
  range.selectNodeContents(parent);
  range.setStartBefore(first);
  return range;
}

/**
 * @param {HTMLElement} chat
 * @param {(event: FrameEvent) => void} report
 */
export function mountChat(chat, report) {
  /** @type {{ bubble: Bubble, element: HTMLElement }[]} */
  const shown = [];
  /** Only a real click or key press in a snippet may send, and only once. */
  let mayAct = false;
  /** @type {{ bubble: number, handler: number } | null} */
  let running = null;
  const later = setTimeout.bind(window);

  /** @param {unknown} error */
  const fail = (error) => report({ kind: 'error', message: String(error), source: running });
  addEventListener('error', (event) => fail(event.message));
  addEventListener('unhandledrejection', (event) => fail(event.reason));

  /** @param {Event} event */
  function markImage({ target, type }) {
    if (target instanceof HTMLImageElement) target.classList.toggle('studio-unloaded', type === 'error');
  }
  for (const type of ['error', 'load']) chat.addEventListener(type, markImage, true);

  /** @param {Event} event */
  function guard(event) {
    const target = event.target instanceof Element ? event.target : null;
    if (!target || !chat.contains(target)) return;
    const inSnippet = target.closest('.ui-html') !== null;
    const link = event.type === 'click' ? target.closest('a[href], area[href]') : null;
    const href = link?.getAttribute('href') ?? '#';
    if (link && !(inSnippet && /^\s*javascript:/i.test(href))) {
      event.preventDefault();
      if (event.isTrusted && !href.startsWith('#')) report({ kind: 'call', name: 'link', args: [href] });
    }
    // The model's text must not reach a handler that a snippet has put on the page.
    if (!inSnippet) return event.stopImmediatePropagation();
    if (!event.isTrusted) return;
    mayAct = true;
    later(() => (mayAct = false), 1000);
    const pressed = event instanceof KeyboardEvent && (event.key === 'Enter' || event.key === ' ');
    if (pressed && target instanceof HTMLElement && target.dataset.studioButton) {
      event.preventDefault();
      target.click();
    }
  }
  for (const type of ['click', 'auxclick', 'dblclick', 'keydown', 'change']) addEventListener(type, guard, true);

  /** @param {unknown} card */
  function sendExample(card) {
    if (!(card instanceof Element)) throw new TypeError('sendExample needs an element, as in sendExample(this)');
    const fromChat = card.isConnected && !card.closest('.ui-html');
    if (!mayAct || fromChat) return report({ kind: 'refused', source: running });
    mayAct = false;
    report({ kind: 'send', text: (card.textContent ?? '').trim() });
  }

  /** @param {string} name */
  const intercepted =
    (name) =>
    (/** @type {unknown[]} */ ...args) =>
      report({
        kind: 'call',
        name,
        args: args.map((arg) => (arg instanceof Element ? `<${arg.localName}>` : String(arg))),
      });
  const bot = new Proxy({}, { get: (_, name) => (name === 'sendExample' ? sendExample : intercepted(String(name))) });
  Object.assign(window, { StreamChatBot: bot, open: intercepted('link'), alert: intercepted('alert') });

  /**
   * Lets an error be traced to its handler, and a card be reached by keyboard.
   * @param {HTMLElement} snippet
   * @param {number} bubble
   */
  function watchHandlers(snippet, bubble) {
    for (const element of snippet.querySelectorAll('[data-studio-handler]')) {
      const source = { bubble, handler: Number(element.getAttribute('data-studio-handler')) };
      for (const name of element.getAttributeNames().filter((name) => name.startsWith('on'))) {
        running = source;
        // Reading a handler compiles it, which reports a syntax error now instead of at the first click.
        const handler = Reflect.get(element, name);
        running = null;
        if (typeof handler !== 'function') continue;
        Reflect.set(element, name, (/** @type {Event} */ event) => {
          running = source;
          try {
            return handler.call(element, event);
          } catch (error) {
            fail(error);
          } finally {
            running = null;
          }
        });
      }
      if (element.hasAttribute('onclick') && !element.matches('button, input, a[href], [tabindex]')) {
        element.setAttribute('tabindex', '0');
        element.setAttribute('role', 'button');
        element.setAttribute('data-studio-button', 'yes');
      }
    }
  }

  const page = document.documentElement;
  let height = innerHeight;
  const isAtEnd = () => page.scrollHeight - page.scrollTop - height < 80;
  // A question under the frame must not cover the end of the chat.
  addEventListener('resize', () => {
    if (shown.length > 1 && isAtEnd()) page.scrollTop = page.scrollHeight;
    height = innerHeight;
  });

  /**
   * @param {Bubble[]} bubbles
   * @param {'zh' | 'en'} lang
   */
  function show(bubbles, lang) {
    const atEnd = isAtEnd();
    const asked = bubbles.slice(shown.length).some((bubble) => bubble.kind === 'user');
    for (const { element } of shown.splice(bubbles.length)) element.remove();
    bubbles.forEach((bubble, index) => {
      const old = shown[index];
      const element = old?.element ?? chat.appendChild(document.createElement('div'));
      const isSnippet = bubble.kind === 'welcome' || bubble.kind === 'complete';
      element.className = isSnippet ? `message ui-html ui-${bubble.kind}` : `message ${bubble.kind}`;
      if (bubble.label) element.dataset.label = bubble.label[lang];
      else delete element.dataset.label;
      if (old?.bubble.html !== bubble.html) {
        if (old?.bubble.streaming && !isSnippet) grow(element, parsed(bubble.html).content);
        else element.innerHTML = bubble.html;
        if (isSnippet) watchHandlers(element, index);
      }
      shown[index] = { bubble, element };
    });
    if (asked || (atEnd && bubbles.length > 1)) page.scrollTop = page.scrollHeight;
  }

  return show;
}
