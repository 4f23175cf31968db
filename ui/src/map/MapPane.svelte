<script lang="ts">
  import { Workflow } from 'lucide';
  import { mapMode } from '../api/map';
  import type { MapNode, MapView } from '../api/types';
  import { latest, layout, t, workspace } from '../app';
  import { chat } from '../chat';
  import { editor } from '../editor';
  import { Badge, Bar, EmptyState, Select } from '../kit';
  import Box from './Box.svelte';
  import { setDiagram } from './context';
  import Stop from './Stop.svelte';

  let view = $state.raw<MapView | null>(null);
  /** A mode chosen here. It stands until the toolbar's mode or the turn changes. */
  let picked = $state<string | null>(null);

  const options = $derived((workspace.current?.modes ?? []).map(({ name }) => ({ value: name, label: name })));
  const subject = $derived([workspace.mode, chat.runId, chat.turns, chat.selectedTurn].join('\n'));

  const refresh = latest(async () => {
    view = workspace.mode === null ? null : await mapMode(picked, workspace.mode, chat.selectedTurn);
  });

  $effect(() => {
    void subject;
    picked = null;
  });

  $effect(() => {
    void [subject, picked, workspace.revision, chat.revision];
    if (layout.isVisible('map')) refresh();
  });

  const visit = (node: MapNode) => view?.visits[node.id];

  setDiagram({
    visit,
    isPassedOver: (node) => view?.turn != null && !visit(node),
    async activate(node) {
      const event = visit(node)?.event;
      if (node.kind === 'mode') picked = node.name;
      else if (event !== undefined) chat.select(event);
      await editor.reveal(node.loc);
    },
  });
</script>

{#if view}
  <Bar>
    <Select
      {options}
      bind:value={() => view?.mode ?? '', (name) => (picked = name)}
      aria-label={t('要显示的模式', 'The mode to draw')}
      data-testid="map-mode"
    />
    <span class="grow"></span>
    {#if view.turn !== null}
      <Badge tone="accent">{t(`第 ${view.turn} 轮的路径`, `Path of turn ${view.turn}`)}</Badge>
    {:else}
      <span class="muted ellipsis">{t('运行后会高亮走过的路径', 'A run lights up its path')}</span>
    {/if}
  </Bar>
  <div class="scroll">
    <div class="diagram" data-testid="map">
      {#each view.map.flow as node, index (node.id)}
        <Stop {node} first={index === 0} />
      {/each}
      {#if view.map.spare.length > 0}
        <h3 class="muted">{t('其他声明', 'Also declared')}</h3>
        <div class="spare">
          {#each view.map.spare as node (node.id)}<Box {node} shape="chip" />{/each}
        </div>
      {/if}
    </div>
  </div>
{:else}
  <EmptyState
    icon={Workflow}
    title={t('没有可显示的模式', 'No mode to draw')}
    hint={t('打开或新建一个模式文件。', 'Open a mode file, or start a new one.')}
  />
{/if}

<style>
  .diagram {
    --lane: 48%;
    max-width: 680px;
    margin: 0 auto;
    padding: 16px 12px 24px;
  }
  h3 {
    margin: 24px 0 8px;
    font-size: var(--text-sm);
    font-weight: 600;
  }
  .spare {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(150px, 1fr));
    gap: 6px;
  }
</style>
