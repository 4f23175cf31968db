<!-- A text, coloured by where each piece of it came from. -->
<script lang="ts">
  import { SvelteSet } from 'svelte/reactivity';
  import type { PieceView } from '../api/types';
  import { layout, say, t } from '../app';
  import { chat } from '../chat';
  import { editor } from '../editor';
  import { ORIGIN_COLORS } from './styles';

  interface Props {
    pieces: PieceView[];
    /** Its events are not those of the current run, so a click goes to the source. */
    live?: boolean;
    lit?: ReadonlySet<PieceView>;
    onhover?: (piece: PieceView | null) => void;
  }

  const { pieces, live = false, lit, onhover }: Props = $props();
  const FOLDED_LENGTH = 1200;
  let mostPieces = $state(500);
  const unfolded = new SvelteSet<number>();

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
    {const rest = $derived(unfolded.has(index) ? 0 : piece.text.length - FOLDED_LENGTH)}
    {const isFolded = $derived(rest > FOLDED_LENGTH / 4)}
    {const leads = $derived(piece.loc !== null || (piece.event !== null && !live))}
    <span
      class={['piece', piece.origin, { leads, lit: lit?.has(piece), gone: piece.written !== null }]}
      style:--color="var(--{ORIGIN_COLORS[piece.origin]})"
      style:--soft="var(--{ORIGIN_COLORS[piece.origin]}-soft)"
      role="link"
      tabindex={leads ? 0 : -1}
      title={onhover ? undefined : say(piece.about)}
      data-origin={piece.origin}
      onclick={() => jump(piece)}
      onkeydown={({ key }) => key === 'Enter' && jump(piece)}
      onpointerenter={() => onhover?.(piece)}
      onpointerleave={() => onhover?.(null)}
      onfocus={() => onhover?.(piece)}
    >
      {piece.written ?? (isFolded ? piece.text.slice(0, FOLDED_LENGTH) : piece.text)}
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
  .piece {
    padding: 1px 0;
    border-radius: 2px;
    background: var(--soft);
  }
  .source {
    background: color-mix(in srgb, var(--soft) 55%, transparent);
  }
  .leads {
    cursor: pointer;
  }
  .piece:hover,
  .lit {
    background: color-mix(in srgb, var(--color) 26%, transparent);
  }
  .placeholder,
  .prefix,
  .user,
  .hole {
    color: var(--color);
  }
  .placeholder,
  .user {
    font-weight: 600;
  }
  .wording {
    background: none;
    color: var(--text-faint);
  }
  .instructions {
    text-decoration: underline dotted var(--color);
    text-underline-offset: 3px;
  }
  .hole {
    outline: 1px dashed var(--color);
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
