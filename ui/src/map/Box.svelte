<script lang="ts">
  import { Check, CirclePause, X } from 'lucide';
  import type { MapNode } from '../api/types';
  import { say } from '../app';
  import { Icon, Spinner } from '../kit';
  import { getDiagram } from './context';
  import { LOOKS, describeState, labelOf } from './looks';

  /** A `row` is part of a step's card, and has no frame of its own. */
  let { node, shape }: { node: MapNode; shape: 'pill' | 'head' | 'row' | 'chip' } = $props();

  const diagram = getDiagram();
  const state = $derived(diagram.visit(node)?.state);
  const MARKS = { done: Check, held: CirclePause, failed: X };
</script>

<button
  class={['box', shape, { faded: diagram.isPassedOver(node) }]}
  title={[labelOf(node), node.detail, state && describeState(state)].filter(Boolean).join('\n')}
  data-kind={node.kind}
  data-name={node.name}
  data-state={state}
  onclick={() => diagram.activate(node)}
>
  <Icon {...LOOKS[node.kind]} size={13} />
  <span class="name ellipsis">{labelOf(node)}</span>
  <small class="ellipsis">{say(node.badge)}</small>
  {#if state}
    <span class="mark" role="img" aria-label={describeState(state)}>
      {#if state === 'running'}<Spinner />{:else}<Icon icon={MARKS[state]} size={12} />{/if}
    </span>
  {/if}
</button>

<style>
  .box {
    --tone: var(--border-strong);
    display: flex;
    align-items: center;
    gap: 6px;
    width: 100%;
    min-width: 0;
    height: 28px;
    padding: 0 8px;
    border: 0;
    background: none;
    color: var(--text);
    font: inherit;
    text-align: left;
    cursor: pointer;
    outline-offset: -2px;
  }
  [data-state='done'],
  [data-state='running'] {
    --tone: var(--accent);
    --wash: var(--accent-soft);
  }
  [data-state='held'] {
    --tone: var(--warning);
    --wash: var(--warning-soft);
  }
  [data-state='failed'],
  [data-kind='undeclared'] {
    --tone: var(--danger);
    --wash: var(--danger-soft);
  }
  .pill,
  .chip {
    border: 1px solid var(--tone);
    background: var(--wash, var(--bg-raised));
  }
  .pill {
    border-radius: 14px;
    padding: 0 12px;
  }
  .chip {
    height: 24px;
    border-radius: var(--radius);
  }
  .chip[data-kind='undeclared'] {
    border-style: dashed;
  }
  .head {
    background: var(--wash, var(--bg-sunken));
    font-weight: 600;
  }
  .box:hover {
    background: var(--bg-hover);
  }
  .faded {
    color: var(--text-faint);
  }
  .faded > :global(svg) {
    filter: grayscale(1);
    opacity: 0.6;
  }
  small {
    flex: 1 1000 0;
    color: var(--text-faint);
    font-size: var(--text-sm);
    font-weight: 400;
  }
  .mark {
    display: flex;
    color: var(--tone);
  }
</style>
