<script lang="ts">
  import { CircleAlert, CircleCheck } from 'lucide';
  import type { Need, NeedKind } from '../api/types';
  import { layout, t } from '../app';
  import { Badge, Bar, EmptyState, Icon, Tree } from '../kit';
  import { DatabaseButton } from '../settings';
  import { keyOf, needs } from './needs.svelte';
  import SkipSwitch from './SkipSwitch.svelte';
  import { byKind, KINDS, nameOf, SUPPLIES } from './words';

  interface Node {
    id: string;
    depth: number;
    kind: NeedKind;
    need?: Need;
  }

  const nodes = $derived(
    byKind(needs.all).flatMap(({ kind, members }): Node[] => [
      { id: kind, depth: 0, kind },
      ...members.map((need) => ({ id: keyOf(need), depth: 1, kind, need })),
    ]),
  );
  const summary = $derived.by(() => {
    const [missing, all] = [needs.missing.length, needs.all.length];
    if (missing === 0) return t('没有缺少的项', 'Nothing is missing');
    return t(`共 ${all} 项，缺少 ${missing} 项`, `${missing} of ${all} missing`);
  });

  $effect(() => {
    if (layout.name === 'data') needs.follow();
  });
</script>

{#if needs.problem}
  <EmptyState icon={CircleAlert} title={t('无法列出', 'The list cannot be made')} hint={needs.problem} />
{:else if nodes.length > 0}
  <Bar><span class="muted summary" data-testid="needs-summary">{summary}</span></Bar>
  {#if needs.all.some(({ kind }) => kind === 'table' || kind === 'query')}<DatabaseButton />{/if}
  <Tree
    {nodes}
    current={needs.selected && keyOf(needs.selected)}
    isContainer={({ need }) => !need}
    onactivate={({ need }) => need && needs.show(need)}
    aria-label={t('文件所需', 'What the file needs')}
    data-testid="needs"
  >
    {#snippet row({ kind, need })}
      {#if need}
        <Icon icon={KINDS[kind].icon} color={KINDS[kind].color} size={13} />
        <span class="grow ellipsis" data-need={kind} data-name={need.name} data-supply={need.supply}>
          {nameOf(need)}
        </span>
        <Badge tone={SUPPLIES[need.supply].tone}>{SUPPLIES[need.supply].title()}</Badge>
      {:else}
        <strong class="muted">{KINDS[kind].title()}</strong>
      {/if}
    {/snippet}
  </Tree>
  <footer><SkipSwitch /></footer>
{:else if needs.isLoaded}
  <EmptyState
    icon={CircleCheck}
    title={t('不需要任何外部的东西', 'Nothing is needed from outside')}
    hint={t(
      '模式用到的模型、数据表、接口和动作会列在这里。',
      'The model, tables, endpoints and actions that a mode uses are listed here.',
    )}
  />
{/if}

<style>
  .summary {
    padding-left: 4px;
  }
  strong {
    font-size: var(--text-sm);
    font-weight: 600;
  }
  footer {
    flex: none;
    padding: 8px 12px;
    border-top: 1px solid var(--border);
  }
</style>
