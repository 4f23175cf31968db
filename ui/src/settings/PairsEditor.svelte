<script lang="ts" module>
  export interface Pair {
    name: string;
    value: string;
    placeholder?: string;
  }
</script>

<script lang="ts">
  import { Plus, X } from 'lucide';
  import { tick } from 'svelte';
  import { t } from '../app';
  import { Button, Input } from '../kit';

  interface Props {
    id: string;
    label: string;
    hint: string;
    pairs: Pair[];
    firstName?: string;
    secret?: boolean;
  }

  let { id, label, hint, pairs = $bindable(), firstName = '', secret = false }: Props = $props();
  let group: HTMLElement;

  async function add() {
    const name = pairs.length ? '' : firstName;
    pairs.push({ name, value: '' });
    await tick();
    [...group.querySelectorAll('input')].at(name ? -1 : -2)?.focus();
  }
</script>

<div class="pairs" role="group" aria-label={label} data-testid="environment-{id}" bind:this={group}>
  <div class="row">
    <span class="grow muted label">{label}</span>
    <Button small variant="ghost" icon={Plus} onclick={add} data-testid="add-{id}">{t('添加', 'Add')}</Button>
  </div>
  {#each pairs as pair, index (pair)}
    <div class="pair">
      <Input
        mono
        bind:value={pair.name}
        aria-label={t('名称', 'Name')}
        placeholder={t('名称', 'Name')}
        data-part="name"
      />
      <Input
        mono
        type={secret ? 'password' : 'text'}
        bind:value={pair.value}
        aria-label={t('值', 'Value')}
        placeholder={pair.placeholder ?? t('值', 'Value')}
        data-part="value"
      />
      <Button icon={X} title={t('移除', 'Remove')} onclick={() => pairs.splice(index, 1)} />
    </div>
  {/each}
  <small>{hint}</small>
</div>

<style>
  .pairs {
    display: grid;
    gap: 4px;
  }
  .label {
    font-size: var(--text-sm);
    font-weight: 500;
  }
  .pair {
    display: grid;
    grid-template-columns: minmax(0, 1fr) minmax(0, 2.4fr) auto;
    gap: 6px;
  }
  small {
    color: var(--text-faint);
    font-size: var(--text-sm);
  }
</style>
