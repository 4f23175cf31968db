<script lang="ts">
  import { onMount } from 'svelte';
  import { renameAt } from '../api/editor';
  import { t } from '../app';
  import { Field, Input } from '../kit';
  import ChangesDialog from './ChangesDialog.svelte';

  interface Props {
    file: string;
    offset: number;
    old: string;
    close: () => void;
  }

  const { file, offset, old, close }: Props = $props();
  let name = $derived(old);
  let input = $state<Input>();

  const propose = $derived.by(() => {
    const wanted = name.trim() || old;
    return () => renameAt(file, offset, wanted);
  });

  onMount(() => input?.focus());
</script>

<ChangesDialog title={t(`重命名 ${old}`, `Rename ${old}`)} verb={t('重命名', 'Rename')} empty="" {propose} {close}>
  {#snippet form(onenter)}
    <Field label={t('新名称', 'New name')}><Input mono bind:this={input} bind:value={name} {onenter} /></Field>
  {/snippet}
</ChangesDialog>
