<!-- Bubbles as the preview draws them. Rust made their HTML out of text; an author's snippet never comes here. -->
<script lang="ts">
  import type { Bubble } from '../../api/types';
  import { appearance, say } from '../../app';
  import { replySheets } from './replySheets';

  /** `bare` leaves out a bubble's frame and label, for a cell. */
  const { bubbles, bare = false }: { bubbles: Bubble[]; bare?: boolean } = $props();

  function elementOf({ kind, html, label }: Bubble) {
    const element = Object.assign(document.createElement('div'), { className: `message ${kind}`, innerHTML: html });
    if (label && (!bare || !html)) element.dataset.label = say(label);
    return element;
  }

  function draw(host: HTMLElement) {
    const shadow = host.shadowRoot ?? host.attachShadow({ mode: 'open' });
    const root = document.createElement('div');
    root.className = ['root chat', appearance.dark && 'dark', bare && 'bare'].filter(Boolean).join(' ');
    root.append(...bubbles.filter(({ kind }) => kind !== 'welcome' && kind !== 'complete').map(elementOf));
    // A link must not lead the window away.
    for (const link of root.querySelectorAll('a')) link.removeAttribute('href');
    shadow.adoptedStyleSheets = replySheets;
    shadow.replaceChildren(root);
  }
</script>

<div class="fence"><div data-testid="reply" {@attach draw}></div></div>

<style>
  /* Whatever the workspace's stylesheet says, it paints nothing outside. */
  .fence {
    contain: content;
    min-width: 0;
  }
</style>
