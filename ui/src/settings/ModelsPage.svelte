<script lang="ts">
  import { onMount } from 'svelte';
  import { listConnections } from '../api/settings';
  import type { ConnectionList } from '../api/types';
  import { t } from '../app';
  import { toast } from '../kit';
  import ConnectionForm from './ConnectionForm.svelte';
  import ListAndForm from './ListAndForm.svelte';
  import { whereItIs } from './places';
  import { settings } from './settings.svelte';
  import { Task } from './task.svelte';
  import type { Unsaved } from './unsaved';

  interface Props {
    add: boolean;
    unsaved: Unsaved;
    close: () => unknown;
  }

  const { add, unsaved, close }: Props = $props();
  let list = $state.raw<ConnectionList>();
  let selected = $state<string | null>(null);
  const task = new Task();
  const current = $derived(list?.rows.find((row) => row.saved.name === selected));

  function select(name: string | null) {
    selected = name;
    task.clear();
  }

  async function load(name: string | null) {
    list = await listConnections();
    selected = name ?? (add ? null : (list.rows[0]?.saved.name ?? null));
    void settings.reload();
  }

  async function changed(name: string | null) {
    await load(name);
    if (name === null) return null;
    const inMemory = current?.key === 'memory';
    const text = t(`已保存 ${name}`, `Saved ${name}`) + (inMemory ? t('。', '. ') + whereItIs('memory') : '');
    if (add) {
      toast(text, { tone: inMemory ? 'warning' : 'success' });
      close();
    }
    return text;
  }

  onMount(() => void load(add ? null : settings.activeModel));
</script>

{#if list}
  <ListAndForm
    rows={list.rows.map(({ saved }) => ({ name: saved.name, detail: saved.connection.model }))}
    {selected}
    addLabel={t('添加服务商', 'Add a provider')}
    onselect={(name) => unsaved.leave(() => select(name))}
  >
    {#key current ?? list}
      <ConnectionForm row={current} presets={list.presets} {task} {unsaved} onchanged={changed} />
    {/key}
  </ListAndForm>
{/if}
