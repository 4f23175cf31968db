<!-- The four cells of a named value in a grid: its name, the value, a button to change it, and a remark. -->
<script lang="ts">
  import { Pencil } from 'lucide';
  import type { Snippet } from 'svelte';
  import type { Loc } from '../api/types';
  import { t } from '../app';
  import { editor } from '../editor';
  import { Button } from '../kit';
  import { editAt } from './changes';

  interface Props {
    event: number;
    name: string;
    value: string | null;
    loc: Loc | null;
    children: Snippet;
  }

  const { event, name, value, loc, children }: Props = $props();
  const MOST_SHOWN = 200;
  // The engine lets nothing override the host and date built-ins.
  const isFixed = $derived(/^ewa[._]/i.test(name));
</script>

<button class="mono name" disabled={!loc} onclick={() => loc && editor.reveal(loc)}>@{name}</button>
<span class="mono" data-value={name}>
  {value === null ? '—' : value.length > MOST_SHOWN ? `${value.slice(0, MOST_SHOWN)}…` : value}
</span>
<Button
  small
  icon={Pencil}
  title={t('修改并继续', 'Change it and go on')}
  style={isFixed ? 'visibility: hidden' : undefined}
  data-edit={name}
  onclick={() => editAt(event, { parameter: { name, value: value ?? '' } })}
/>
<div class="muted">{@render children()}</div>

<style>
  .name {
    color: var(--pink);
  }
  .name:enabled:hover {
    text-decoration: underline;
  }
</style>
