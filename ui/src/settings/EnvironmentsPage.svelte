<script lang="ts">
  import { onMount } from 'svelte';
  import { listEnvironments } from '../api/settings';
  import type { EnvironmentRow } from '../api/types';
  import { t } from '../app';
  import EnvironmentForm from './EnvironmentForm.svelte';
  import ListAndForm from './ListAndForm.svelte';
  import { settings } from './settings.svelte';
  import { Task } from './task.svelte';
  import type { Unsaved } from './unsaved';

  const { unsaved }: { unsaved: Unsaved } = $props();
  let rows = $state.raw<EnvironmentRow[]>();
  let selected = $state<string | null>(null);
  const task = new Task();
  const current = $derived(rows?.find((row) => row.name === selected));

  function select(name: string | null) {
    selected = name;
    task.clear();
  }

  async function load(name: string | null) {
    rows = await listEnvironments();
    selected = name ?? rows[0]?.name ?? null;
    void settings.reload();
  }

  async function changed(name: string | null) {
    await load(name);
    return name && t(`已保存 ${name}`, `Saved ${name}`);
  }

  onMount(() => void load(settings.choices.activeEnvironment));
</script>

{#if rows}
  <ListAndForm
    rows={rows.map(({ name, hostBase, database }) => ({ name, detail: hostBase || (database?.place ?? '') }))}
    {selected}
    addLabel={t('添加环境', 'Add an environment')}
    onselect={(name) => unsaved.leave(() => select(name))}
  >
    {#key current ?? rows}
      <EnvironmentForm row={current} {task} {unsaved} onchanged={changed} />
    {/key}
  </ListAndForm>
{/if}
