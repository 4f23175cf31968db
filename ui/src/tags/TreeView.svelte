<script lang="ts">
  import { Copy, Search, Tags } from 'lucide';
  import type { Inspection, Span } from '../api/types';
  import { copyText, say, t } from '../app';
  import { Banner, Bar, Button, EmptyState, Input, VirtualList } from '../kit';
  import Finding from './Finding.svelte';

  interface Props {
    inspection: Inspection;
    selector: string;
    selected: number | null;
    onshow: (span: Span) => unknown;
  }

  let { inspection, selector = $bindable(), selected = $bindable(), onshow }: Props = $props();
  const MAX_PITFALLS = 100;
  const { nodes, matches, pitfalls, selectorProblem } = $derived(inspection);

  function nextMatch() {
    const next = nodes.findIndex((node, index) => node.matched && index > (selected ?? -1));
    const index = next >= 0 ? next : nodes.findIndex((node) => node.matched);
    if (index >= 0) selected = index;
  }
</script>

<Bar>
  <Input
    class="grow"
    mono
    icon={Search}
    placeholder={t('CSS 选择器，如 day > rq', 'CSS selector, such as day > rq')}
    aria-label={t('CSS 选择器', 'CSS selector')}
    data-testid="selector"
    bind:value={selector}
    onenter={nextMatch}
  />
  {#if matches}
    <span class="muted count" data-testid="match-count">
      {t(`${matches.length} 个匹配`, matches.length === 1 ? '1 match' : `${matches.length} matches`)}
    </span>
    <Button
      icon={Copy}
      title={t('复制匹配的文字', 'Copy the text of the matches')}
      onclick={() => copyText(matches.join('\n'))}
    />
  {/if}
</Bar>
{#if selectorProblem}<Banner tone="danger">{say(selectorProblem)}</Banner>{/if}
{#if pitfalls.length}
  <div class="pitfalls" data-testid="pitfalls">
    {#each pitfalls.slice(0, MAX_PITFALLS) as pitfall, index (index)}
      <Finding status="warning" onclick={() => onshow(pitfall.span)}>{say(pitfall.message)}</Finding>
    {/each}
  </div>
{/if}
{#if nodes.length}
  <VirtualList items={nodes} bind:selected aria-label={t('标签树', 'Tag tree')} data-testid="tag-tree">
    {#snippet row(node)}
      <div class={['node', { matched: node.matched }]} style:padding-left="{10 + Math.min(node.depth, 16) * 14}px">
        <span class="mono name">{node.name}</span>
        <span class={['ellipsis', { muted: node.hasChildren }]} title={node.text}>{node.text}</span>
      </div>
    {/snippet}
  </VirtualList>
{:else}
  <EmptyState
    icon={Tags}
    title={t('没有标签', 'No tags')}
    hint={t('回复里的标签会按 jsoup 的读法显示在这里。', "A reply's tags appear here, as jsoup reads them.")}
  />
{/if}

<style>
  .count {
    white-space: nowrap;
  }

  .pitfalls {
    flex: none;
    max-height: 35%;
    overflow: auto;
    border-bottom: 1px solid var(--border);
  }

  .node {
    display: flex;
    flex: 1;
    align-items: center;
    gap: 8px;
    min-width: 0;
    height: 100%;
    padding-right: 8px;
  }

  .matched {
    box-shadow: inset 3px 0 var(--yellow);
  }

  .matched > span {
    background: var(--yellow-soft);
  }

  .name {
    color: var(--blue);
  }
</style>
