<!-- A text, coloured by where each piece of it came from. -->
<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import type { PieceView } from '../api/types';
  import { layout, say, t } from '../app';
  import { chat } from '../chat';
  import { editor } from '../editor';
  import './origins.css';

  interface Props {
    pieces: PieceView[];
    /** Its events are not those of the current run, so a click goes to the source. */
    live?: boolean;
    lit?: ReadonlySet<PieceView>;
    onhover?: (piece: PieceView | null) => void;
  }

  const { pieces, live = false, lit, onhover }: Props = $props();
  /** Data is folded early. What the author wrote is what they came to read. */
  const foldOf = ({ origin }: PieceView) => (origin === 'source' ? 50_000 : 1200);
  const LEAST_FOLDED = 300;
  let mostPieces = $state(500);
  const unfolded = new SvelteSet<number>();

  /** A hole's own text is in the chat's language, which need not be the window's. */
  const labelOf = ({ origin, about, written }: PieceView) => (origin === 'hole' ? say(about) : written);

  function jump({ event, loc }: PieceView) {
    if (!getSelection()?.isCollapsed) return;
    if (event !== null && !live) {
      chat.select(event);
      layout.show('timeline');
    } else if (loc) void editor.reveal(loc);
  }
</script>

<div class="text">
  {#each pieces.slice(0, mostPieces) as piece, index (index)}
    {const rest = $derived(unfolded.has(index) ? 0 : piece.text.length - foldOf(piece))}
    {const isFolded = $derived(rest > LEAST_FOLDED)}
    {const leads = $derived(piece.loc !== null || (piece.event !== null && !live))}
    <span
      class={['origin', `origin-${piece.origin}`, { leads, lit: lit?.has(piece), gone: piece.written !== null }]}
      role="link"
      tabindex={leads ? 0 : -1}
      title={piece.origin === 'hole' ? piece.text : onhover ? undefined : say(piece.about)}
      aria-label={piece.text.trim() ? undefined : say(piece.about)}
      data-origin={piece.origin}
      onclick={() => jump(piece)}
      onkeydown={({ key }) => key === 'Enter' && jump(piece)}
      onpointerenter={() => onhover?.(piece)}
      onpointerleave={() => onhover?.(null)}
      onfocus={() => onhover?.(piece)}
    >
      {labelOf(piece) ?? (isFolded ? piece.text.slice(0, foldOf(piece)) : piece.text)}
    </span>{#if isFolded}<button onclick={() => unfolded.add(index)}>
        {t(`…还有 ${rest} 个字符`, `…${rest} more characters`)}
      </button>{/if}
  {/each}{#if pieces.length > mostPieces}<button onclick={() => (mostPieces = Infinity)}>
      {t('…显示全部', '…show all')}
    </button>{/if}
</div>

<style>
  .text {
    font-size: 12.5px;
    line-height: 1.65;
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  .leads {
    cursor: pointer;
  }
  span:hover,
  .lit {
    background: color-mix(in srgb, var(--color) calc(var(--tint) + 10%), transparent);
  }
  .gone {
    color: var(--danger);
    text-decoration: line-through;
    -webkit-user-select: none;
    user-select: none;
  }
  button {
    margin-left: 4px;
    color: var(--accent);
    font-size: var(--text-sm);
  }
</style>
