<script lang="ts">
  import { Copy, EyeOff } from 'lucide';
  import { type Snippet, untrack } from 'svelte';
  import type { Loc, PieceView, RequestView } from '../api/types';
  import { copyText, say, t } from '../app';
  import { chat } from '../chat';
  import { editor } from '../editor';
  import { Banner, Button, Icon, Section } from '../kit';
  import { selection } from './following.svelte';
  import { editInstructions } from './instructions';
  import Pieces from './Pieces.svelte';
  import { scrollToLit } from './scrolling';
  import { originName } from './styles';

  const { request, live, children }: { request: RequestView; live: boolean; children?: Snippet } = $props();
  let hovered = $state.raw<PieceView | null>(null);
  /** Where each element that made a piece is, in the editor's units. */
  let reach = $state.raw<{ key: string; file: string; from: number; to: number }[]>([]);
  let list: HTMLElement | undefined = $state();

  const keyOf = ({ file, span }: Loc) => `${file}:${span.start}`;
  const pieces = $derived(request.messages.flatMap((message) => message.pieces));
  const origins = $derived([...new Set(pieces.map(({ origin }) => origin))]);
  /** In a run the selected event lights its pieces, until the cursor moves. */
  let followsCursor = $state(untrack(() => live));
  const litKeys = $derived.by(() => {
    const { file, cursor } = editor;
    if (!followsCursor) return selection.line ? keyOf(selection.line) : '';
    const around = reach.filter((at) => at.file === file && at.from <= cursor.offset && cursor.offset <= at.to);
    return around.map(({ key }) => key).join('\n');
  });
  const lit = $derived.by(() => {
    const keys = litKeys.split('\n');
    return new Set(pieces.filter(({ makers }) => makers.some((maker) => keys.includes(keyOf(maker)))));
  });
  const firstLit = $derived(pieces.findIndex((piece) => lit.has(piece)));
  const offset = $derived(editor.cursor.offset);
  let scrolledTo = '';
  let lastOffset = untrack(() => offset);
  let mostMessages = $state(200);

  $effect(() => {
    void chat.looks;
    followsCursor = live;
  });

  $effect(() => {
    if (offset !== lastOffset) followsCursor = true;
    lastOffset = offset;
  });

  $effect(() => {
    const shown = pieces;
    const makers = Object.fromEntries(shown.flatMap((piece) => piece.makers.map((maker) => [keyOf(maker), maker])));
    const keys = Object.keys(makers);
    void editor.ranges(Object.values(makers)).then((ranges) => {
      if (shown === pieces) reach = ranges.map((range, index) => ({ ...range, key: keys[index] ?? '' }));
    });
  });

  $effect(() => {
    // Between an edit and its new ranges nothing is lit, and the view should not jump for that.
    const place = `${firstLit} ${followsCursor && editor.cursor.line}`;
    if (firstLit < 0 || place === scrolledTo) return;
    scrolledTo = place;
    untrack(() => list && void scrollToLit(list, [...lit], followsCursor));
  });

  $effect(() => {
    editor.highlight('piece', hovered?.loc ? [hovered.loc] : []);
    return () => editor.highlight('piece', []);
  });

  const textOf = (parts: PieceView[]) => parts.map(({ text }) => text).join('');
</script>

<div class="scroll" data-testid="prompt-view" bind:this={list}>
  {@render children?.()}
  {#if request.hasOwnWording}
    <Banner tone="standIn" data-testid="own-wording">
      {t(
        '带点线的文字是 Mode Studio 自己的措辞，不是 Java 库的原文。',
        'The dotted text is Mode Studio’s own wording, not the library’s.',
      )}
      {#snippet actions()}
        <Button small onclick={editInstructions}>{t('替换…', 'Replace…')}</Button>
      {/snippet}
    </Banner>
  {/if}
  {#if request.dropped.length > 0}
    <Section
      title={t(`未发送（${request.dropped.length}）`, `Left out (${request.dropped.length})`)}
      open={request.dropped.length <= 3}
      data-section="dropped"
    >
      {#each request.dropped as { name, excerpt, reason, loc }, index (index)}
        <button class="dropped" disabled={!loc} onclick={() => loc && editor.reveal(loc)}>
          <span class="row">
            <Icon icon={EyeOff} size={12} color="var(--danger)" />
            <strong>{name}</strong><s class="ellipsis muted">{excerpt}</s>
          </span>
          <span class="muted">{say(reason)}</span>
        </button>
      {/each}
    </Section>
  {/if}
  {#each request.messages.slice(0, mostMessages) as { role, tokens, pieces: parts }, index (index)}
    <article data-role={role}>
      <header class="row">
        <strong class={role}>{role}</strong>
        <span class="grow"></span>
        <span class="copy">
          <Button small icon={Copy} title={t('复制', 'Copy')} onclick={() => copyText(textOf(parts))} />
        </span>
        <span title={t('估算的 token 数', 'Estimated tokens')}>≈{tokens}</span>
      </header>
      <Pieces pieces={parts} {live} {lit} onhover={(piece) => (hovered = piece)} />
    </article>
  {/each}
  {#if request.messages.length > mostMessages}
    <Button small style="margin: 6px 12px" onclick={() => (mostMessages = Infinity)}>
      {t(`显示全部 ${request.messages.length} 条消息`, `Show all ${request.messages.length} messages`)}
    </Button>
  {/if}
  <p class="mono settings">{request.settings}</p>
</div>
<footer data-testid="origin">
  <div class="row legend" style:visibility={hovered ? 'hidden' : undefined}>
    {#each origins as origin (origin)}
      <span class="key origin origin-{origin}">{originName(origin)}</span>
    {/each}
    <span class="total" data-testid="prompt-tokens">≈{request.tokens} tokens</span>
  </div>
  {#if hovered}
    <div class="about">
      <span class="key origin origin-{hovered.origin}">{originName(hovered.origin)}</span>
      {say(hovered.about)}
    </div>
  {/if}
</footer>

<style>
  article {
    padding: 2px 12px 8px;
    border-bottom: 1px solid var(--border);
  }
  header {
    height: 24px;
    color: var(--text-faint);
    font-size: 11px;
  }
  header strong {
    color: var(--text-muted);
    letter-spacing: 0.04em;
    text-transform: uppercase;
  }
  article:not(:hover, :focus-within) .copy {
    opacity: 0;
  }
  .dropped {
    display: block;
    width: 100%;
    padding: 2px 12px 4px;
    font-size: var(--text-sm);
  }
  .dropped:enabled:hover {
    background: var(--bg-hover);
  }
  .settings {
    margin: 0;
    padding: 6px 12px;
    color: var(--text-faint);
    font-size: 11px;
  }
  footer {
    position: relative;
    flex: none;
    color: var(--text-muted);
    font-size: 11px;
  }
  .legend,
  .about {
    padding: 4px 10px;
    border-top: 1px solid var(--border);
    background: var(--bg-panel);
  }
  .legend {
    flex-wrap: wrap;
    gap: 2px 3px;
  }
  .about {
    position: absolute;
    inset: auto 0 0;
    min-height: 100%;
    color: var(--text);
    pointer-events: none;
  }
  .key {
    padding: 0 4px;
  }
  .total {
    margin-left: auto;
  }
</style>
