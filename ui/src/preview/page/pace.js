// Shows new replies at reading speed, however suddenly they arrived.

import { parsed } from './chat.js';

/** @typedef {import('../../api/types').Bubble} Bubble */

const TICK_MS = 33;
const CHARACTERS_PER_TICK = 3;
/** No reply takes longer than this many ticks. */
const LONGEST = 400;
const THINKING_TICKS = 15;

/**
 * The HTML up to so many characters of its text, and the length of all its text.
 * @param {string} html
 * @param {number} count
 */
function beginning(html, count) {
  const template = parsed(html);
  const { content } = template;
  const length = content.textContent.length;
  const texts = document.createTreeWalker(content, NodeFilter.SHOW_TEXT);
  for (let left = count, node = texts.nextNode(); node instanceof Text; left -= node.length, node = texts.nextNode()) {
    if (node.length < left) continue;
    const rest = new Range();
    rest.setStart(node, /[\ud800-\udbff]/.test(node.data.charAt(left - 1)) ? left + 1 : left);
    rest.setEnd(content, content.childNodes.length);
    rest.deleteContents();
    break;
  }
  return { html: template.innerHTML, length };
}

/**
 * @param {(bubbles: Bubble[]) => void} show
 * @param {() => void} settled
 */
export function paced(show, settled) {
  /** @type {Bubble[]} */
  let wanted = [];
  let isFirst = true;
  let [done, characters, timer] = [0, -THINKING_TICKS * CHARACTERS_PER_TICK, 0];
  /** @param {Bubble | undefined} bubble */
  const isPaced = (bubble) => bubble?.kind === 'assistant' || bubble?.kind === 'question';

  function tick() {
    while (done < wanted.length && !isPaced(wanted[done]) && wanted[done]?.kind !== 'waiting') done += 1;
    const bubble = wanted[done];
    if (!bubble || !isPaced(bubble)) {
      show(wanted);
      return bubble ? undefined : settled();
    }
    const { html, length } = beginning(bubble.html, Math.max(characters, 0));
    /** @type {Bubble} */
    const partial = characters > 0 ? { ...bubble, html } : { ...bubble, kind: 'waiting', html: '', label: null };
    show([...wanted.slice(0, done), partial]);
    if (characters < length) characters += Math.max(CHARACTERS_PER_TICK, Math.ceil(length / LONGEST));
    else if (bubble.streaming) return;
    else [done, characters] = [done + 1, -THINKING_TICKS * CHARACTERS_PER_TICK];
    timer = window.setTimeout(tick, TICK_MS);
  }

  /** @param {Bubble[]} bubbles */
  return (bubbles) => {
    const changed = wanted.findIndex((old, index) => index < done && old.html !== bubbles[index]?.html);
    if (changed >= 0) [done, characters] = [changed, 0];
    // What was there before the first update is history, and is shown at once.
    if (isFirst) done = bubbles.filter((bubble) => !bubble.streaming && bubble.kind !== 'waiting').length;
    [wanted, isFirst] = [bubbles, false];
    clearTimeout(timer);
    tick();
  };
}
