<script lang="ts">
  import type { Snippet } from 'svelte';
  import { t } from '../app/appearance.svelte';
  import { remembered } from '../app/remembered.svelte';

  interface Props {
    /** The size is remembered under this name. */
    id: string;
    direction?: 'row' | 'column';
    /** Pixels, of the side that `sized` names; the other takes the rest. */
    initial: number;
    sized?: 'first' | 'second';
    min?: number;
    /** A hidden side stays mounted. */
    hide?: 'first' | 'second' | null;
    first: Snippet;
    second: Snippet;
  }

  const { id, direction = 'row', initial, sized = 'first', min = 100, hide, first, second }: Props = $props();
  const saved = $derived(remembered<number | null>(`split.${id}`, null));
  let dragged = $state<number | null>(null);
  const size = $derived(dragged ?? saved.value ?? initial);
  const isRow = $derived(direction === 'row');
  let container: HTMLElement;

  function clamp(wanted: number) {
    const total = isRow ? container.clientWidth : container.clientHeight;
    return Math.round(Math.max(min, Math.min(wanted, total - min)));
  }

  function onpointermove(event: PointerEvent) {
    if (dragged === null) return;
    const box = container.getBoundingClientRect();
    const [at, start, end] = isRow ? [event.clientX, box.left, box.right] : [event.clientY, box.top, box.bottom];
    dragged = clamp(sized === 'first' ? at - start : end - at);
  }

  function onpointerdown(event: PointerEvent & { currentTarget: HTMLElement }) {
    event.preventDefault();
    event.currentTarget.setPointerCapture(event.pointerId);
    dragged = size;
  }

  function finishDrag() {
    if (dragged !== null) saved.value = dragged;
    dragged = null;
  }

  function onkeydown(event: KeyboardEvent) {
    const step = { ArrowLeft: -20, ArrowUp: -20, ArrowRight: 20, ArrowDown: 20 }[event.key];
    if (step) saved.value = clamp(size + (sized === 'first' ? step : -step));
    else if (event.key === 'Enter') saved.value = null;
  }
</script>

{#snippet side(name: 'first' | 'second', content: Snippet)}
  <div
    class="side"
    hidden={hide === name}
    style:flex={sized === name && !hide ? `0 1 ${size}px` : undefined}
    style:min-width={isRow ? `${min}px` : undefined}
    style:min-height={isRow ? undefined : `${min}px`}
  >
    <div class="fill content">{@render content()}</div>
  </div>
{/snippet}

<div class={['fill', { dragging: dragged !== null }]} style:flex-direction={direction} bind:this={container}>
  {@render side('first', first)}
  <div
    class={['handle', isRow ? 'across' : 'down']}
    role="slider"
    aria-label={t('调整大小', 'Resize')}
    aria-orientation={isRow ? 'horizontal' : 'vertical'}
    aria-valuenow={size}
    aria-valuemin={min}
    aria-valuemax={isRow ? screen.width : screen.height}
    tabindex="0"
    hidden={Boolean(hide)}
    data-split={id}
    {onpointerdown}
    {onpointermove}
    {onkeydown}
    onpointerup={finishDrag}
    onpointercancel={finishDrag}
    ondblclick={() => (saved.value = null)}
  ></div>
  {@render side('second', second)}
</div>

<style>
  .side {
    position: relative;
    flex: 1;
    overflow: hidden;
  }
  /* Out of the flow, so that a change in one side does not lay out and repaint the whole window. */
  .content {
    position: absolute;
    inset: 0;
  }
  /* A frame under the pointer would swallow the drag. */
  .dragging > .side {
    pointer-events: none;
  }
  .handle {
    position: relative;
    z-index: 5;
    flex: 0 0 1px;
    outline: none;
    background: var(--border);
  }
  .handle::after {
    position: absolute;
    content: '';
  }
  .across::after {
    inset: 0 -4px 0 -2px;
    cursor: col-resize;
  }
  .down::after {
    inset: -3px 0;
    cursor: row-resize;
  }
  .handle:hover,
  .handle:focus-visible,
  .dragging > .handle {
    background: var(--accent);
    box-shadow: 0 0 0 1px var(--accent);
  }
</style>
