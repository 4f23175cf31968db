<script lang="ts">
  import { onMount } from 'svelte';
  import { t } from '../app/appearance.svelte';
  import { latest } from '../app/latest';
  import Icon from './Icon.svelte';
  import Input from './Input.svelte';
  import Kbd from './Kbd.svelte';
  import { modal } from './modal';
  import type { Choice, Choices } from './quickPick';
  import VirtualList from './VirtualList.svelte';

  interface Props {
    placeholder: string;
    choices: Choices;
    /** The query to begin with. Typing replaces it. */
    initial: string;
    close: (chosen?: Choice) => void;
  }

  const { placeholder, choices, initial, close }: Props = $props();
  const id = $props.id();
  const ROW_HEIGHT = 28;
  let query = $derived(initial);
  let input: Input;
  let found = $state.raw<Choice[]>([]);
  let selected = $state(0);
  let searching: Promise<void>;

  /** Every word must occur. An exact id comes first, then labels that start with the query, then those that hold it. */
  function filter(all: Choice[]): Choice[] {
    const wanted = query.trim().toLowerCase();
    const words = wanted.split(/\s+/);
    const rank = ({ id, label }: Choice) => {
      const at = label.toLowerCase().indexOf(wanted);
      return id?.toLowerCase() === wanted ? 0 : at === 0 ? 1 : at > 0 ? 2 : 3;
    };
    const text = ({ id = '', label, detail = '' }: Choice) => `${label} ${detail} ${id}`.toLowerCase();
    return all.filter((choice) => words.every((word) => text(choice).includes(word))).sort((a, b) => rank(a) - rank(b));
  }

  const search = latest(async () => {
    found = Array.isArray(choices) ? filter(choices) : await choices(query);
    selected = 0;
  });

  onMount(() => input.focus());

  $effect(() => {
    void query;
    searching = search();
  });

  async function onenter() {
    await searching;
    if (found[selected]) close(found[selected]);
  }

  function onkeydown(event: KeyboardEvent) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || found.length === 0) return;
    event.preventDefault();
    selected = (selected + step + found.length) % found.length;
  }
</script>

<dialog
  aria-label={placeholder}
  data-testid="quick-pick"
  {@attach modal(() => close())}
  onmousedown={(event) => event.target === event.currentTarget && close()}
>
  <header>
    <Input
      role="combobox"
      aria-expanded="true"
      aria-controls={id}
      aria-activedescendant={found[selected] && `${id}-${selected}`}
      bind:this={input}
      bind:value={query}
      {placeholder}
      {onenter}
      {onkeydown}
    />
  </header>
  <div class="fill" style:height="{Math.min(found.length, 12) * ROW_HEIGHT}px">
    <VirtualList
      {id}
      aria-label={placeholder}
      items={found}
      rowHeight={ROW_HEIGHT}
      tabindex={-1}
      bind:selected
      onactivate={close}
    >
      {#snippet row({ id, label, detail, icon, keys })}
        <div class="row grow choice" data-choice={id}>
          <span class="icon">
            {#if icon}<Icon {icon} />{/if}
          </span>
          <span class="ellipsis">{label}</span>
          <small class="grow ellipsis muted">{detail}</small>
          {#if keys}<Kbd {keys} />{/if}
        </div>
      {/snippet}
    </VirtualList>
  </div>
  {#if found.length === 0 && query}<p class="muted">{t('没有匹配项', 'Nothing matches')}</p>{/if}
</dialog>

<style>
  dialog {
    width: 600px;
    margin-top: 64px;
    padding: 0;
    overflow: hidden;
    border: 1px solid var(--border-strong);
    border-radius: 10px;
    background: var(--bg-raised);
    box-shadow: var(--shadow);
    color: inherit;
  }
  dialog::backdrop {
    background: none;
  }
  header {
    border-bottom: 1px solid var(--border);
  }
  header :global(input.control) {
    height: 40px;
    padding: 0 14px;
    border: 0;
    background: none;
    box-shadow: none;
    font-size: 14px;
  }
  .choice {
    gap: 8px;
    padding: 0 10px 0 14px;
  }
  .icon {
    display: flex;
    flex: 0 0 14px;
    color: var(--text-muted);
  }
  small {
    flex: 1 0 auto;
    max-width: 60%;
    margin-right: auto;
    font-size: var(--text-sm);
  }
  p {
    margin: 0;
    padding: 8px 14px;
  }
</style>
