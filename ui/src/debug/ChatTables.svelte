<script lang="ts" module>
  let open = $state(false);
  let table = $state('AI_CHAT_MSG');
</script>

<script lang="ts">
  import { chatTables } from '../api/debug';
  import { describe, t } from '../app';
  import { chat } from '../chat';
  import { Banner, Section, Tabs } from '../kit';
  import RowsGrid from './RowsGrid.svelte';

  const { event }: { event: number } = $props();
  // Each look replays the chat, so it is taken again only when the event ends.
  const id = $derived(event);
  const isDone = $derived(chat.row(id)?.elapsedMs !== null);
  const load = (at: { id: number; isDone: boolean }) => chatTables(at.id);
</script>

<Section title={t('此时的对话表', 'The chat tables at this moment')} bind:open data-section="tables">
  {#await load({ id, isDone }) then tables}
    {const rows = $derived(tables.find(([name]) => name === table)?.[1])}
    <div>
      <Tabs
        segmented
        items={tables.map(([name, { rows }]) => ({ id: name, label: name, badge: rows.length }))}
        bind:value={table}
      />
    </div>
    {#if rows}<RowsGrid {rows} />{/if}
  {:catch error}
    <Banner tone="warning">{describe(error)}</Banner>
  {/await}
</Section>

<style>
  div {
    padding: 0 10px 6px 22px;
  }
</style>
