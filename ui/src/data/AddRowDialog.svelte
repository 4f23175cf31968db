<script lang="ts">
  import { editTable } from '../api/data';
  import type { TableView } from '../api/types';
  import { describe, t } from '../app';
  import { Banner, Button, Dialog, Field, Input } from '../kit';

  const { table, close }: { table: TableView; close: (isAdded?: boolean) => void } = $props();
  const names = $derived(table.sheet?.reading?.columns.map(({ name }) => name) ?? []);
  const typed = $state<string[]>([]);
  let error = $state<string | null>(null);
  let isWorking = $state(false);

  async function add() {
    if (isWorking) return;
    isWorking = true;
    const cells = names.map((name, at): [string, string | null] => [name, typed[at] || null]);
    await editTable(table.name, { kind: 'add', cells }).then(
      () => close(true),
      (cause: unknown) => ([error, isWorking] = [describe(cause), false]),
    );
  }
</script>

<Dialog title={t(`给 ${table.name} 添加一行`, `Add a row to ${table.name}`)} width={560} onclose={close}>
  <div class="fields">
    {#each names as name, at (at)}
      <Field label={name}>
        <Input mono placeholder="NULL" data-column={name} bind:value={typed[at]} onenter={add} />
      </Field>
    {/each}
  </div>
  {#if error}<Banner tone="danger">{error}</Banner>{/if}
  {#snippet footer()}
    <Button onclick={() => close()}>{t('取消', 'Cancel')}</Button>
    <Button variant="primary" disabled={isWorking} onclick={add}>{t('添加', 'Add')}</Button>
  {/snippet}
</Dialog>

<style>
  .fields {
    display: grid;
    grid-template-columns: 1fr 1fr;
    gap: 10px;
  }
</style>
