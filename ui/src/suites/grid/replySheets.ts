// The preview's stylesheet and the workspace's own, for replies that are drawn in the window itself.
import { replyStylesheet } from '../../api/suites';
import { latest } from '../../app';
import chatCss from '../../preview/page/chat.css?raw';

const FITTED = `@layer studio {
  .root { padding: 0; gap: 6px; max-width: none; color: var(--chat-text); font-family: inherit; font-size: 13px; }
  .root.bare { font-size: 12px; line-height: 1.5; }
  .bare .message:not(.ui-html) { padding: 0; border: 0; border-radius: 0; background: none; box-shadow: none; }
  .bare :is(p, ul, ol, pre, table, h1, h2, h3, h4) { margin-block: 2px; }
}`;

/** A shadow tree has no `:root`. */
const scoped = (css: string) => css.replaceAll(':root', '.root');

const [standard, own] = [new CSSStyleSheet(), new CSSStyleSheet()];
standard.replaceSync(scoped(chatCss) + FITTED);
let ownText = '';

export const replySheets = [standard, own];

export const reloadReplySheets = latest(async () => {
  // With settings that cannot be read there is none, and the Problems pane says why.
  const text = await replyStylesheet().catch(() => '');
  if (text !== ownText) own.replaceSync(scoped((ownText = text)));
});
